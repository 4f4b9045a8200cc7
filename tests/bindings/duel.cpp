// The twin of duel.rs, on brevet.hpp. Build and run it in this folder, with LIB as the library's folder:
//
//     g++ -std=c++11 -O2 -I../../runtime/c/include duel.cpp -L$LIB -Wl,-rpath,$LIB -lbrevet -o $LIB/duel
#include <brevet.hpp>

#include <algorithm>
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <fstream>
#include <sstream>

using namespace brevet;

namespace {

const int64_t MAX_HP = 200;
const uint64_t SEED = 7, SAVE_AT = 150, END_AT = 300;

std::string read_file(const std::string &path) {
  std::ifstream file(path, std::ios::binary);
  std::ostringstream bytes;
  if (!(bytes << file.rdbuf())) throw std::runtime_error("cannot read " + path);
  return bytes.str();
}

void write_file(const std::string &path, const std::string &bytes) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << bytes).flush()) throw std::runtime_error("cannot write " + path);
}

class Duel : Host {
public:
  Match match;
  int64_t healed = 0;

  explicit Duel(const char *pack) {
    setup.add_pack(pack);
    match = Match(setup, *this, SEED);
  }

  void line_up(size_t tanks) {
    const HouseId houses[] = {match.add_house("red"), match.add_house("blue")};
    for (size_t tank = 0; tank < tanks; tank++) spawn("tank", houses[tank % 2], "scenario");
    obey();
  }

  void play_until(uint64_t last) {
    while (match.tick() < last) {
      match.advance();
      obey();
      const std::vector<UnitId> units = living();
      const uint64_t tick = match.tick();
      const UnitId attacker = units[tick % units.size()], victim = units[(tick * 7 + 3) % units.size()];
      if (attacker != victim) {
        hit(attacker, victim, static_cast<int64_t>(match.stat(attacker, firepower, 100) / 10), "weapon");
        obey();
      }
    }
    for (Value notice : match.report("notices")) throw std::runtime_error(notice.get("text").text());
  }

  std::string save() {
    std::string line;
    for (int64_t left : hit_points) line += (line.empty() ? "" : " ") + std::to_string(left);
    return line + "\n" + match.save();
  }

  void load(const std::string &saved) {
    const size_t end = saved.find('\n');
    if (end == std::string::npos) throw std::runtime_error("no save");
    std::istringstream line(saved.substr(0, end));
    hit_points.assign(std::istream_iterator<int64_t>(line), std::istream_iterator<int64_t>());
    if (!line.eof()) throw std::runtime_error("no save");
    match.load(saved.substr(end + 1));
    obey();
  }

  // The fastest of its rounds, in the workload of `benches/event`.
  double time() {
    const uint32_t UNITS = 1000, EVENTS = 20000, ROUNDS = 15;
    line_up(UNITS);
    const Cause cause("weapon");
    uint32_t seed = 1;
    const auto below = [&seed](uint32_t bound) {
      seed = seed * 1664525U + 1013904223U;
      return (seed >> 8) % bound;
    };
    std::vector<double> times;
    for (uint32_t round = 0; round < ROUNDS; round++) {
      match.advance();
      const auto started = std::chrono::steady_clock::now();
      for (uint32_t event = 0; event < EVENTS; event++) {
        const UnitId attacker = UnitId(1 + below(UNITS));
        const UnitId victim = UnitId(1 + below(UNITS));
        hp(victim) = 1 + below(MAX_HP);
        const uint32_t lost = 1 + below(50);
        match.emit(damage_dealt, cause, {attacker, victim, lost, lost});
        obey();
      }
      const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - started;
      times.push_back(taken.count() / EVENTS);
    }
    std::sort(times.begin(), times.end());
    return times[0];
  }

private:
  Setup setup{read_file("duel/game.toml")};
  const EventId damage_dealt = setup.event("damage_dealt");
  const QueryId hp_query = setup.query("unit.hp"), max_hp = setup.query("unit.max_hp");
  const QueryId nearby = setup.query("unit.nearby");
  const StatId firepower = setup.stat("firepower"), vulnerability = setup.stat("vulnerability");
  const CommandId heal = setup.command("unit.heal"), damage = setup.command("world.damage");
  // By id, from 1. The dead have 0.
  std::vector<int64_t> hit_points;

  int64_t &hp(UnitId unit) { return hit_points.at(static_cast<size_t>(unit) - 1); }

  std::vector<UnitId> living() const {
    std::vector<UnitId> units;
    for (size_t index = 0; index < hit_points.size(); index++) {
      if (hit_points[index] > 0) units.push_back(UnitId(index + 1));
    }
    return units;
  }

  Answer answer(QueryId query, Value args) override {
    const UnitId unit = args[0].unit();
    if (query == hp_query) return hp(unit);
    if (query == max_hp) return MAX_HP;
    if (query == nearby) return living();
    return match.stat(unit, vulnerability, 100);
  }

  void spawn(Text type_id, HouseId house, const Cause &cause) {
    match.spawn(type_id, house, 0, cause);
    hit_points.push_back(MAX_HP);
  }

  void hit(UnitId attacker, UnitId victim, int64_t amount, const Cause &cause) {
    Value fields[] = {attacker, victim, amount, nullptr};
    if (!match.before(damage_dealt, cause, fields)) return;
    const int64_t lost = std::min(std::max<int64_t>(fields[2].whole(), 0), hp(victim));
    hp(victim) -= lost;
    if (hp(victim) == 0) match.despawn(victim);
    fields[3] = lost;
    match.emit(damage_dealt, cause, fields);
  }

  void obey() override {
    for (Command command; match.next_command(command);) {
      if (command.id() == heal) {
        int64_t &left = hp(command.arg(0).unit());
        const int64_t amount = command.arg(1).whole();
        left = std::min(MAX_HP, left + amount);
        healed += amount;
      } else if (command.id() == damage) {
        hit(command.arg(3).unit(), command.arg(0).unit(), command.arg(1).whole(), command.cause);
      } else {
        spawn(command.arg(0).text(), command.arg(1).house(), command.cause);
      }
    }
  }
};

void run(const std::vector<std::string> &args) {
  if (args.size() == 1 && args[0] == "time") {
    Duel duel("leech");
    const double nanoseconds = duel.time();
    std::printf("%.0f %" PRId64 "\n", nanoseconds, duel.healed);
    return;
  }
  Duel duel("duel");
  if (args.size() == 2 && args[0] == "play") {
    duel.line_up(12);
    duel.play_until(SAVE_AT);
    write_file(args[1], duel.save());
  } else if (args.size() == 2 && args[0] == "resume") {
    duel.load(read_file(args[1]));
  } else {
    throw std::runtime_error("usage: duel play FILE | resume FILE | time");
  }
  duel.play_until(END_AT);
  std::printf("%016" PRIx64 "\n", duel.match.checksum());
}

} // namespace

int main(int argc, char **argv) {
  try {
    run({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
  }
}
