/* Each function of the interface, used as it is meant to be. It runs in an empty folder. */
#include <time.h>

#include "fixture.h"

static void events_are_amended_and_answered_with_commands(void) {
  game g;
  start(&g,
        "bonus('b', { before = { damage_dealt = function(_, hit)\n"
        "  if hit.amount == 0 then return hit:cancel() end hit.amount = hit.amount * 2 hit.warhead = 'fire' end },\n"
        "  on = { damage_dealt = function(self, hit) self.unit:heal(hit.lost + self.unit.hp + #self.unit:nearby(9))\n"
        "  end } }) grant('b')");
  brevet_value fields[] = {brevet_unit(g.first), brevet_unit(g.second), brevet_number(7), brevet_text("shell")};
  bool proceed = false, is_heard = false;
  OK(brevet_trace(g.match, true));
  OK(brevet_before(g.match, g.damage_dealt, &g.cause, fields, COUNT(fields), NULL, &proceed));
  CHECK(proceed && is_number(fields[2], 14) && is_text(fields[3], "fire"));
  brevet_value amendments = report(&g, "amendments", brevet_nil());
  CHECK(amendments.count == 2 && is_number(brevet_get(amendments.as.items[0], "line"), 2));
  OK(brevet_value_free(&amendments));

  /* The library's own text goes back in. */
  OK(brevet_before(g.match, g.damage_dealt, &g.cause, fields, COUNT(fields), NULL, &proceed));
  CHECK(is_number(fields[2], 28) && is_text(fields[3], "fire"));
  fields[2] = brevet_number(0);
  OK(brevet_before(g.match, g.damage_dealt, &g.cause, fields, COUNT(fields), NULL, &proceed));
  CHECK(!proceed);

  OK(brevet_is_heard(g.match, g.damage_dealt, &is_heard));
  OK(hit(&g));
  const brevet_command command = next(&g);
  CHECK(is_heard && command.word == g.heal && command.by == g.first && command.is_script);
  CHECK(command.count == 2 && command.args[0].as.id == g.first && is_number(command.args[1], 10 + TANK_HP + 1));
  CHECK(strcmp(command.cause.name, "p.b") == 0);

  OK(brevet_trace(g.match, false));
  brevet_value notices = report(&g, "notices", brevet_nil());
  OK(brevet_value_free(&notices));
  OK(brevet_ignored(g.match, "it is whole"));
  notices = report(&g, "notices", brevet_nil());
  CHECK(notices.count == 1 && strstr(brevet_get(notices.as.items[0], "text").as.text, "it is whole"));
  CHECK(is_number(brevet_get(notices.as.items[0], "line"), 3));
  OK(brevet_value_free(&notices));
  CHECK(next(&g).word == 0);
  OK(brevet_match_free(g.match));
}

static void a_chain_that_is_handed_back_is_stopped(void) {
  game g;
  brevet_setup *setup = setup_with(
      "bonus('echo', { on = { damage_dealt = function(_, hit) world.damage(hit.victim, { amount = 1 }) end } })\n"
      "grant('echo')");
  OK(brevet_setup_limit(setup, "chain_depth", 5));
  start_from(&g, setup, host_of(&g));
  int links = 0;
  OK(hit(&g));
  for (brevet_command command = next(&g); command.word && links < 99; command = next(&g), links++) {
    const brevet_cause renamed = brevet_cause_then(command.cause, "explosion");
    OK(hit_with(&g, &renamed, NULL));
  }
  CHECK(links == 5);
  OK(brevet_match_free(g.match));
}

static void a_spawn_gets_what_its_script_asked_for_within_its_tick(void) {
  game g;
  start(&g, "ranks(function() return { 10, 20, 30 } end)\n"
            "bonus('b', { on = { damage_dealt = function(self)\n"
            "  world.spawn('drone', self.unit.house, 0, 0, { rank = 2, parent = self.unit })\n"
            "  self.unit:replace_with('drone', true, { keep_xp = true }) end } }) grant('b')");
  OK(brevet_add_xp(g.match, g.first, 15, &g.cause));
  OK(hit(&g));
  /* A game may take all commands first, and obey them afterwards. */
  const brevet_command spawn = next(&g);
  CHECK(spawn.word == g.spawn && spawn.args[0].kind == BREVET_TYPE && is_text(spawn.args[0], "drone"));
  const brevet_command morph = next(&g);
  CHECK(morph.word == g.replace_with && morph.is_morph && morph.is_promotion);
  brevet_unit_id drone = 0;
  brevet_unit_info info;
  OK(brevet_spawn(g.match, "drone", g.red, 0, &spawn.cause, &drone));
  OK(brevet_get_unit(g.match, drone, &info));
  CHECK(info.alive && info.rank == 2 && info.xp == 20 && info.next_rank_xp == 30 && info.house == g.red);
  OK(brevet_replace(g.match, g.first, "drone", &morph.cause));
  OK(brevet_get_unit(g.match, g.first, &info));
  CHECK(info.xp == 15 && strcmp(info.type_id, "drone") == 0 && holds(&g, "#unit:children() == 1"));

  OK(brevet_advance(g.match));
  FAILS(brevet_spawn(g.match, "drone", g.red, 0, &spawn.cause, &drone), USAGE, "an earlier tick");
  OK(brevet_match_free(g.match));
}

static bool base_stat(void *user, brevet_unit_id unit, brevet_word stat, const char *weapon, double *base) {
  if (stat == ((game *)user)->range && !weapon) {
    *base = unit + 0.5;
  }
  return true;
}

static bool allied(void *user, brevet_house_id a, brevet_house_id b, bool *is_allied) {
  *is_allied = user && a != b;
  return true;
}

static void units_have_stats_statuses_ranks_and_owners(void) {
  game g;
  brevet_host host = host_of(&g);
  host.base_stat = base_stat;
  host.allied = allied;
  brevet_setup *setup =
      setup_with("ranks(function() return { 10 } end)\n"
                 "bonus('b', { params = { n = 1 }, stats = function(self) return { firepower = { percent = "
                 "self.params.n } } end })\n"
                 "bonus('c', { stats = { firepower = { add = 1000 } } }) grant('b', { rank = 1 }) grant('c')");
  OK(brevet_setup_set(setup, "p.b.n", "50"));
  OK(brevet_setup_without(setup, "p.c"));
  start_from(&g, setup, host);
  double value = 0;
  OK(brevet_set_rank(g.match, g.first, 1, &g.cause));
  OK(brevet_stat(g.match, g.first, g.firepower, 30, &value));
  CHECK(value == 45);
  CHECK(holds(&g, "unit:stat('range') == 1.5 and unit:stat('firepower') == 150"));
  CHECK(holds(&g, "not unit:is_enemy(unit:nearby(9)[1])"));
  const brevet_value asked[] = {brevet_unit(g.first), brevet_text("firepower")};
  brevet_value answered = brevet_nil();
  OK(brevet_report(g.match, "modifiers", asked, COUNT(asked), &answered));
  CHECK(answered.count == 1 && is_number(brevet_get(answered.as.items[0], "percent"), 50));
  OK(brevet_value_free(&answered));
  OK(brevet_call(g.match, "unit.stat", asked, COUNT(asked), &answered));
  CHECK(is_number(answered, 150));

  bool is_hidden = false;
  OK(brevet_add_status(g.match, g.first, g.hidden, 0, &g.cause));
  OK(brevet_add_status(g.match, g.second, g.hidden, 1, &g.cause));
  OK(brevet_advance(g.match));
  CHECK(next(&g).word == 0);
  OK(brevet_has_status(g.match, g.second, g.hidden, &is_hidden));
  CHECK(!is_hidden && holds(&g, "unit:has_status('hidden')"));
  OK(brevet_remove_status(g.match, g.first, g.hidden, &g.cause));
  OK(brevet_set_house(g.match, g.first, g.blue, &g.cause));
  CHECK(holds(&g, "not unit:has_status('hidden') and unit.house.faction == 'navy'"));

  const brevet_value list[] = {brevet_bool(true), brevet_text("\xc3\xa9")};
  const brevet_value pairs[] = {brevet_text("list"), brevet_list(list, 2), brevet_number(3), brevet_number(4)};
  const brevet_value props = brevet_table(pairs, 2);
  OK(brevet_add_house(g.match, "blue", NULL, &props, &g.blue));
  CHECK(holds(&g, "unit.house.props.list[2] == '\\u{e9}' and unit.house.props[3] == 4"));
  OK(brevet_match_free(g.match));
}

static bool distance(void *user, const double *from, const double *to, double *cells) {
  *cells = user ? 10 * (to[0] - from[0]) : 0;
  return true;
}

static bool why_not_target(void *user, brevet_house_id house, brevet_unit_id target, bool is_sought, const char **why) {
  const game *own = user;
  bool is_hidden = false;
  OK(brevet_has_status(own->match, target, own->hidden, &is_hidden));
  *why = is_hidden && !is_sought && house == own->red ? "is in the fog" : NULL;
  return true;
}

static bool why_not_aim(void *user, brevet_unit_id caster, const char **why) {
  *why = caster == ((game *)user)->second ? "is blind" : NULL;
  return true;
}

static void casts_follow_the_games_distances_and_refusals(void) {
  game g;
  brevet_host host = host_of(&g);
  host.distance = distance;
  host.why_not_target = why_not_target;
  host.why_not_aim = why_not_aim;
  start_from(&g,
             setup_with("bonus('near', { cast = { target = 'enemy', range = 9, run = function() end } })\n"
                        "bonus('slow', { cast = { time = 5, run = function() end } })\n"
                        "bonus('far', { cast = { target = 'enemy', range = 10, cooldown = 9,\n"
                        "  auto = function(self) return self.unit:nearby(9)[1] end,\n"
                        "  run = function(_, cast) world.damage(cast.target, { amount = 3 }) end } })\n"
                        "grant('near') grant('slow') grant('far')"),
             host);
  const brevet_value first = brevet_unit(g.first), second = brevet_unit(g.second);
  bool is_in_range = true;
  OK(brevet_check_cast(g.match, &first, "p.near", &second, &is_in_range));
  CHECK(!is_in_range);
  FAILS(brevet_cast(g.match, &second, "p.far", &first, &g.cause), REFUSED, "is blind");
  OK(brevet_add_status(g.match, g.second, g.hidden, 0, &g.cause));
  FAILS(brevet_cast(g.match, &first, "p.far", &second, &g.cause), REFUSED, "is in the fog");
  OK(brevet_remove_status(g.match, g.second, g.hidden, &g.cause));

  FAILS(brevet_cast(g.match, &first, "p.far", NULL, &g.cause), USAGE, "target");
  OK(brevet_cast(g.match, &first, "p.slow", NULL, &g.cause));
  CHECK(holds(&g, "unit.casting == 'p.slow'"));
  OK(brevet_interrupt(g.match, &first, &g.cause));
  OK(brevet_autocast(g.match, &first, true, &g.cause));
  CHECK(next(&g).word == g.damage && holds(&g, "not unit.casting and unit:cooldown('far') == 9"));
  OK(brevet_match_free(g.match));
}

static void a_shot_keeps_its_bonuses_and_a_save_its_match(void) {
  static const char script[] = "bonus('b', { state = { n = 0 }, on = { damage_dealt = function(self, hit)\n"
                               "  self.state.n = self.state.n + 1 hit.victim:heal(self.state.n) end } }) grant('b')";
  game g, peer;
  start(&g, script);
  start(&peer, script);
  brevet_value save = brevet_nil(), carried = brevet_nil();
  OK(hit(&g));
  FAILS(brevet_save(g.match, &save), USAGE, "command");
  CHECK(next(&g).word == g.heal && next(&g).word == 0);
  OK(brevet_advance(g.match));
  OK(brevet_save(g.match, &save));
  CHECK(checksum(&g) != checksum(&peer));
  FAILS(brevet_load(peer.match, save.as.text, save.count / 2), SAVE, "cut short");
  OK(brevet_load(peer.match, save.as.text, save.count));
  uint64_t tick = 0;
  OK(brevet_tick(peer.match, &tick));
  CHECK(checksum(&g) == checksum(&peer) && tick == 1);

  OK(brevet_carry(g.match, g.first, g.damage_dealt, &carried));
  OK(brevet_despawn(g.match, g.first));
  CHECK(next(&g).word == 0);
  OK(hit(&g));
  CHECK(next(&g).word == 0);
  OK(hit_with(&g, &g.cause, carried.as.text));
  CHECK(is_number(next(&g).args[1], 2));

  game fresh;
  start(&fresh, script);
  OK(brevet_restart(g.match, ANY_SEED));
  line_up(&g);
  CHECK(checksum(&g) == checksum(&fresh));
  OK(brevet_value_free(&save));
  OK(brevet_value_free(&carried));
  OK(brevet_match_free(g.match));
  OK(brevet_match_free(peer.match));
  OK(brevet_match_free(fresh.match));
}

static void peers_learn_why_their_fingerprints_differ(void) {
  game g, peer;
  uint64_t ours = 0, theirs = 0;
  start(&g, "");
  brevet_setup *setup = setup_with("");
  brevet_value described = brevet_nil();
  OK(brevet_setup_describe(setup, &described));
  CHECK(strstr(described.as.text, "name = \"test\"") != NULL);
  OK(brevet_setup_limit(setup, "strikes", 4));
  start_from(&peer, setup, host_of(&peer));
  OK(brevet_fingerprint(g.match, &ours));
  OK(brevet_fingerprint(peer.match, &theirs));
  brevet_value makeup = report(&peer, "makeup", brevet_nil());
  brevet_value differences = report(&g, "differences", makeup);
  CHECK(ours != theirs && differences.count == 1 && is_text(brevet_get(differences.as.items[0], "name"), "strikes"));
  OK(brevet_value_free(&described));
  OK(brevet_value_free(&makeup));
  OK(brevet_value_free(&differences));
  OK(brevet_match_free(g.match));
  OK(brevet_match_free(peer.match));
}

static void every_report_has_its_first_key(void) {
  game g;
  start(&g, "ranks(function() return { 10 } end) meter('mana') event('ping', { fields = { n = 'number' } })\n"
            "bonus('b', { stats = { max_mana = { add = 5 } }, cast = { run = function() end }, on = {\n"
            "  damage_dealt = function(self) world.show_ring(self.unit, 2) self.unit:add_status('x') end,\n"
            "  damage_taken = function() error('no') end } }) grant('b') bonus('idle', {})\n"
            "rule('r', { before = { ping = function(_, it) it.n = it.n + 1 end } }) enable('r')");
  OK(brevet_profile(g.match, true));
  OK(hit(&g));
  CHECK(next(&g).word == 0);
  OK(brevet_charge(g.match, &g.cause, 1));
  OK(brevet_add_dropped(g.match, "build", "tank", 1, "a build"));
  static const struct {
    const char *name, *key, *text;
    bool is_of_unit;
  } reports[] = {
      {"houses", "name", "red", false},     {"rules", "name", "p.r", false},       {"bonuses", "name", "p.b", true},
      {"meters", "name", "mana", true},     {"casts", "target", "none", true},     {"failures", "bonus", "p.b", false},
      {"dropped", "kind", "build", false},  {"work", "bonus", "p.b", false},       {"timings", "bonus", "p.b", false},
      {"packs", "name", "std", false},      {"definitions", "name", "p.b", false}, {"types", "id", "tank", false},
      {"notices", "kind", "failed", false}, {"lints", "file", "a.lua", false},
  };
  for (size_t at = 0; at < COUNT(reports); at++) {
    brevet_value list = report(&g, reports[at].name, brevet_unit(reports[at].is_of_unit ? g.first : 0));
    check_at(list.count > 0 && is_text(brevet_get(list.as.items[0], reports[at].key), reports[at].text),
             reports[at].name, __LINE__);
    OK(brevet_value_free(&list));
  }
  brevet_value others[] = {report(&g, "units", brevet_nil()), report(&g, "statuses", brevet_unit(g.first)),
                           report(&g, "progress", brevet_unit(g.first)), report(&g, "drawings", brevet_nil()),
                           brevet_nil()};
  const brevet_value pair[] = {brevet_text("n"), brevet_number(1)};
  const brevet_value fields = brevet_table(pair, 1);
  OK(brevet_raise(g.match, "p.ping", &fields, &others[4]));
  CHECK(others[0].count == 2 && others[0].as.items[1].as.id == g.second && is_text(others[1].as.items[0], "x"));
  CHECK(is_number(brevet_get(others[2], "to"), 10) && is_number(brevet_get(others[3].as.items[0], "radius"), 2));
  CHECK(is_number(brevet_get(others[4], "n"), 2));
  for (size_t at = 0; at < COUNT(others); at++) {
    OK(brevet_value_free(&others[at]));
  }
  OK(brevet_match_free(g.match));
}

static void write_file(const char *path, const char *text) {
  FILE *file = fopen(path, "wb");
  CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static double tank_cost = 0;
static double healed = 0;

static bool use_data(void *user, const brevet_value *data) {
  const brevet_value cost = brevet_get(brevet_get(brevet_get(*data, "units"), "tank"), "cost");
  tank_cost = cost.as.number;
  return (user && tank_cost > 0) || brevet_fail("a tank must cost something");
}

static bool obey(void *user) {
  game *own = user;
  for (brevet_command command = next(own); command.word; command = next(own)) {
    healed += command.args[1].as.number;
  }
  FAILS(brevet_poll(own->match), REENTERED, "callback");
  FAILS(brevet_match_free(own->match), REENTERED, "callback");
  return true;
}

static void edits_are_reloaded_by_hand_or_by_an_inspector(void) {
  enum { PATIENCE_SECONDS = 300 };
  game g;
  brevet_host host = host_of(&g);
  host.use_data = use_data;
  host.obey = obey;
  write_file("packs/p/mod.toml", MANIFEST);
  write_file("packs/p/data/units.toml", "units.tank.cost = 5");
  write_file("packs/p/a.lua", "");
  brevet_setup *setup = setup_with(NULL);
  OK(brevet_setup_add_folder(setup, "packs"));
  OK(brevet_setup_add_pack(setup, "p"));
  start_from(&g, setup, host);
  CHECK(tank_cost == 5);

  write_file("packs/p/data/units.toml", "units.tank.cost = 0");
  bool is_edited = false;
  OK(brevet_is_edited(g.match, &is_edited));
  FAILS(brevet_reload(g.match, NULL), PACK, "a tank must cost something");
  CHECK(is_edited && tank_cost == 5);
  write_file("packs/p/data/units.toml", "units.tank.cost = 6");
  write_file("packs/p/a.lua", "\nbonus('b', {");
  FAILS(brevet_reload(g.match, NULL), PACK, "p/a.lua:2");
  const brevet_error *error = brevet_last_error();
  CHECK(tank_cost == 5 && error->line == 2 && strcmp(error->pack, "p") == 0 && strcmp(error->file, "a.lua") == 0);
  write_file("packs/p/a.lua", "");
  brevet_value changes = brevet_nil(), address = brevet_nil();
  OK(brevet_reload(g.match, &changes));
  CHECK(tank_cost == 6 && changes.count > 0 && next(&g).word == 0);

  OK(brevet_attach(g.match, 0, false, &address));
  CHECK(strstr(address.as.text, "http://127.0.0.1:") == address.as.text);
  FAILS(brevet_attach(g.match, 0, false, &address), USAGE, "attached already");
  write_file("packs/p/a.lua", "bonus('b', { on = { gained = function(self) self.unit:heal(4) end } }) grant('b')");
  for (const time_t began = time(NULL); healed == 0 && time(NULL) - began < PATIENCE_SECONDS;) {
    OK(brevet_poll(g.match));
  }
  CHECK(healed == 2 * 4);
  OK(brevet_detach(g.match));
  OK(brevet_poll(g.match));
  OK(brevet_value_free(&changes));
  OK(brevet_value_free(&address));
  OK(brevet_match_free(g.match));
}

int main(void) {
  CHECK(strchr(brevet_version(), '.') != NULL && brevet_last_error()->status == BREVET_OK);
  events_are_amended_and_answered_with_commands();
  a_chain_that_is_handed_back_is_stopped();
  a_spawn_gets_what_its_script_asked_for_within_its_tick();
  units_have_stats_statuses_ranks_and_owners();
  casts_follow_the_games_distances_and_refusals();
  a_shot_keeps_its_bonuses_and_a_save_its_match();
  peers_learn_why_their_fingerprints_differ();
  every_report_has_its_first_key();
  edits_are_reloaded_by_hand_or_by_an_inspector();
  return 0;
}
