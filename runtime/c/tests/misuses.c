/* Each kind of mistake gives its error, and changes nothing. */
#include <math.h>

#include "fixture.h"

static const char COUNTER[] =
    "bonus('a_first', { state = { n = 0 }, on = { damage_dealt = function(self)\n"
    "  self.state.n = self.state.n + 1 self.unit:heal(1) end } })\n"
    "bonus('b_asker', { state = { n = 0 }, on = { damage_dealt = function(self)\n"
    "  self.state.n = self.state.n + 1 self.unit:heal(2) pcall(function() return self.unit.hp end) end } })\n"
    "bonus('c_last', { on = { damage_dealt = function(self) self.unit:heal(3) end } })\n"
    "grant('a_first') grant('b_asker') grant('c_last')";

static void handles_are_checked(void) {
  game g, successor;
  start(&g, "");
  brevet_setup *setup = setup_with(NULL);
  FAILS(brevet_advance(NULL), HANDLE, "`brevet_match` is null");
  FAILS(brevet_advance((brevet_match *)setup), HANDLE, "some other pointer");
  FAILS(brevet_advance((brevet_match *)&g), HANDLE, "some other pointer");
  FAILS(brevet_setup_free((brevet_setup *)g.match), HANDLE, "some other pointer");
  OK(brevet_match_free(g.match));
  start(&successor, "");
  FAILS(brevet_advance(g.match), HANDLE, "has been freed");
  FAILS(brevet_match_free(g.match), HANDLE, "has been freed");
  OK(brevet_match_free(successor.match));
  OK(brevet_match_free(NULL));
  OK(brevet_setup_free(setup));
  FAILS(brevet_setup_add_pack(setup, "p"), HANDLE, "has been freed");
}

static void a_setup_names_what_is_wrong(void) {
  game g;
  brevet_setup *setup = NULL;
  brevet_word found = 0;
  const brevet_host host = host_of(&g);
  FAILS(brevet_setup_new("format = 1\nname = 'g'\nticks_per_second = 1\nuses = ['unit.hpp']", &setup), PACK,
        "`unit.hp`");
  CHECK(!setup && brevet_last_error()->line == 4 && strcmp(brevet_last_error()->file, "game.toml") == 0);
  FAILS(brevet_setup_new(NULL, &setup), USAGE, "`game_toml` is null");
  FAILS(brevet_setup_new("pack/game.toml", &setup), USAGE, "this is a path");
  setup = setup_with(NULL);
  FAILS(brevet_setup_word(setup, BREVET_QUERY, "unit.heal", &found), USAGE, "as this game's command");
  FAILS(brevet_setup_word(setup, BREVET_EVENT, "damage_delt", &found), USAGE, "did you mean `damage_dealt`");
  FAILS(brevet_setup_word(setup, BREVET_COMMAND, "unit.fire", &found), USAGE, "game.toml");
  FAILS(brevet_setup_word(setup, 99, "range", &found), USAGE, "no kind of word");
  FAILS(brevet_setup_limit(setup, "strike", 1), USAGE, "did you mean `strikes`");
  FAILS(brevet_setup_limit(setup, "strikes", UINT64_MAX), USAGE, "too large");
  FAILS(brevet_setup_add_pack(setup, "caf\xe9"), USAGE, "not UTF-8, from byte 3");
  FAILS(brevet_setup_build_in(setup, NULL, 0), PACK, "mod.toml");
  OK(brevet_setup_add_pack(setup, "no\x1b[2Jwhere"));
  FAILS(brevet_match_new(setup, &host, 1, &g.match), PACK, "cannot find the pack `no\\u{1b}[2Jwhere`");
  OK(brevet_setup_free(setup));

  brevet_unit_id unit = 0;
  OK(brevet_setup_new("format = 1\nname = 'g'\nticks_per_second = 1", &setup));
  OK(brevet_match_new(setup, &host, 1, &g.match));
  g.cause = brevet_cause_of("scenario");
  FAILS(brevet_spawn(g.match, "tank", 0, 0, &g.cause, &unit), USAGE, "`type_table`");
  OK(brevet_match_free(g.match));
  OK(brevet_setup_free(setup));
}

static void arguments_are_checked_before_anything_changes(void) {
  game g;
  start(&g, COUNTER);
  OK(brevet_despawn(g.match, g.second));
  CHECK(next(&g).word == 0);
  const uint64_t before = checksum(&g);

  brevet_value loop = brevet_list(NULL, 1), strange = brevet_nil();
  loop.as.items = &loop;
  strange.kind = 77;
  const struct {
    size_t place;
    brevet_value value;
    const char *words;
  } wrong[] = {
      {1, brevet_number(2), "`victim` of the game's `damage_dealt` must be a unit, not a number"},
      {1, brevet_nil(), "in order: attacker, victim, amount, warhead, lost"},
      {1, brevet_unit(3), "no unit 3: use the id that spawning gave (its fields are"},
      {2, brevet_number(NAN), "finite"},
      {3, brevet_text("\xff"), "not UTF-8"},
      {3, brevet_type("tnak"), "no unit type `tnak`"},
      {3, loop, "does it hold itself"},
      {3, strange, "unknown kind 77"},
      {3, brevet_list(NULL, 2), "is null"},
      {3, brevet_list(&loop, UINT32_MAX), "may hold 1000000 values"},
  };
  for (size_t at = 0; at < COUNT(wrong); at++) {
    brevet_value fields[] = {brevet_unit(g.first), brevet_unit(g.first), brevet_number(1), brevet_nil(),
                             brevet_number(1)};
    bool proceed = false;
    fields[wrong[at].place] = wrong[at].value;
    FAILS(brevet_emit(g.match, g.damage_dealt, &g.cause, fields, COUNT(fields), NULL), USAGE, wrong[at].words);
    FAILS(brevet_before(g.match, g.damage_dealt, &g.cause, fields, COUNT(fields), NULL, &proceed), USAGE,
          wrong[at].words);
  }

  brevet_cause endless = g.cause;
  memset(endless.name, 'x', sizeof endless.name);
  const brevet_cause garbled = brevet_cause_of("\xc3");
  const brevet_value number = brevet_number(1);
  brevet_value out = brevet_nil();
  brevet_unit_id unit = 0;
  double value = 0;
  FAILS(brevet_emit(g.match, g.firepower, &g.cause, NULL, 0, NULL), USAGE, "is no event");
  FAILS(brevet_emit(g.match, g.damage_dealt, &g.cause, &number, (size_t)-1, NULL), USAGE, "cannot be");
  FAILS(hit_with(&g, NULL, NULL), USAGE, "`cause` is null");
  FAILS(hit_with(&g, &endless, NULL), USAGE, "shorter than");
  FAILS(hit_with(&g, &garbled, NULL), USAGE, "not UTF-8");
  FAILS(hit_with(&g, &g.cause, "[{"), USAGE, "carried");
  FAILS(brevet_spawn(g.match, "tank", g.red, 0, &g.cause, NULL), USAGE, "`unit` is null");
  FAILS(brevet_spawn(g.match, "tnak", g.red, 0, &g.cause, &unit), USAGE, "did you mean `tank`");
  FAILS(brevet_spawn(g.match, "tank", 9, 0, &g.cause, &unit), USAGE, "house");
  FAILS(brevet_despawn(g.match, g.second), USAGE, "has been despawned");
  FAILS(brevet_add_xp(g.match, 0, 1, &g.cause), USAGE, "no unit 0");
  FAILS(brevet_stat(g.match, g.first, g.hidden, 1, &value), USAGE, "is no stat");
  FAILS(brevet_add_house(g.match, "green", NULL, &number, &unit), USAGE, "must be a table");
  const brevet_value pair[] = {brevet_text("ally"), brevet_house(g.red)};
  const brevet_value props = brevet_table(pair, 1);
  FAILS(brevet_add_house(g.match, "green", NULL, &props, &unit), USAGE, "no unit or house in it");
  FAILS(brevet_cast(g.match, &number, "p.x", NULL, &g.cause), USAGE, "a unit or a house");
  FAILS(brevet_report(g.match, "cats", NULL, 0, &out), USAGE, "did you mean `casts`");
  FAILS(brevet_report(g.match, "casts", NULL, 0, &out), USAGE, "takes a unit or a house");
  FAILS(brevet_eval(g.match, "unit:heal(1) error('no')", g.first, &out), PACK, "no");
  FAILS(brevet_ignored(g.match, "why"), USAGE, "no command");
  FAILS(brevet_load(g.match, "junk", 4), SAVE, "not a Brevet save");
  FAILS(brevet_attach(g.match, 0, false, &out), USAGE, "`obey`");
  FAILS(brevet_attach(g.match, 70000, true, &out), USAGE, "no port");
  CHECK(next(&g).word == 0 && checksum(&g) == before && unit == 0 && out.kind == BREVET_NIL);

  out = report(&g, "houses", brevet_nil());
  brevet_value copy = out, part = out.as.items[0], own = brevet_text("mine");
  FAILS(brevet_value_free(&part), USAGE, "a part of another");
  FAILS(brevet_value_free(&own), USAGE, "not the library's");
  OK(brevet_value_free(&out));
  OK(brevet_value_free(&out));
  FAILS(brevet_value_free(&copy), USAGE, "has been freed");
  OK(brevet_match_free(g.match));
}

static bool reenters(game *own, brevet_value *out) {
  brevet_unit_id unit = 0;
  brevet_command command;
  FAILS(hit(own), REENTERED, "inside a callback");
  FAILS(brevet_advance(own->match), REENTERED, "inside a callback");
  FAILS(brevet_spawn(own->match, "tank", own->red, 0, &own->cause, &unit), REENTERED, "inside a callback");
  FAILS(brevet_next_command(own->match, &command), REENTERED, "inside a callback");
  FAILS(brevet_report(own->match, "notices", NULL, 0, out), REENTERED, "inside a callback");
  FAILS(brevet_restart(own->match, 1), REENTERED, "inside a callback");
  FAILS(brevet_poll(own->match), REENTERED, "inside a callback");
  FAILS(brevet_match_free(own->match), REENTERED, "inside a callback");

  brevet_value units = report(own, "units", brevet_nil());
  OK(brevet_charge(own->match, NULL, 1));
  *out = brevet_number(0);
  OK(brevet_stat(own->match, own->first, own->firepower, units.count, &out->as.number));
  OK(brevet_value_free(&units));
  return true;
}

static void a_callback_may_only_read(void) {
  game g;
  start(&g, "bonus('b', { stats = { firepower = { add = 5 } } }) grant('b')");
  const uint64_t before = checksum(&g);
  g.answer_hp = reenters;
  CHECK(holds(&g, "unit.hp == 2 + 5") && checksum(&g) == before);
  OK(brevet_match_free(g.match));
}

static bool fails(game *own, brevet_value *out) { return !(own && out) || brevet_fail("out of cheese"); }

static bool answers_text(game *own, brevet_value *out) {
  *out = brevet_text("forty");
  return own != NULL;
}

static bool answers_nothing(game *own, brevet_value *out) { return own && out; }

static void a_failed_callback_undoes_the_handler_that_asked_and_no_other(void) {
  const struct {
    bool (*answer_hp)(game *, brevet_value *);
    const char *words;
  } callbacks[] = {
      {fails, "the game failed in `unit.hp`: out of cheese"},
      {answers_text, "`unit.hp` must be a number, not a string"},
      {answers_nothing, "must be a number, not nil"},
  };
  for (size_t at = 0; at < COUNT(callbacks); at++) {
    game g;
    start(&g, COUNTER);
    g.answer_hp = callbacks[at].answer_hp;
    FAILS(hit(&g), CALLBACK, callbacks[at].words);
    CHECK(is_number(next(&g).args[1], 1));
    CHECK(is_number(next(&g).args[1], 3));
    CHECK(next(&g).word == 0 && holds(&g, "unit:bonus('a_first').state.n == 1 and unit:bonus('b_asker').state.n == 0"));
    OK(brevet_match_free(g.match));
  }
}

static void a_failed_callback_loses_no_command_and_no_amendment(void) {
  game g;
  start(&g,
        "rule('a', { every = 1, tick = function() return world.houses()[1]:units()[1].hp end,\n"
        "  before = { damage_dealt = function(_, hit) hit.amount = hit.victim.hp end } })\n"
        "rule('b', { every = 1, tick = function() world.houses()[1]:units()[1]:heal(5) end,\n"
        "  before = { damage_dealt = function(_, hit) hit.amount = hit.amount + 1 end } }) enable('a') enable('b')");
  g.answer_hp = fails;
  brevet_command command;
  brevet_value save = brevet_nil();
  OK(brevet_advance(g.match));
  FAILS(brevet_next_command(g.match, &command), CALLBACK, "out of cheese");
  FAILS(brevet_save(g.match, &save), USAGE, "still waiting");
  CHECK(is_number(next(&g).args[1], 5) && next(&g).word == 0);

  brevet_value fields[] = {brevet_nil(), brevet_unit(g.second), brevet_number(7)};
  bool proceed = false;
  FAILS(brevet_before(g.match, g.damage_dealt, &g.cause, fields, COUNT(fields), NULL, &proceed), CALLBACK, "cheese");
  CHECK(proceed && is_number(fields[2], 8));
  OK(brevet_match_free(g.match));
}

int main(void) {
  handles_are_checked();
  a_setup_names_what_is_wrong();
  arguments_are_checked_before_anything_changes();
  a_callback_may_only_read();
  a_failed_callback_undoes_the_handler_that_asked_and_no_other();
  a_failed_callback_loses_no_command_and_no_amendment();
  return 0;
}
