-- Draws arguments from the running rule's own dice.
local awkward = {}

local function pick(list)
  return list[math.random(#list)]
end

-- stylua: ignore
local EDGES = {
  0, 1, 2, 3, 10, 36, 65, 255, 256, 0.5, 1.5, 2.5, 0.1, 1.2, 0.49999999999999994, 1 / 3, 5e-324, 2.2250738585072014e-308,
  2 ^ 31 - 1, 2 ^ 31, 2 ^ 32, 2 ^ 32 + 2, 2 ^ 32 + 65, 2 ^ 52 + 1, 2 ^ 53, 2 ^ 63, 2 ^ 64, 1e21, 1e22, 1e23, 1e300,
  1.7976931348623157e308, math.huge, math.pi, math.pi / 2, 709.8,
}
-- stylua: ignore
local TEXTS = {
  "", "a", "Hello, World", "\0", "a\0b", "\128\255", "é", "İ", " 12 ", "0x10", "0x", "0x1p-1074", "1e", "1e400", "-1e30", "nan",
  "-nan", "nan(1)", "inf", "Infinity", "1,5", ".5", "5.", "-0", "z", "-ff", "ffffffffffffffffff", "4294967361", "1d2", "\v7\f",
  "2.2250738585072011e-308", "9007199254740993", "%a+", "%w", "%u", "%l", "%p", "%s", "%c", "%g", "[\128-\255]", "()", "%1", "#",
}

function awkward.number()
  local kind, sign = math.random(10), pick({ 1, 1, -1 })
  if kind == 1 then return sign * pick({ 0 / 0, -(0 / 0), 0 }) end
  if kind <= 5 then return sign * pick(EDGES) end
  if kind <= 7 then return sign * math.random(0, 12) end
  return sign * math.random() * 10 ^ pick({ 0, 0, 1, 3, -3, 9, 17, math.random(-320, 308) })
end

function awkward.text()
  return pick(TEXTS)
end

function awkward.list()
  return pick({
    {},
    { 3, 1, 2 },
    { "b", "\200", "a", "B" },
    { [1] = 1, [3] = 3, [2 ^ 31 - 1] = 4, [1 - 2 ^ 31] = 5 },
  })
end

function awkward.template()
  local flags, width = pick({ "", "", "-", "+", " ", "#", "0", "+0" }), pick({ "", "", "5", "30" })
  local precision, kind = pick({ "", "", ".0", ".3", ".17", ".40" }), math.random(14)
  return "%" .. flags .. width .. precision .. ("cdiouxXeEfgGsq"):sub(kind, kind)
end

---Mostly what a letter asks for: a number, a string, a list or a template.
function awkward.argument(letter)
  if math.random(8) == 1 then letter = pick({ "n", "s", "l" }) end
  return ({ n = awkward.number, s = awkward.text, l = awkward.list, t = awkward.template })[letter]()
end

return awkward
