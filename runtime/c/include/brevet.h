/* Brevet's C interface, for C99 and C++11. The manual's page on C and C++ is its guide.
 * Generated from runtime/c/src by `BREVET_PIN=1 cargo test -p brevet-c`.
 *
 * Who owns what:
 * - What you pass in stays yours, and is not used once the function has returned.
 * - A value that a function "gives you" is yours. Free it with `brevet_value_free`.
 * - A setup and a match are yours. Free each with its own function.
 * - Anything else is the library's, and its comment says how long it lasts.
 *
 * Strings and paths are UTF-8, and end in a zero byte. A pointer may be null only where that is said, or where
 * its count is 0: elsewhere null is an error, as is a handle that has been freed.
 *
 * Once it has watched files the library keeps itself loaded, since the watching threads end in their own time.
 *
 * Any thread with 1 MiB of stack may call any function. Calls to one match wait for each other, but what one
 * lends may be replaced by the next: so let one thread at a time raise events and take commands.
 */

#ifndef BREVET_H
#define BREVET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// Room for the longest full name of a bonus.
#define BREVET_CAUSE_BYTES 168

// For `brevet_attach`: the first free port from 7070.
#define BREVET_USUAL_PORT -1

// How a call has ended. Unless it says otherwise here, one that fails has changed nothing, and has left
// its results unwritten.
typedef enum brevet_status {
  BREVET_OK = 0,
  // A name, an id, a pointer or a value is wrong.
  BREVET_ERROR_USAGE = 1,
  // A handle is null, has been freed, or is of the other kind.
  BREVET_ERROR_HANDLE = 2,
  // It was called from inside a callback.
  BREVET_ERROR_REENTERED = 3,
  // A pack, a game.toml or some Lua is at fault or missing.
  BREVET_ERROR_PACK = 4,
  // A save is damaged, or is from a later release.
  BREVET_ERROR_SAVE = 5,
  // A file or a port could not be used.
  BREVET_ERROR_IO = 6,
  // A callback failed, threw, or gave a value of the wrong type. The script's handler that asked has
  // changed nothing, as if it had failed itself. The other handlers have run.
  BREVET_ERROR_CALLBACK = 7,
  // A fault in Brevet. The match refuses everything but `brevet_load`, `brevet_restart` and being freed.
  BREVET_ERROR_PANIC = 8,
  // A cast cannot be made now. The message is a reason to show to the player.
  BREVET_ERROR_REFUSED = 9,
} brevet_status;

// The XP, ranks, bonuses, statuses, timers and script state of one match.
typedef struct brevet_match brevet_match;

// A game's description, packs and options: all that a match is made from.
typedef struct brevet_setup brevet_setup;

// What a `brevet_word` stands for.
typedef uint32_t brevet_word_kind;

// An event, a query, a command, a stat or a status, from `brevet_setup_word`. 0 is none.
typedef uint32_t brevet_word;

// What a `brevet_value` is.
typedef uint32_t brevet_kind;

typedef union brevet_payload {
  double number;
  uint8_t flag;
  uint32_t id;
  const char *text;
  const struct brevet_value *items;
} brevet_payload;

// An event's field, an argument, an answer or a report. All zeroes are nil.
typedef struct brevet_value {
  brevet_kind kind;
  uint32_t count;
  union brevet_payload as;
} brevet_value;

// A file of a pack that is in memory.
typedef struct brevet_file {
  // Inside the pack, with `/` between folders.
  const char *path;
  const void *bytes;
  size_t size;
} brevet_file;

// A unit. Ids count up from 1 and are never reused, so 0 is none.
typedef uint32_t brevet_unit_id;

// A house: one player's side. Ids count up from 0.
typedef uint32_t brevet_house_id;

// What a match asks of the game. Start from all zeroes: any callback may be null.
//
// Each gets `user` first, runs on the thread that called the match, and returns true. To fail, it returns
// `brevet_fail(why)` or throws a C++ exception. It must not `longjmp`. What it is passed is the library's,
// and lasts until it returns. What it points its result at is copied only after that, so must not be on its
// stack.
//
// `answer`, `base_stat`, `look` and the two `why_not`s may call the functions that are marked "Reads". Any other call
// to the match is refused, except inside `obey`.
typedef struct brevet_host {
  void *user;
  // Answers a field or a query. `args` are the unit or house that is asked (nothing for `world.`), then the
  // declared arguments. For a list of units, give every candidate in any order. It must change nothing.
  bool (*answer)(void *user,
                 brevet_word query,
                 const struct brevet_value *args,
                 size_t count,
                 struct brevet_value *answer);
  // Sets a stat before bonuses, or leaves it for its default. `weapon` may be null.
  bool (*base_stat)(void *user, brevet_unit_id unit, brevet_word stat, const char *weapon, double *base);
  // Sets whether two different houses are on one side. By default they are not.
  bool (*allied)(void *user, brevet_house_id a, brevet_house_id b, bool *allied);
  // Sets how far apart two points of x and y are, for a cast's range, or leaves it for a straight line.
  bool (*distance)(void *user, const double *from, const double *to, double *cells);
  // Sets why a house cannot aim a cast at a unit, as in "is hidden", or leaves it null.
  // `is_sought` if the cast's filter names the unit.
  bool (*why_not_target)(void *user, brevet_house_id house, brevet_unit_id target, bool is_sought, const char **why);
  // The same for a unit that can aim no cast at all.
  bool (*why_not_aim)(void *user, brevet_unit_id caster, const char **why);
  // A debugger `begins` to ask its own questions, or has finished. If your results depend on a count of
  // your work, put that count back then.
  bool (*aside)(void *user, bool begins);
  // Gives the packs' merged data, from which to answer from now on: as the match is made, at each reload,
  // and again with the old data if that reload fails. To fail is to refuse the packs.
  bool (*use_data)(void *user, const struct brevet_value *data);
  // Obeys the commands that an inspector has caused, with `brevet_next_command`. Only `brevet_poll` calls it.
  bool (*obey)(void *user);
  // Says how the game shows itself on an inspector's page, or leaves `answer` nil for the usual way. The manual
  // lists each `name` with its `args`. Only `brevet_poll` calls it.
  bool (*look)(void *user, const char *name, const struct brevet_value *args, size_t count, struct brevet_value *answer);
  // For later releases. Leave them null.
  void *reserved[5];
} brevet_host;

// Why something happens: scripts read its name as `event.cause`. Start one with `brevet_cause_of`, and hand
// a command's cause back with all that the command leads to: that is how endless chains are stopped. It
// holds no pointer, so keep it on a projectile and save it as it is.
typedef struct brevet_cause {
  // UTF-8, with a zero byte after it.
  char name[BREVET_CAUSE_BYTES];
  // The library's. All zeroes in a cause that starts with the game.
  uint64_t chain[3];
} brevet_cause;

// What a match knows of a unit. The dead are remembered for two minutes, or while a script holds them.
typedef struct brevet_unit_info {
  int64_t xp;
  // The total XP for its next rank; -1 at its last.
  int64_t next_rank_xp;
  // Its type's id, which is the library's and lasts as long as the match. Empty once the unit is forgotten.
  const char *type_id;
  brevet_house_id house;
  uint32_t rank;
  bool alive;
} brevet_unit_info;

// What a script has ordered, and the game is to carry out.
typedef struct brevet_command {
  // To be handed back with all that it leads to.
  struct brevet_cause cause;
  // The unit or house that it was called on (nothing for `world.`), then every declared argument, of its
  // declared type or nil. They are the library's, and last until the match gives its next command.
  const struct brevet_value *args;
  size_t count;
  // Which command it is; 0 if there are no more, and then the rest is not set.
  brevet_word word;
  // The unit whose bonus gave it, which may since have died; or 0.
  brevet_unit_id by;
  // Whether a bonus or a rule gave it, and not the console.
  bool is_script;
  // Of a `unit.replace_with`: whether it promotes the unit.
  bool is_promotion;
  // Of the same: whether a change back should lose nothing.
  bool is_morph;
} brevet_command;

// Why a call failed. No string is null, and those that do not apply are empty.
typedef struct brevet_error {
  enum brevet_status status;
  // The line of the first problem, from 1; or 0.
  uint32_t line;
  // A line for each problem, with its place and the likely fix. It is safe for a terminal.
  const char *message;
  // The pack of the first problem.
  const char *pack;
  // Its file, inside that pack.
  const char *file;
} brevet_error;

#define BREVET_EVENT 1

// A field or a query.
#define BREVET_QUERY 2

#define BREVET_COMMAND 3

#define BREVET_STAT 4

#define BREVET_STATUS 5

#define BREVET_NIL 0

// `as.flag`.
#define BREVET_BOOL 1

// `as.number`, which is finite.
#define BREVET_NUMBER 2

// `count` bytes of UTF-8 at `as.text`. In the library's own, a zero byte follows.
#define BREVET_TEXT 3

// `as.id`.
#define BREVET_UNIT 4

// `as.id`.
#define BREVET_HOUSE 5

// A unit type: its id, as for a text.
#define BREVET_TYPE 6

// `count` values at `as.items`.
#define BREVET_LIST 7

// `count` pairs at `as.items`: a key, which is a text or a whole number, and then its value.
#define BREVET_TABLE 8

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Starts a setup from the text of a game.toml. It is yours: free it with `brevet_setup_free`.
enum brevet_status brevet_setup_new(const char *game_toml, struct brevet_setup **setup);

// Null is no error. The matches that were made from it go on.
enum brevet_status brevet_setup_free(struct brevet_setup *setup);

// Looks up a word that the game.toml offers. It holds for every match of that game.toml.
enum brevet_status brevet_setup_word(const struct brevet_setup *setup,
                                     brevet_word_kind kind,
                                     const char *name,
                                     brevet_word *word);

// Gives you the text of the game.toml to ship to modders.
enum brevet_status brevet_setup_describe(const struct brevet_setup *setup, struct brevet_value *game_toml);

// Asks for a pack: the path of a folder or a zip, or the name of an installed or built-in one. It is read,
// with all that it needs, as a match is made.
enum brevet_status brevet_setup_add_pack(struct brevet_setup *setup, const char *pack);

// Names a folder of installed packs.
enum brevet_status brevet_setup_add_folder(struct brevet_setup *setup, const char *folder);

// Builds a pack in, as from the game's own archive. It can then be asked for, or depended on, by its name.
enum brevet_status brevet_setup_build_in(struct brevet_setup *setup, const struct brevet_file *files, size_t count);

// Gives `pack.setting` or `pack.bonus.param` a value, as the command's `--set` does.
enum brevet_status brevet_setup_set(struct brevet_setup *setup, const char *key, const char *value);

// Leaves a bonus or a rule out.
enum brevet_status brevet_setup_without(struct brevet_setup *setup, const char *name);

// Changes one of the scripts' budgets, such as "handler_fuel".
enum brevet_status brevet_setup_limit(struct brevet_setup *setup, const char *name, uint64_t value);

// Gives an inspector's page a file of the game's own, such as "main.js", by its name and its text.
enum brevet_status brevet_setup_add_page_file(struct brevet_setup *setup, const char *name, const char *contents);

// Loads and compiles the packs, and starts a match at tick 0. The `seed` decides every script's luck. The
// match is yours: free it with `brevet_match_free`. `host` is copied, and its `user` must outlast the match.
enum brevet_status brevet_match_new(const struct brevet_setup *setup,
                                    const struct brevet_host *host,
                                    uint64_t seed,
                                    struct brevet_match **match);

// Null is no error. It calls no callback.
enum brevet_status brevet_match_free(struct brevet_match *match);

// Begins again under the running scripts, with no houses or units. An inspector stays attached.
enum brevet_status brevet_restart(struct brevet_match *match, uint64_t seed);

// Moves on to the next tick. Obey the commands straight away: timers run inside `brevet_next_command`.
enum brevet_status brevet_advance(struct brevet_match *match);

// Reads the ticks since the match began.
enum brevet_status brevet_tick(const struct brevet_match *match, uint64_t *tick);

// Gives you the match's state as a text, to keep inside your own save file. Obey all commands first.
enum brevet_status brevet_save(struct brevet_match *match, struct brevet_value *save);

// Goes on from a save, which any language may have made. The game must answer for its units already. Obey the
// commands afterwards. Under other packs than it was made with, this acts as a reload.
enum brevet_status brevet_load(struct brevet_match *match, const void *bytes, size_t size);

// A hash of the match's state, for lockstep peers to compare as they play.
enum brevet_status brevet_checksum(struct brevet_match *match, uint64_t *checksum);

// A hash of its scripts, data and options, to compare beforehand. The report "differences" says why two differ.
enum brevet_status brevet_fingerprint(struct brevet_match *match, uint64_t *fingerprint);

// Whether a pack has been edited since this last said so. It never waits. The first call starts the watch.
enum brevet_status brevet_is_edited(struct brevet_match *match, bool *is_edited);

// Reads the packs again, and goes on under them. Call it between ticks, and obey the commands afterwards. If
// it fails, the old scripts go on. It gives you a list of what changed, a text each, unless `changes` is null.
enum brevet_status brevet_reload(struct brevet_match *match, struct brevet_value *changes);

// Adds a house, or gives the one of that name another faction and props. Those two may be null.
enum brevet_status brevet_add_house(struct brevet_match *match,
                                    const char *name,
                                    const char *faction,
                                    const struct brevet_value *props,
                                    brevet_house_id *house);

// Registers a new unit, with the bonuses and XP of that rank. Its stats are ready at once, and you must
// answer for it from the next call on. To obey `world.spawn`, pass that command's cause.
enum brevet_status brevet_spawn(struct brevet_match *match,
                                const char *type_id,
                                brevet_house_id house,
                                uint32_t rank,
                                const struct brevet_cause *cause,
                                brevet_unit_id *unit);

// Ends a living unit, however it goes. Call it before you emit the hit that killed it, and go on answering
// for it until `brevet_next_command` has no more.
enum brevet_status brevet_despawn(struct brevet_match *match, brevet_unit_id unit);

// Turns a living unit into another type, for which you must answer already. To obey `unit.replace_with`,
// pass that command's cause.
enum brevet_status brevet_replace(struct brevet_match *match,
                                  brevet_unit_id unit,
                                  const char *type_id,
                                  const struct brevet_cause *cause);

// Gives a living unit to another house.
enum brevet_status brevet_set_house(struct brevet_match *match,
                                    brevet_unit_id unit,
                                    brevet_house_id house,
                                    const struct brevet_cause *cause);

// Awards XP to a living unit, and promotes it.
enum brevet_status brevet_add_xp(struct brevet_match *match,
                                 brevet_unit_id unit,
                                 int64_t amount,
                                 const struct brevet_cause *cause);

// Gives a living unit a rank, and the XP that it takes.
enum brevet_status brevet_set_rank(struct brevet_match *match,
                                   brevet_unit_id unit,
                                   uint32_t rank,
                                   const struct brevet_cause *cause);

// Puts a status on a living unit for some ticks, or with 0 until it is removed.
enum brevet_status brevet_add_status(struct brevet_match *match,
                                     brevet_unit_id unit,
                                     brevet_word status,
                                     uint32_t ticks,
                                     const struct brevet_cause *cause);

// Removes a status that the game added. The same status from a bonus stays.
enum brevet_status brevet_remove_status(struct brevet_match *match,
                                        brevet_unit_id unit,
                                        brevet_word status,
                                        const struct brevet_cause *cause);

// Reads whether the game or any bonus has put a status on a unit.
enum brevet_status brevet_has_status(const struct brevet_match *match,
                                     brevet_unit_id unit,
                                     brevet_word status,
                                     bool *has_it);

// Reads a unit's stat, given its base, with every bonus applied. It runs no Lua.
enum brevet_status brevet_stat(const struct brevet_match *match,
                               brevet_unit_id unit,
                               brevet_word stat,
                               double base,
                               double *value);

// Reads what the match knows of a unit, living or dead.
enum brevet_status brevet_get_unit(const struct brevet_match *match,
                                   brevet_unit_id unit,
                                   struct brevet_unit_info *info);

// Asks the scripts before the game acts. They may change the writable `fields`, or set `proceed` to false.
// Those fields that are known only afterwards may be left off the end. If any is changed, the texts and lists
// among them are the library's, and last until scripts next change this event. `carried` is null, or from
// `brevet_carry`. The fields and `proceed` are also set after BREVET_ERROR_CALLBACK.
enum brevet_status brevet_before(struct brevet_match *match,
                                 brevet_word event,
                                 const struct brevet_cause *cause,
                                 struct brevet_value *fields,
                                 size_t count,
                                 const char *carried,
                                 bool *proceed);

// Tells the scripts what the game has done. `fields` are those of the event in the game.toml's `passes`, or
// else all that it declares, in that order. `carried` is null, or from `brevet_carry`.
enum brevet_status brevet_emit(struct brevet_match *match,
                               brevet_word event,
                               const struct brevet_cause *cause,
                               const struct brevet_value *fields,
                               size_t count,
                               const char *carried);

// Whether any script listens for an event. Where its fields are costly to find, ask this first.
enum brevet_status brevet_is_heard(struct brevet_match *match, brevet_word event, bool *is_heard);

// Gives you the bonuses with which a shot leaves `unit`, for the event of its hit, as a text. Keep it on the
// projectile and save it with that. A pack decides its length, so limit the sum over your projectiles.
enum brevet_status brevet_carry(struct brevet_match *match,
                                brevet_unit_id unit,
                                brevet_word event,
                                struct brevet_value *carried);

// The next command to obey. Call it until `word` is 0: after raising events, and after advancing, spawning,
// casting, reloading and loading. After BREVET_ERROR_CALLBACK, go on calling it: no command is lost.
enum brevet_status brevet_next_command(struct brevet_match *match, struct brevet_command *command);

// Says why the game did nothing about the last command. The modder gets one warning, with the script's line.
enum brevet_status brevet_ignored(struct brevet_match *match, const char *reason);

// Makes a script pay for the game's work, where that grows with the world. One fuel is about 15 ns, and every
// peer must charge the same. Pass a command's cause; or inside `answer` null, with which it counts as "Reads".
enum brevet_status brevet_charge(struct brevet_match *match, const struct brevet_cause *cause, uint64_t fuel);

// Has a unit or a house use a cast. `target` is null, a unit, or a list of x and y. It may give
// BREVET_ERROR_REFUSED. Obey the commands afterwards.
enum brevet_status brevet_cast(struct brevet_match *match,
                               const struct brevet_value *caster,
                               const char *name,
                               const struct brevet_value *target,
                               const struct brevet_cause *cause);

// Refuses a cast as `brevet_cast` would, but for its range: `is_in_range` says whether to walk closer first.
enum brevet_status brevet_check_cast(struct brevet_match *match,
                                     const struct brevet_value *caster,
                                     const char *name,
                                     const struct brevet_value *target,
                                     bool *is_in_range);

// Breaks off the cast that a unit or a house has begun, as a new order should.
enum brevet_status brevet_interrupt(struct brevet_match *match,
                                    const struct brevet_value *caster,
                                    const struct brevet_cause *cause);

// Makes the casts that find a target in range by themselves: those on autocast, or for the `computer` all.
enum brevet_status brevet_autocast(struct brevet_match *match,
                                   const struct brevet_value *caster,
                                   bool computer,
                                   const struct brevet_cause *cause);

// Gives you one of the reports that the manual lists, such as "casts" or "meters" of a unit. Take "notices"
// each frame and show the `text` of each: that is how you hear of scripts' failures, warnings and prints.
// For "units", "houses", "rules", "bonuses", "meters", "casting", "statuses" and "modifiers" it "Reads".
enum brevet_status brevet_report(struct brevet_match *match,
                                 const char *name,
                                 const struct brevet_value *args,
                                 size_t count,
                                 struct brevet_value *report);

// Reads a field, asks a query or queues a command by its name, such as "unit.add_bonus", as a script would.
// `args` start with what it is called on. It gives you the result.
enum brevet_status brevet_call(struct brevet_match *match,
                               const char *name,
                               const struct brevet_value *args,
                               size_t count,
                               struct brevet_value *result);

// Raises any event by its full name, with a table of all its fields. It gives you those as scripts have left
// them, or nil if one has cancelled it.
enum brevet_status brevet_raise(struct brevet_match *match,
                                const char *name,
                                const struct brevet_value *fields,
                                struct brevet_value *amended);

// Runs Lua under a handler's budgets, with the local `unit` unless that is 0. It gives you a list of the results.
enum brevet_status brevet_eval(struct brevet_match *match,
                               const char *source,
                               brevet_unit_id unit,
                               struct brevet_value *results);

// Starts or stops giving a notice for each event, and keeping the report "amendments".
enum brevet_status brevet_trace(struct brevet_match *match, bool is_on);

// Starts the report "timings" afresh, or stops it.
enum brevet_status brevet_profile(struct brevet_match *match, bool is_on);

// Adds something of the game's own to the report "dropped", such as a build of a type that a reload has removed.
enum brevet_status brevet_add_dropped(struct brevet_match *match,
                                      const char *kind,
                                      const char *name,
                                      uint32_t holders,
                                      const char *message);

// Starts an inspector on 127.0.0.1: live edits, the page and the debugger. The host needs `obey`. Port 0 picks
// any. Lockstep play needs `read_only`. It gives you the page's address, as a text.
enum brevet_status brevet_attach(struct brevet_match *match,
                                 int32_t port,
                                 bool read_only,
                                 struct brevet_value *address);

// Lets the inspector reload edits and answer the page. Call it once a frame between ticks, also while the game
// is paused. With no inspector it does nothing. While a debugger is stopped, the call that ran the script waits.
enum brevet_status brevet_poll(struct brevet_match *match);

// Stops the inspector, as freeing the match does.
enum brevet_status brevet_detach(struct brevet_match *match);

// The last failure on this thread; never null. It is the library's, and lasts until the next one.
const struct brevet_error *brevet_last_error(void);

// Gives a callback's reason for failing, and is always false: `return brevet_fail("no such unit");`
bool brevet_fail(const char *message);

// The library's release, such as "1.0.0". It is a constant.
const char *brevet_version(void);

// Frees a value that a function has given you to own, with all that is inside it, and makes it nil. Null,
// and a value that points at nothing, are no error. Any other that is not yours is refused.
enum brevet_status brevet_value_free(struct brevet_value *value);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

static inline brevet_value brevet_nil(void) {
  brevet_value value;
  memset(&value, 0, sizeof value);
  return value;
}

static inline brevet_value brevet_bool(bool flag) {
  brevet_value value = brevet_nil();
  value.kind = BREVET_BOOL;
  value.as.flag = flag;
  return value;
}

static inline brevet_value brevet_number(double number) {
  brevet_value value = brevet_nil();
  value.kind = BREVET_NUMBER;
  value.as.number = number;
  return value;
}

/* Nil for 0. */
static inline brevet_value brevet_unit(brevet_unit_id unit) {
  brevet_value value = brevet_nil();
  value.kind = unit ? BREVET_UNIT : BREVET_NIL;
  value.as.id = unit;
  return value;
}

static inline brevet_value brevet_house(brevet_house_id house) {
  brevet_value value = brevet_nil();
  value.kind = BREVET_HOUSE;
  value.as.id = house;
  return value;
}

/* Nil for null. This and the next three point at what they are given, and copy nothing. */
static inline brevet_value brevet_text(const char *text) {
  brevet_value value = brevet_nil();
  if (text) {
    value.kind = BREVET_TEXT;
    value.count = (uint32_t)strlen(text);
    value.as.text = text;
  }
  return value;
}

static inline brevet_value brevet_type(const char *id) {
  brevet_value value = brevet_text(id);
  value.kind = id ? BREVET_TYPE : BREVET_NIL;
  return value;
}

static inline brevet_value brevet_list(const brevet_value *items, uint32_t count) {
  brevet_value value = brevet_nil();
  value.kind = BREVET_LIST;
  value.count = count;
  value.as.items = items;
  return value;
}

static inline brevet_value brevet_table(const brevet_value *keys_and_values, uint32_t pairs) {
  brevet_value value = brevet_list(keys_and_values, pairs);
  value.kind = BREVET_TABLE;
  return value;
}

/* A table's value under a key, which belongs to the table. Nil if there is none, or if this is no table. */
static inline brevet_value brevet_get(brevet_value table, const char *key) {
  size_t pair;
  for (pair = 0; key && table.kind == BREVET_TABLE && pair < table.count; pair++) {
    const brevet_value *own = &table.as.items[2 * pair];
    if (own->kind == BREVET_TEXT && own->count == strlen(key) && !memcmp(own->as.text, key, own->count)) {
      return own[1];
    }
  }
  return brevet_nil();
}

/* The same chain under another name, as when a hit leads to an "explosion". One that is too long is refused where
 * it is used. */
static inline brevet_cause brevet_cause_then(brevet_cause cause, const char *name) {
  size_t length = name ? strlen(name) : 0;
  memset(cause.name, 0, sizeof cause.name);
  memcpy(cause.name, name ? name : "", length < sizeof cause.name ? length : sizeof cause.name);
  return cause;
}

/* A cause that starts with the game, such as "weapon". */
static inline brevet_cause brevet_cause_of(const char *name) {
  brevet_cause cause;
  memset(&cause, 0, sizeof cause);
  return brevet_cause_then(cause, name);
}

#endif
