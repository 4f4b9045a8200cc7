# The globals of a script, for selene. lua-language-server checks what is inside them.
base: lua51
globals:
  bonus: { any: true }
  chance: { any: true }
  disable: { any: true }
  enable: { any: true }
  event: { any: true }
  grant: { any: true }
  override: { any: true }
  packs: { any: true }
  ranks: { any: true }
  meter: { any: true }
  stat: { any: true }
  revoke: { any: true }
  rule: { any: true }
  seconds: { any: true }
  settings: { any: true }
  test: { any: true }
  tune: { any: true }
  warn: { any: true }
  world: { any: true }
  math.clamp: { any: true }
  math.round: { any: true }
  math.sign: { any: true }
  string.split: { any: true }
  table.clone: { any: true }
  table.find: { any: true }
  table.move: { any: true }
  table.pack: { any: true }
  table.unpack: { any: true }
