/* What the tests of the C interface share: checks, and a small game. */
#ifndef FIXTURE_H
#define FIXTURE_H

#include <stdio.h>
#include <stdlib.h>

#include "brevet.h"

static inline void check_at(bool holds, const char *what, int line) {
  if (!holds) {
    (void)fprintf(stderr, "line %d: %s\nthe last error: %s\n", line, what, brevet_last_error()->message);
    abort();
  }
}

#define CHECK(condition) check_at((condition), #condition, __LINE__)
#define OK(call) CHECK((call) == BREVET_OK)
#define FAILS(call, kind, words) CHECK(failed((call), BREVET_ERROR_##kind, (words)))
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

static inline bool failed(brevet_status status, brevet_status expected, const char *words) {
  const brevet_error *error = brevet_last_error();
  return status == expected && error->status == expected && strstr(error->message, words) != NULL;
}

static inline bool is_text(brevet_value value, const char *text) {
  return (value.kind == BREVET_TEXT || value.kind == BREVET_TYPE) && value.count == strlen(text) &&
         strcmp(value.as.text, text) == 0;
}

static inline bool is_number(brevet_value value, double number) {
  return value.kind == BREVET_NUMBER && value.as.number == number;
}

static const char GAME_TOML[] =
    "format = 1\nname = 'test'\nticks_per_second = 10\ntype_table = 'units'\n"
    "uses = ['damage_dealt', 'unit.hp', 'unit.x', 'unit.y', 'unit.nearby', 'unit.heal', 'unit.replace_with',\n"
    "        'world.spawn', 'world.damage', 'firepower', 'range', 'hidden']\n"
    "passes.damage_dealt = ['attacker', 'victim', 'amount', 'warhead', 'lost']\n"
    "data.warheads = { shell = {}, fire = {} }\n"
    "types.tank = { kind = 'vehicle', cost = 100, max_hp = 100 }\n"
    "types.drone = { kind = 'aircraft', cost = 10, max_hp = 10 }\n";

static const char MANIFEST[] = "name = 'p'\nversion = '1.0.0'\napi = 1\n";

enum { TANK_HP = 40, ANY_SEED = 1 };

/* Two tanks of two houses, each with TANK_HP and standing at the x of its id. */
typedef struct game {
  brevet_match *match;
  brevet_word damage_dealt, hp, x, y, nearby, heal, replace_with, spawn, damage, firepower, range, hidden;
  brevet_house_id red, blue;
  brevet_unit_id first, second;
  brevet_cause cause;
  brevet_value both[2];
  /* If set, it answers for `unit.hp`. */
  bool (*answer_hp)(struct game *, brevet_value *);
} game;

static inline bool answer(void *user, brevet_word query, const brevet_value *args, size_t count, brevet_value *out) {
  game *own = (game *)user;
  CHECK(count > 0 && args[0].kind == BREVET_UNIT);
  if (query == own->hp && own->answer_hp) {
    return own->answer_hp(own, out);
  }
  if (query == own->nearby) {
    own->both[0] = brevet_unit(own->second);
    own->both[1] = brevet_unit(own->first);
    *out = brevet_list(own->both, 2);
  } else if (query == own->hp) {
    *out = brevet_number(TANK_HP);
  } else {
    *out = brevet_number(query == own->x ? args[0].as.id : 0);
  }
  return true;
}

static inline brevet_word word(const brevet_setup *setup, brevet_word_kind kind, const char *name) {
  brevet_word found = 0;
  OK(brevet_setup_word(setup, kind, name, &found));
  return found;
}

/* With the pack `p` built in and asked for, unless `script` is null. */
static inline brevet_setup *setup_with(const char *script) {
  brevet_setup *setup = NULL;
  OK(brevet_setup_new(GAME_TOML, &setup));
  if (script) {
    const brevet_file files[] = {{"mod.toml", MANIFEST, sizeof MANIFEST - 1}, {"a.lua", script, strlen(script)}};
    OK(brevet_setup_build_in(setup, files, COUNT(files)));
    OK(brevet_setup_add_pack(setup, "p"));
  }
  return setup;
}

static inline brevet_host host_of(game *own) {
  brevet_host host;
  memset(&host, 0, sizeof host);
  host.user = own;
  host.answer = answer;
  return host;
}

static inline brevet_command next(game *own) {
  brevet_command command;
  memset(&command, 0, sizeof command);
  OK(brevet_next_command(own->match, &command));
  return command;
}

static inline void line_up(game *own) {
  OK(brevet_add_house(own->match, "red", NULL, NULL, &own->red));
  OK(brevet_add_house(own->match, "blue", "navy", NULL, &own->blue));
  OK(brevet_spawn(own->match, "tank", own->red, 0, &own->cause, &own->first));
  OK(brevet_spawn(own->match, "tank", own->blue, 0, &own->cause, &own->second));
  CHECK(next(own).word == 0);
}

/* It frees the setup. */
static inline void start_from(game *own, brevet_setup *setup, brevet_host host) {
  memset(own, 0, sizeof *own);
  own->damage_dealt = word(setup, BREVET_EVENT, "damage_dealt");
  own->hp = word(setup, BREVET_QUERY, "unit.hp");
  own->x = word(setup, BREVET_QUERY, "unit.x");
  own->y = word(setup, BREVET_QUERY, "unit.y");
  own->nearby = word(setup, BREVET_QUERY, "unit.nearby");
  own->heal = word(setup, BREVET_COMMAND, "unit.heal");
  own->replace_with = word(setup, BREVET_COMMAND, "unit.replace_with");
  own->spawn = word(setup, BREVET_COMMAND, "world.spawn");
  own->damage = word(setup, BREVET_COMMAND, "world.damage");
  own->firepower = word(setup, BREVET_STAT, "firepower");
  own->range = word(setup, BREVET_STAT, "range");
  own->hidden = word(setup, BREVET_STATUS, "hidden");
  own->cause = brevet_cause_of("weapon");
  OK(brevet_match_new(setup, &host, ANY_SEED, &own->match));
  OK(brevet_setup_free(setup));
  line_up(own);
}

static inline void start(game *own, const char *script) { start_from(own, setup_with(script), host_of(own)); }

/* The first tank has hit the second for 10. */
static inline brevet_status hit_with(game *own, const brevet_cause *cause, const char *carried) {
  const brevet_value fields[] = {brevet_unit(own->first), brevet_unit(own->second), brevet_number(10),
                                 brevet_text("shell"), brevet_number(10)};
  return brevet_emit(own->match, own->damage_dealt, cause, fields, COUNT(fields), carried);
}

static inline brevet_status hit(game *own) { return hit_with(own, &own->cause, NULL); }

static inline uint64_t checksum(const game *own) {
  uint64_t sum = 0;
  OK(brevet_checksum(own->match, &sum));
  return sum;
}

/* It is the caller's to free. `subject` is nil for a report that takes nothing. */
static inline brevet_value report(const game *own, const char *name, brevet_value subject) {
  brevet_value value = brevet_nil();
  OK(brevet_report(own->match, name, &subject, subject.kind != BREVET_NIL, &value));
  return value;
}

/* Whether an expression of Lua is true, with the first tank as `unit`. */
static inline bool holds(const game *own, const char *lua) {
  brevet_value results = brevet_nil();
  OK(brevet_eval(own->match, lua, own->first, &results));
  const bool is_true = results.count == 1 && results.as.items[0].kind == BREVET_BOOL && results.as.items[0].as.flag;
  OK(brevet_value_free(&results));
  return is_true;
}

#endif
