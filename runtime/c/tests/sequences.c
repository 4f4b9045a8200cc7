/* Seeded calls in any order, with arguments of any kind, also from inside callbacks. None may panic, one that
 * is refused must change nothing, and the match must still save and load. Its arguments: seeds, and calls for each. */
#include <math.h>

#include "fixture.h"

static const char SCRIPT[] =
    "ranks(function() return { 10, 30 } end) meter('mana')\n"
    "bonus('b', { state = { n = 0 }, every = 2, stats = { max_mana = { add = 9 }, firepower = { percent = 10 } },\n"
    "  tick = function(self) self.unit:heal(self.unit.hp) end,\n"
    "  cast = { target = 'unit', time = 1, auto = function(self) return self.unit:nearby(9)[1] end,\n"
    "    run = function(_, cast) cast.target:replace_with('drone') end },\n"
    "  before = { damage_taken = function(self, hit) hit.amount = self.unit.hp hit.warhead = 'fire' end },\n"
    "  on = { damage_dealt = function(self, hit) self.state.n = hit.victim print(hit.cause)\n"
    "    world.spawn('drone', self.unit.house, 0, 0, { parent = self.unit }) end } }) grant('b')";

static uint32_t luck;
static int depth;
static bool may_have_news;
static brevet_match *freed_match;
/* The last save and carried bonuses that were given, and the last command's cause. */
static brevet_value save, carried;
static brevet_cause last_cause;

static uint32_t below(size_t bound) {
  luck = luck * 1664525U + 1013904223U;
  return (uint32_t)((luck >> 8) % bound);
}

static bool rarely(void) { return below(12) == 0; }

static const char *name_or(const char *usual) {
  static const char *const names[] = {NULL,    "",      "\xff\xfe", "tank",      "drone",    "p.b",
                                      "shell", "units", "unit.hp",  "unit.heal", "unit.cast"};
  return rarely() ? names[below(COUNT(names))] : usual;
}

static const char *any_report(void) {
  static const char *const names[] = {"units",        "houses",      "rules",         "bonuses",  "meters",  "casting",
                                      "statuses",     "modifiers",   "notices",       "changed",  "casts",   "work",
                                      "chosen_casts", "progress",    "drawings",      "failures", "dropped", "timings",
                                      "amendments",   "packs",       "settings",      "types",    "data",    "warnings",
                                      "makeup",       "differences", "has_auto_casts"};
  return name_or(names[below(COUNT(names))]);
}

static brevet_unit_id any_unit(void) { return rarely() ? UINT32_MAX - below(2) : below(7); }

static brevet_house_id any_house(void) { return below(rarely() ? 9 : 2); }

static brevet_word word_or(const game *own, brevet_word usual) {
  const brevet_word words[] = {0, UINT32_MAX, usual + 1, own->hp, own->heal, own->hidden, own->damage_dealt};
  return rarely() ? words[below(COUNT(words))] : usual;
}

static brevet_value any_value(void) {
  static const double numbers[] = {0, -1, 0.5, 1e15, -1e300, 4294967296.0, NAN, INFINITY};
  static brevet_value inner[4];
  inner[below(COUNT(inner))] = rarely() ? brevet_list(inner, 2) : brevet_number(below(3));
  const brevet_value values[] = {brevet_nil(),
                                 brevet_bool(below(2)),
                                 brevet_number(numbers[below(COUNT(numbers))]),
                                 brevet_text(name_or("firepower")),
                                 brevet_type(name_or("tank")),
                                 brevet_unit(any_unit()),
                                 brevet_house(any_house()),
                                 brevet_list(rarely() ? NULL : inner, below(5)),
                                 brevet_table(inner, below(3))};
  return values[below(COUNT(values))];
}

static brevet_value value_or(brevet_value usual) { return rarely() ? any_value() : usual; }

static brevet_status keep(brevet_status status, brevet_value *kept, const brevet_value *given) {
  if (status == BREVET_OK) {
    OK(brevet_value_free(kept));
    *kept = *given;
  }
  return status;
}

static brevet_status any_call(game *own) {
  static brevet_value scrap;
  brevet_match *const other = below(2) ? freed_match : NULL;
  brevet_match *const match = below(40) ? own->match : other;
  brevet_cause forged = brevet_cause_of(name_or("weapon"));
  forged.chain[below(3)] = rarely() ? UINT64_MAX - below(2) : 0;
  const brevet_cause *const causes[] = {&own->cause, &own->cause, &last_cause, &last_cause, &forged, NULL};
  const brevet_cause *const cause = causes[below(COUNT(causes))];
  brevet_value values[] = {value_or(brevet_unit(any_unit())), value_or(brevet_unit(any_unit())),
                           value_or(brevet_number(5)),        value_or(brevet_text("shell")),
                           value_or(brevet_number(5)),        any_value()};
  const size_t fields = rarely() ? below(COUNT(values) + 1) : 5;
  const brevet_word event = word_or(own, own->damage_dealt), status = word_or(own, own->hidden);
  const char *const shot = below(3) ? name_or(NULL) : carried.as.text;
  const brevet_unit_id unit = any_unit();
  const uint32_t small = below(3), large = rarely() ? UINT32_MAX : small;
  const int64_t xp = rarely() ? INT64_MAX * ((int64_t)small - 1) : 7;
  brevet_value given = brevet_nil();
  brevet_command command;
  brevet_unit_info info;
  uint32_t id = 0;
  double number = 0;
  bool flag = false;
  brevet_status result = BREVET_OK;

  switch (below(34)) {
  case 0: return brevet_advance(match);
  case 1: return brevet_add_house(match, name_or("green"), name_or(NULL), rarely() ? values : NULL, &id);
  case 2:
    result = brevet_spawn(match, name_or("tank"), any_house(), large, cause, rarely() ? NULL : &id);
    may_have_news |= result == BREVET_OK;
    return result;
  case 3: return below(4) ? brevet_get_unit(match, unit, &info) : brevet_despawn(match, unit);
  case 4: return brevet_replace(match, unit, name_or("drone"), cause);
  case 5: return brevet_set_house(match, unit, any_house(), cause);
  case 6: return brevet_add_xp(match, unit, xp, cause);
  case 7: return brevet_set_rank(match, unit, large, cause);
  case 8: return brevet_add_status(match, unit, status, large, cause);
  case 9: return brevet_remove_status(match, unit, status, cause);
  case 10: return brevet_has_status(match, unit, status, rarely() ? NULL : &flag);
  case 11: return brevet_stat(match, unit, word_or(own, own->firepower), rarely() ? NAN : 1, &number);
  case 12:
  case 13: return brevet_before(match, event, cause, values, fields, shot, &flag);
  case 14:
  case 15: return brevet_emit(match, event, cause, rarely() ? NULL : values, fields, shot);
  case 16:
    return depth ? brevet_is_heard(match, event, &flag)
                 : keep(brevet_carry(match, unit, event, &given), &carried, &given);
  case 17: return brevet_ignored(match, name_or("no"));
  case 18: return brevet_charge(match, cause, rarely() ? UINT64_MAX : small);
  case 19: return brevet_cast(match, &values[0], name_or("p.b"), &values[1], cause);
  case 20: return brevet_check_cast(match, &values[0], name_or("p.b"), &values[1], &flag);
  case 21: return small ? brevet_autocast(match, values, true, cause) : brevet_interrupt(match, values, cause);
  case 22:
  case 23: return keep(brevet_report(match, any_report(), values, small, &given), &scrap, &given);
  case 24: return keep(brevet_call(match, name_or("unit.is_enemy"), values, small, &given), &scrap, &given);
  case 25: return keep(brevet_raise(match, name_or("gained"), &values[5], &given), &scrap, &given);
  case 26: return keep(brevet_eval(match, name_or("unit.hp, unit:nearby(1)"), unit, &given), &scrap, &given);
  case 27: return keep(brevet_save(match, &given), &save, &given);
  case 28: return rarely() ? brevet_load(match, save.as.text, save.count >> (small == 0)) : brevet_poll(match);
  case 29: return small ? brevet_trace(match, small == 1) : brevet_profile(match, rarely());
  case 30: return depth ? brevet_match_free(own->match) : brevet_value_free(&scrap);
  default:
    while ((result = brevet_next_command(match, &command)) == BREVET_OK && command.word) {
      last_cause = command.cause;
    }
    may_have_news &= result != BREVET_OK;
    return result;
  }
}

static bool wayward(game *own, brevet_value *out) {
  if (below(3) == 0) {
    depth++;
    const brevet_status status = any_call(own);
    depth--;
    CHECK(status != BREVET_ERROR_PANIC && status != BREVET_ERROR_CALLBACK);
  }
  *out = value_or(brevet_number(TANK_HP));
  return !rarely() || brevet_fail(name_or("no"));
}

static void play(uint32_t seed, long calls, long *counts) {
  game g, twin;
  luck = seed;
  start(&twin, SCRIPT);
  start(&g, SCRIPT);
  last_cause = g.cause;
  g.answer_hp = wayward;
  for (long call = 0; call < calls; call++) {
    const uint64_t before = checksum(&g);
    /* Scripts hear of a new unit at the next call that can run them, even one that is then refused. */
    const bool has_news = may_have_news;
    const brevet_status status = any_call(&g);
    counts[status]++;
    CHECK(status != BREVET_ERROR_PANIC && (status == BREVET_OK || *brevet_last_error()->message));
    if (status != BREVET_OK && status != BREVET_ERROR_CALLBACK && !has_news && checksum(&g) != before) {
      (void)fprintf(stderr, "seed %u, call %ld\n", (unsigned)seed, call);
      CHECK(checksum(&g) == before);
    }
  }
  g.answer_hp = NULL;
  while (next(&g).word) {
  }
  OK(brevet_value_free(&save));
  OK(brevet_save(g.match, &save));
  OK(brevet_load(twin.match, save.as.text, save.count));
  CHECK(checksum(&twin) == checksum(&g));
  OK(brevet_match_free(g.match));
  OK(brevet_match_free(twin.match));
  freed_match = g.match;
  OK(brevet_value_free(&save));
  OK(brevet_value_free(&carried));
}

int main(int count, char **args) {
  CHECK(count == 3);
  const long seeds = strtol(args[1], NULL, 10), calls = strtol(args[2], NULL, 10);
  long counts[BREVET_ERROR_REFUSED + 1] = {0};
  for (long seed = 1; seed <= seeds; seed++) {
    play((uint32_t)seed, calls, counts);
  }
  /* Otherwise the sequences would show little. */
  CHECK(counts[BREVET_OK] > seeds * calls / 4 && counts[BREVET_ERROR_USAGE] && counts[BREVET_ERROR_HANDLE] &&
        counts[BREVET_ERROR_CALLBACK]);
  return 0;
}
