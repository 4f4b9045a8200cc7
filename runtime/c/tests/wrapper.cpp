// Tests of brevet.hpp itself, which .ci/cpp runs under the sanitizers. The argument is an empty folder named `edits`.
#include <brevet.hpp>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <future>
#include <thread>

#define CHECK(condition) check(condition, #condition, __LINE__)
#define REFUSED(status, words, call)                                                                                   \
  refused(                                                                                                             \
      BREVET_ERROR_##status, words, [&] { call; }, __LINE__)

using namespace brevet;

static size_t allocations = 0;

void *operator new(size_t size) {
  allocations++;
  if (void *memory = std::malloc(size ? size : 1)) return memory;
  throw std::bad_alloc();
}
void operator delete(void *memory) noexcept { std::free(memory); }
void operator delete(void *memory, size_t) noexcept { std::free(memory); }

namespace {

const char *const GAME = R"(
format = 1
name = "probe"
ticks_per_second = 10
uses = ["damage_dealt", "unit.hp", "unit.x", "unit.y", "unit.heal", "range", "hidden"]
passes = { damage_dealt = ["attacker", "victim", "amount"] }
fields = { "unit.extra" = { type = "any", doc = "Whatever a test wants." } }
types.tank = { kind = "vehicle", cost = 100, max_hp = 200 }
types.jeep = { kind = "vehicle", cost = 50, max_hp = 100 }
)";

const char *const MANIFEST = "name = 'probe'\nversion = '1.0.0'\napi = 1\n";

const char *const SCRIPT = R"(
ranks(function() return { 10, 20 } end)
bonus("double", {
  summary = "Doubles its hits, and heals by what its victim has left",
  params = { times = 2 },
  stats = { range = { add = 1 } },
  before = { damage_dealt = function(self, hit)
    if hit.amount == 13 then return hit:cancel() end
    hit.amount *= self.params.times
  end },
  on = { damage_dealt = function(self, hit) self.unit:heal(hit.victim.hp) end },
})
bonus("wary", {
  summary = "Asks each of the host's questions",
  before = { damage_taken = function(self, hit)
    if hit.cause == "probe" and self.unit:is_enemy(hit.attacker) then hit.amount += self.unit:stat("range") end
  end },
})
bonus("zap", {
  summary = "A cast that takes time",
  cast = {
    target = "unit", range = 5, time = 3,
    auto = function(self) return self.unit.extra end,
    run = function(self) self.unit:heal(1) end,
  },
})
grant("double", { to = "tank" })
grant("zap", { to = "tank" })
grant("wary", { to = "jeep" })
)";

std::string scratch;

void check(bool holds, const std::string &what, int line) {
  if (holds) return;
  std::fprintf(stderr, "wrapper.cpp:%d: %s\n", line, what.c_str());
  std::_Exit(1);
}

void refused(brevet_status status, const char *words, const std::function<void()> &call, int line) {
  try {
    call();
  } catch (const Error &error) {
    return check(error.status == status && strstr(error.what(), words), error.what(), line);
  }
  check(false, "it was not refused", line);
}

Setup probe(const char *script = SCRIPT) {
  Setup setup(GAME);
  setup.build_in({{"mod.toml", MANIFEST}, {"probe.lua", script}, {"data/figures.toml", "figures.gravity = 9"}});
  setup.add_pack("probe");
  return setup;
}

// A tank and a jeep of two houses. A test can make any callback do more.
struct Game : Host {
  std::function<void(const std::string &)> on_callback;
  std::function<Answer()> extra;
  std::string obstacle;
  double gravity = 0, cells = 1;
  int64_t healed = 0;

  Setup setup;
  const EventId hit = setup.event("damage_dealt");
  const QueryId extra_query = setup.query("unit.extra");
  const StatId range = setup.stat("range");
  Match match{setup, *this, 1};
  const HouseId red = match.add_house("red"), blue = match.add_house("blue");
  const UnitId tank = match.spawn("tank", red, 0, "test"), jeep = match.spawn("jeep", blue, 0, "test");

  explicit Game(Setup given = probe()) : setup(std::move(given)) { Game::obey(); }

  void called(const char *callback) const {
    if (on_callback) on_callback(callback);
  }
  Answer answer(QueryId query, Value args) override {
    called("answer");
    if (query == extra_query) return extra();
    return args[0].unit() == tank ? 200 : 70;
  }
  void obey() override {
    called("obey");
    for (Command command; match.next_command(command);) healed += command.arg(1).whole();
  }
  Value base_stat(UnitId, StatId, const char *) override {
    called("base_stat");
    return 4;
  }
  bool allied(HouseId, HouseId) override {
    called("allied");
    return false;
  }
  Value distance(Point from, Point to) override {
    called("distance");
    CHECK(from.x == 200 && to.y == 70);
    return cells;
  }
  std::string why_not_target(HouseId, UnitId, bool) override {
    called("why_not_target");
    return obstacle;
  }
  std::string why_not_aim(UnitId) override {
    called("why_not_aim");
    return {};
  }
  void use_data(Value data) override {
    called("use_data");
    gravity = data.get("figures").get("gravity").number();
  }

  Answer look(const std::string &name, Value args) override {
    if (name != "facts") return {};
    return std::vector<std::string>{args[0].unit() == jeep ? "a fine jeep, with a long name" : "no jeep"};
  }

  // What scripts make of the tank's hit on the jeep; -1 if they cancel it.
  double amend(int amount, const Cause &cause = "weapon", Text carried = {}) {
    Value fields[] = {tank, jeep, amount};
    return match.before(hit, cause, fields, carried) ? fields[2].number() : -1;
  }
  void throw_in(const std::string &name) {
    on_callback = [name](const std::string &callback) {
      if (callback == name) throw std::runtime_error("thrown in " + name);
    };
  }
};

struct Bare : Host {
  Answer answer(QueryId, Value) override { return 1; }
  void obey() override {}
};

void values_are_read_as_what_they_are() {
  CHECK(Value().is_nil() && Value(nullptr).is_nil() && Value(UnitId()).is_nil());
  CHECK(Value(true).flag() && Value(0).number() == 0 && Value(-2.9).whole() == -2);
  CHECK(Value(HouseId()).house() == HouseId() && Value().unit() == UnitId());
  CHECK(Value::type("tank").kind() == BREVET_TYPE && Value::type("tank").text() == "tank");
  const std::string with_zero("a\0b", 3);
  CHECK(Value(with_zero).text() == with_zero);
  const Value parts[] = {"a", 1, "b", 2};
  const Value table = Value::table(parts), list = Value::list(parts);
  CHECK(table.size() == 2 && table.key(1).text() == "b" && table[1].whole() == 2 && table.get("a").whole() == 1);
  CHECK(table.get("c").is_nil() && list[4].is_nil() && std::distance(list.begin(), list.end()) == 4);
  REFUSED(USAGE, "expected a number, found a text", Value("1").number());
  REFUSED(USAGE, "expected a list", Value(1)[0]);
  REFUSED(USAGE, "expected a table", list.key(0));
  REFUSED(USAGE, "too large", Value(1e300).whole());
  REFUSED(USAGE, "no value", Value::table({"a"}));
  REFUSED(USAGE, "zero byte", Setup(GAME).add_pack(with_zero));
  CHECK(std::string(Cause("weapon").then("blast").name) == "blast");
  static_assert(!std::is_convertible<Owned, Value>::value, "it would dangle");
  static_assert(!std::is_convertible<int, UnitId>::value, "a number is no unit");
}

void a_setup_takes_options() {
  CHECK(std::string(version()) == brevet_version());
  CHECK(Setup(Setup(GAME).describe()).command("unit.heal") == Setup(GAME).command("unit.heal"));
  REFUSED(USAGE, "unit.hpp", Setup(GAME).query("unit.hpp"));
  Setup tuned = probe(), plain = probe(), starved = probe();
  tuned.set("probe.double.times", "5");
  CHECK(Game(std::move(tuned)).amend(10) == 50);
  plain.without("probe.double");
  CHECK(Game(std::move(plain)).amend(10) == 10);
  starved.limit("handler_fuel", 1000);
  REFUSED(PACK, "", Game(std::move(starved)).match.eval("for _ = 1, 5000 do end"));
}

void an_error_has_its_place() {
  try {
    Game game(probe("\ngrant('nothing')"));
    CHECK(false);
  } catch (const Error &error) {
    CHECK(error.status == BREVET_ERROR_PACK && error.pack == "probe" && error.file == "probe.lua" && error.line == 2);
  }
}

void events_lead_to_commands() {
  Game game;
  Match &match = game.match;
  CHECK(game.gravity == 9 && match.is_heard(game.hit));
  CHECK(game.amend(10) == 20 && game.amend(13) == -1 && game.amend(10, "probe") == 24);
  match.emit(game.hit, "weapon", {game.tank, game.jeep, 5});
  Command command;
  CHECK(match.next_command(command) && command.id() == game.setup.command("unit.heal"));
  CHECK(command.giver() == game.tank && command.arg(1).whole() == 70 && command.arg(2).is_nil());
  match.charge(command.cause, 1000000);
  match.ignored("it is whole");
  CHECK(!match.next_command(command));
  CHECK(match.report("notices")[0].get("text").text().find("it is whole") != std::string::npos);
  int64_t fuel = 0;
  for (Value work : match.report("work")) fuel += work.get("fuel").whole();
  CHECK(fuel >= 1000000);
  REFUSED(USAGE, "victim", match.emit(game.hit, "weapon", {game.tank, 2, 5}));
  REFUSED(USAGE, "UTF-8", match.add_house("\xff"));

  const std::string carried = match.carry(game.tank, game.hit);
  match.replace(game.tank, "jeep", "test");
  game.obey();
  CHECK(game.amend(10) == 10 && game.amend(10, "weapon", carried) == 20);
}

void an_event_allocates_nothing() {
  Game game;
  const size_t before = allocations;
  const double amount = game.amend(10);
  game.match.emit(game.hit, "weapon", {game.tank, game.jeep, amount});
  game.obey();
  const size_t after = allocations;
  CHECK(after == before && game.healed == 70);
}

void units_change() {
  Game game;
  Match &match = game.match;
  const StatusId hidden = game.setup.status("hidden");
  CHECK(match.stat(game.tank, game.range, 6) == 7);
  match.add_xp(game.tank, 12, "test");
  game.obey();
  CHECK(match.get_unit(game.tank).xp == 12 && match.get_unit(game.tank).rank == 1);
  match.set_rank(game.tank, 2, "test");
  match.add_status(game.tank, hidden, 0, "test");
  game.obey();
  CHECK(match.get_unit(game.tank).xp == 20 && match.has_status(game.tank, hidden));
  match.remove_status(game.tank, hidden, "test");
  const HouseId green = match.add_house("green", "north", Value::table({"level", 3}));
  match.set_house(game.tank, green, "test");
  game.obey();
  CHECK(!match.has_status(game.tank, hidden));
  const Owned house = match.eval("return unit.house.faction, unit.house.props.level", game.tank);
  CHECK(house[0].text() == "north" && house[1].whole() == 3);
  match.despawn(game.tank);
  CHECK(!match.get_unit(game.tank).alive);
}

void casts_begin_and_break_off() {
  Game game;
  Match &match = game.match;
  CHECK(match.check_cast(game.tank, "probe.zap", game.jeep));
  game.cells = 6;
  CHECK(!match.check_cast(game.tank, "probe.zap", game.jeep));
  game.cells = 5;
  game.obstacle = "is behind a wall too long for a small string";
  REFUSED(REFUSED, game.obstacle.c_str(), match.cast(game.tank, "probe.zap", game.jeep, "test"));
  game.obstacle.clear();
  match.cast(game.tank, "probe.zap", game.jeep, "test");
  game.obey();
  CHECK(match.report("casting", {game.tank}).text() == "probe.zap");
  match.interrupt(game.tank, "test");
  game.obey();
  CHECK(match.report("casting", {game.tank}).is_nil());
  game.extra = [&] { return game.jeep; };
  match.autocast(game.tank, true, "test");
  game.obey();
  CHECK(match.report("casting", {game.tank}).text() == "probe.zap");
}

void a_save_brings_a_match_back() {
  Game game;
  Match &match = game.match;
  match.advance();
  game.obey();
  const std::string save = match.save();
  const uint64_t checksum = match.checksum();
  match.restart(2);
  CHECK(match.tick() == 0 && match.checksum() != checksum);
  REFUSED(SAVE, "", match.load(save.data(), save.size() / 2));
  match.load(save);
  game.obey();
  CHECK(match.tick() == 1 && match.checksum() == checksum);
}

void tools_see_into_a_match() {
  Game game;
  Match &match = game.match;
  CHECK(match.call("unit.hp", {game.jeep}).whole() == 70);
  match.trace(true);
  match.profile(true);
  const Owned hit =
      match.raise("damage_dealt",
                  Value::table({"attacker", game.tank, "victim", game.jeep, "amount", 3, "lost", 3, "killed", false}));
  CHECK(hit.get("amount").whole() == 6);
  game.obey();
  std::string kinds;
  for (Value notice : match.report("notices")) kinds += notice.get("kind").text() + " ";
  CHECK(kinds.find("event ") != std::string::npos);
  CHECK(match.report("timings").size() > 0);
  match.add_dropped("build", "mech", 2, "it is gone");
  CHECK(match.report("dropped")[0].get("holders").whole() == 2);
}

void wait_until(const std::function<bool()> &is_done) {
  for (int turn = 0; !is_done(); turn++) {
    CHECK(turn < 3000);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

void the_page_has_the_games_files_and_looks() {
  Setup setup = probe();
  setup.add_page_file("main.js", "hello()");
  Game game(std::move(setup));
  game.extra = [] { return Answer(); };
  const std::string ask = "page=" + game.match.attach(0) + R"sh(
    get() { curl --silent --noproxy '*' "$@"; }
    token=$(get $page | sed -n 's/.*brevet-token" content="\([^"]*\)".*/\1/p')
    get ${page}game/main.js | grep -q hello &&
      get -H "x-brevet-token: $token" -d '{"id":2}' ${page}api/unit | grep -q 'a fine jeep, with a long name')sh";
  std::future<int> status = std::async(std::launch::async, std::system, ask.c_str());
  while (status.wait_for(std::chrono::milliseconds(5)) != std::future_status::ready) game.match.poll();
  CHECK(status.get() == 0);
}

void edits_are_taken_up() {
  const auto write = [](const char *name, const std::string &text) { std::ofstream(scratch + "/" + name) << text; };
  const auto tune = [&](const std::string &times) {
    write("edit.lua", "tune('probe.double', { with = { times = " + times + " } })");
  };
  write("mod.toml", "name = 'edits'\nversion = '1.0.0'\napi = 1\ndependencies = { probe = '1' }");
  tune("3");
  const size_t slash = scratch.rfind('/');
  CHECK(scratch.substr(slash + 1) == "edits");
  Setup setup = probe();
  setup.add_folder(scratch.substr(0, slash));
  setup.add_pack("edits");
  Game game(std::move(setup));
  Match &match = game.match;
  const uint64_t fingerprint = match.fingerprint();
  CHECK(game.amend(1) == 3 && !match.is_edited());
  tune("4");
  wait_until([&] { return match.is_edited(); });
  CHECK(match.reload().size() > 0);
  game.obey();
  CHECK(game.amend(1) == 4 && match.fingerprint() != fingerprint);

  CHECK(match.attach(0).find("http://127.0.0.1:") == 0);
  game.throw_in("obey");
  tune("5");
  REFUSED(CALLBACK, "thrown in obey", wait_until([&] { return match.poll(), false; }));
  game.on_callback = nullptr;
  game.obey();
  CHECK(game.amend(1) == 5);
  REFUSED(USAGE, "", match.attach(-2));
  match.detach();
  game.throw_in("obey");
  tune("6");
  wait_until([&] { return match.is_edited(); });
  match.poll();
  CHECK(game.amend(1) == 5);
}

void an_answer_outlasts_the_callbacks_locals() {
  Game game;
  game.extra = [&]() -> Answer {
    const std::string text(100, 'x');
    const std::vector<Value> items = {text, game.jeep};
    game.match.charge(1);
    return Value::table({"items", Value::list(items)});
  };
  const Owned table = game.match.call("unit.extra", {game.tank});
  CHECK(table.get("items")[0].text() == std::string(100, 'x') && table.get("items")[1].unit() == game.jeep);
  game.extra = [] { return std::vector<std::string>{"a", std::string(50, 'b')}; };
  CHECK(game.match.call("unit.extra", {game.tank})[1].text() == std::string(50, 'b'));
}

void a_callback_may_throw() {
  Game game;
  for (const std::string name : {"base_stat", "allied"}) {
    game.throw_in(name);
    Value fields[] = {game.tank, game.jeep, 10};
    bool proceed = false;
    REFUSED(CALLBACK, ("thrown in " + name).c_str(), game.match.before(game.hit, "probe", fields, 3, {}, proceed));
    // The handler that did not ask has run.
    CHECK(proceed && fields[2].whole() == 20);
  }
  for (const std::string name : {"answer", "allied", "distance", "why_not_target", "why_not_aim"}) {
    game.throw_in(name);
    REFUSED(CALLBACK, ("thrown in " + name).c_str(), game.match.cast(game.tank, "probe.zap", game.jeep, "test"));
    CHECK(game.match.report("casting", {game.tank}).is_nil());
  }
  game.throw_in("answer");
  REFUSED(CALLBACK, "thrown in answer", game.match.call("unit.hp", {game.tank}));
  game.throw_in("use_data");
  REFUSED(CALLBACK, "thrown in use_data", Match(game.setup, game, 1));
  game.on_callback = [](const std::string &) { throw 7; };
  REFUSED(CALLBACK, "exception", game.match.emit(game.hit, "weapon", {game.tank, game.jeep, 5}));
  game.on_callback = nullptr;
  game.obey();
  CHECK(game.healed == 0 && game.amend(10, "probe") == 24);
}

void a_callback_may_only_read() {
  Game game;
  game.extra = [&] {
    REFUSED(REENTERED, "callback", game.match.advance());
    REFUSED(REENTERED, "callback", game.match.close());
    return game.match.stat(game.tank, game.range, 1);
  };
  CHECK(game.match.call("unit.extra", {game.tank}).whole() == 2 && game.match.tick() == 0);
}

// Using what has been moved from is the point here.
// NOLINTBEGIN(bugprone-use-after-move)
void what_is_moved_or_gone_is_refused() {
  Setup setup = probe();
  std::unique_ptr<Bare> host(new Bare);
  Match first(setup, *host, 1);
  { const Setup taken = std::move(setup); }
  REFUSED(HANDLE, "null", setup.add_pack("std"));
  REFUSED(HANDLE, "null", Match(setup, *host, 1));

  Match match = std::move(first);
  REFUSED(HANDLE, "null", first.tick());
  const UnitId tank = match.spawn("tank", match.add_house("red"), 0, "test");
  CHECK(match.call("unit.hp", {tank}).whole() == 1);
  host.reset();
  REFUSED(CALLBACK, "host has been destroyed", match.call("unit.hp", {tank}));

  Owned units = match.report("units"), kept = match.report("houses");
  brevet_match *stale = match.raw();
  match = Match();
  REFUSED(HANDLE, "freed", throw_if_failed(brevet_advance(stale)));
  kept = std::move(units);
  CHECK(units.is_nil() && kept[0].unit() == tank);

  Game game;
  game.match.close();
  game.match.close();
  REFUSED(HANDLE, "null", game.match.advance());
}
// NOLINTEND(bugprone-use-after-move)

} // namespace

int main(int argc, char **argv) {
  CHECK(argc == 2);
  scratch = argv[1];
  values_are_read_as_what_they_are();
  a_setup_takes_options();
  an_error_has_its_place();
  events_lead_to_commands();
  an_event_allocates_nothing();
  units_change();
  casts_begin_and_break_off();
  a_save_brings_a_match_back();
  tools_see_into_a_match();
  the_page_has_the_games_files_and_looks();
  edits_are_taken_up();
  an_answer_outlasts_the_callbacks_locals();
  a_callback_may_throw();
  a_callback_may_only_read();
  what_is_moved_or_gone_is_refused();
}
