// Runs the test that the first argument names. The second is a folder that it may fill.
// Each expected figure is worked out from the pack's data and the rules of the script.
#include "file.h"
#include "lockstep.h"

#include <chrono>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <iostream>
#include <thread>

#define CHECK(condition) Check(condition, #condition, __LINE__)

namespace {

const int RED = 0, BLUE = 1;
using Numbers = std::vector<int>;

std::string Scratch;

void Check(bool holds, const char *condition, int line) {
  if (!holds) throw std::logic_error("line " + std::to_string(line) + ": " + condition);
}

std::string Failure(const std::function<void()> &job) {
  try {
    job();
  } catch (const std::runtime_error &error) {
    return error.what();
  }
  return "";
}

ModOptions Without(std::vector<std::string> names) {
  ModOptions options;
  options.Without = std::move(names);
  return options;
}

ModOptions Copy_Of_Pack() {
  ModOptions options;
  options.Pack = Scratch + "/pack";
  std::filesystem::copy("pack", options.Pack, std::filesystem::copy_options::recursive);
  return options;
}

void Replace(const std::string &path, const std::string &old_text, const std::string &new_text) {
  std::string text = Read_File(path);
  Write_File(path, text.replace(text.find(old_text), old_text.size(), new_text));
}

TechnoClass &Add(BattleClass &battle, const char *type, int house, int x, int y = 0) {
  return battle.Add_Unit(type, house, {x * CELL, y * CELL});
}

void Play_Until(BattleClass &battle, int frame) {
  while (battle.Frame < frame) battle.AI();
  const std::string notices = battle.Mods.Take_Notices();
  if (!notices.empty()) throw std::logic_error(notices);
}

void Poll_Until(BattleClass &battle, const std::function<bool()> &is_done) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  while (!is_done()) {
    CHECK(std::chrono::steady_clock::now() < deadline);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    battle.Mods.Poll();
  }
}

// The frames in which a unit loses strength.
Numbers Hits(BattleClass &battle, const TechnoClass &unit, int until) {
  Numbers frames;
  while (battle.Frame < until) {
    const int before = unit.Strength;
    Play_Until(battle, battle.Frame + 1);
    if (unit.Strength < before) frames.push_back(battle.Frame);
  }
  return frames;
}

struct Peers {
  explicit Peers(const ModOptions &blue_options = {}) : Red({}), Blue(blue_options) {
    Mission.Place_Units(Red);
    Mission.Place_Units(Blue);
  }
  void Play_Until(int frame) {
    while (Red.Frame < frame) Play_Frame(Red, Blue, Mission);
  }
  MissionClass Mission{"mission.lua"};
  BattleClass Red, Blue;
};

void Quad_Shooter() {
  const auto hits = [](const ModOptions &options) {
    BattleClass battle(options);
    Add(battle, "heavy_tank", RED, 0);
    return Hits(battle, Add(battle, "truck", BLUE, 3), 60);
  };
  // The first shell leaves in frame 1 and flies for 3. Shots are 2 apart, and pairs 3 more.
  CHECK(hits({}) == Numbers({4, 6, 11, 13}));
  CHECK(hits(Without({"std.quad_shooter"})) == Numbers({4, 6}));
}

void Chain_Lightning() {
  const auto strengths = [](const ModOptions &options) {
    BattleClass battle(options);
    Add(battle, "coil_tank", RED, 0);
    for (int x : {5, 8, 11}) Add(battle, "truck", BLUE, x);
    Add(battle, "truck", RED, 6);
    Play_Until(battle, 50);
    return Numbers{battle.Unit(2).Strength, battle.Unit(3).Strength, battle.Unit(4).Strength, battle.Unit(5).Strength};
  };
  // A bolt of 50 reaches 6 cells, and jumps up to 4: once, and never to a friend.
  CHECK(strengths({}) == Numbers({350, 350, 400, 400}));
  CHECK(strengths(Without({"std.chain_lightning"})) == Numbers({350, 400, 400, 400}));
}

void Stealth() {
  BattleClass battle({});
  const TechnoClass &prowler = Add(battle, "prowler", RED, 0);
  // It fades by one of 38 levels a frame.
  Play_Until(battle, 37);
  CHECK(!battle.Mods.Is_Hidden(prowler));
  Play_Until(battle, 38);
  CHECK(battle.Mods.Is_Hidden(prowler));
  // The tank reaches 5 cells, and the prowler only 4.
  Add(battle, "heavy_tank", BLUE, 5);
  CHECK(Hits(battle, prowler, 100).empty());

  BattleClass ambush({});
  const TechnoClass &attacker = Add(ambush, "prowler", RED, 0);
  Play_Until(ambush, 100);
  // It tries to fire in frame 101, takes 38 to come into view, and the rocket flies for 4.
  CHECK(Hits(ambush, Add(ambush, "truck", BLUE, 2), 150) == Numbers({143}));
  CHECK(!ambush.Mods.Is_Hidden(attacker));

  BattleClass plain(Without({"std.stealth"}));
  const TechnoClass &seen = Add(plain, "prowler", RED, 0);
  Play_Until(plain, 38);
  Add(plain, "heavy_tank", BLUE, 5);
  Play_Until(plain, 90);
  CHECK(seen.Strength == 150 - 4 * 20);
}

void On_Board_Medic() {
  const auto strengths = [](const ModOptions &options) {
    BattleClass battle(options);
    const TechnoClass &carrier = Add(battle, "carrier", RED, 0);
    TechnoClass &rider = Add(battle, "rifleman", RED, 1), &walker = Add(battle, "rifleman", RED, 1);
    rider.Strength = walker.Strength = 10;
    battle.Execute(RED, {rider.ID, carrier.ID, {}});
    Play_Until(battle, 1 + 5 * 16);
    return Numbers{rider.Strength, walker.Strength};
  };
  // It boards in frame 1, and then gets a point in each 16.
  CHECK(strengths({}) == Numbers({15, 10}));
  CHECK(strengths(Without({"std.on_board_medic"})) == Numbers({10, 10}));
}

void Veterancy() {
  BattleClass battle({});
  const TechnoClass &rifleman = Add(battle, "rifleman", RED, 0), &truck = Add(battle, "truck", BLUE, 2);
  // A truck's point is worth 1 XP, and the first rank takes 50: the seventh hit of 8, in frame 2 + 6 * 20.
  Play_Until(battle, 121);
  CHECK(battle.Mods.Rank(rifleman) == 0);
  Play_Until(battle, 122);
  CHECK(battle.Mods.Rank(rifleman) == 1);
  // The wait that has begun is 20. At 105 percent the next is 19.
  CHECK(Hits(battle, truck, 170) == Numbers({142, 161}));
}

void Wreck() {
  BattleClass battle({});
  TechnoClass &carrier = Add(battle, "carrier", RED, 0), &rider = Add(battle, "rifleman", RED, 1);
  battle.Execute(RED, {rider.ID, carrier.ID, {}});
  Play_Until(battle, 1);
  CHECK(!rider.Is_On_Map());
  carrier.Take_Damage(300, 0, Origin("weapon"));
  CHECK(!carrier.IsActive && rider.Is_On_Map() && rider.Strength == 25);
}

void Shot_Keeps_Its_Bonuses() {
  const ModOptions options = Copy_Of_Pack();
  Write_File(options.Pack + "/heavy.lua", R"(
    bonus("heavy", {
      summary = "Triples the damage of its weapon",
      before = { damage_dealt = function(_, hit) if hit.cause == "weapon" then hit.amount *= 3 end end },
    })
    grant("heavy", { to = "rifleman" }))");
  BattleClass battle(options);
  TechnoClass &rifleman = Add(battle, "rifleman", RED, 0);
  Add(battle, "truck", BLUE, 2);
  Play_Until(battle, 1);
  rifleman.Take_Damage(50, 0, Origin("weapon"));
  battle.Mods.obey();
  CHECK(!rifleman.IsActive && battle.Bullets.size() == 1);
  BattleClass resumed(options, battle.Save());
  Play_Until(resumed, 2);
  CHECK(resumed.Unit(2).Strength == 400 - 3 * 8);
}

void Own_Lua() {
  Peers peers;
  CHECK(peers.Mission.Lua_Version() == "Lua 5.4");
  CHECK(peers.Red.Units.size() == 10);
  // Only red's peer asks for red's orders, yet they move blue's copy of the tank.
  peers.Play_Until(1);
  CHECK(peers.Blue.Unit(1).Destination.X == 14 * CELL);
}

void Peers_Agree() {
  Peers peers;
  Shake_Hands(peers.Red, peers.Blue);
  // Both armies make for one cell, so only one can be left after a minute.
  peers.Play_Until(900);
  CHECK(!peers.Red.Is_Armed(RED) || !peers.Red.Is_Armed(BLUE));
  CHECK(peers.Red.Save() == peers.Blue.Save());
  CHECK(peers.Red.Mods.Take_Notices().empty());
}

void Desync() {
  Peers engine;
  engine.Play_Until(20);
  engine.Blue.Unit(1).Strength--;
  CHECK(Failure([&] { engine.Play_Until(30); }) == "out of sync after frame 20");

  // This leaves the engine's own state alone, but the wound makes a cloak shimmer.
  Peers scripts;
  scripts.Play_Until(40);
  scripts.Blue.Mods.Damaged(scripts.Blue.Unit(8), 1, 1, 0, Origin("weapon"));
  scripts.Blue.Mods.obey();
  CHECK(Failure([&] { scripts.Play_Until(50); }) == "out of sync after frame 40");
}

void Different_Mods() {
  Peers peers(Without({"std.stealth"}));
  CHECK(Failure([&] { Shake_Hands(peers.Red, peers.Blue); }) == "the peers have different mods");
}

void Resume() {
  const MissionClass mission("mission.lua");
  BattleClass unbroken({});
  auto resumed = std::make_unique<BattleClass>(ModOptions());
  mission.Place_Units(unbroken);
  mission.Place_Units(*resumed);
  size_t bullets_saved = 0;
  while (unbroken.Frame < 900) {
    Play_Frame(unbroken, *resumed, mission);
    if (unbroken.Frame % 37 != 0) continue;
    bullets_saved += resumed->Bullets.size();
    Write_File(Scratch + "/save", resumed->Save());
    resumed = std::make_unique<BattleClass>(ModOptions(), Read_File(Scratch + "/save"));
  }
  CHECK(bullets_saved > 0);
  CHECK(resumed->Save() == unbroken.Save());
}

void Damaged_Save() {
  std::string save = Peers().Red.Save();
  CHECK(Failure([&] { BattleClass cut({}, save.substr(0, save.size() - 1)); }) == "the save is cut short");
  save[save.size() / 2] ^= 1;
  CHECK(Failure([&] { BattleClass changed({}, save); }) == "the save is damaged");
}

void Live_Edit() {
  const ModOptions options = Copy_Of_Pack();
  BattleClass battle(options);
  const TechnoClass &tank = Add(battle, "heavy_tank", RED, 0), &truck = Add(battle, "truck", BLUE, 3);
  CHECK(battle.Mods.Attach(0).find("http://127.0.0.1:") == 0);
  Play_Until(battle, 50);
  CHECK(truck.Strength == 400 - 4 * 20);
  Replace(options.Pack + "/bonuses.lua", R"("heavy_tank")", R"("heavy_tank", with = { shots = 6 })");
  Poll_Until(battle, [&] { return battle.Mods.Stat(tank, STAT_BURST) == 6; });
  Replace(options.Pack + "/data/weapons.toml", "damage = 20", "damage = 30");
  Poll_Until(battle, [&] { return battle.Rules.Weapons["cannon"].Damage == 30; });
  // The second burst starts in frame 70, and a third not before 146.
  Play_Until(battle, 120);
  CHECK(truck.Strength == 400 - 4 * 20 - 6 * 30);
}

void Broken_Edit() {
  // The inspector tells of a refusal on standard error.
  const std::string log = Scratch + "/log";
  CHECK(std::freopen(log.c_str(), "w", stderr) != nullptr);
  const auto is_told = [&](const char *text) {
    return std::filesystem::file_size(log) > 0 && Read_File(log).find(text) != std::string::npos;
  };
  const ModOptions options = Copy_Of_Pack();
  BattleClass battle(options);
  Add(battle, "heavy_tank", RED, 0);
  const TechnoClass &truck = Add(battle, "truck", BLUE, 3);
  battle.Mods.Attach(0);
  const uint64_t fingerprint = battle.Mods.Fingerprint();

  Replace(options.Pack + "/bonuses.lua", "quad_shooter", "quad_shoter");
  Poll_Until(battle, [&] { return is_told("bonuses.lua:1"); });
  // This one the engine refuses.
  Replace(options.Pack + "/data/weapons.toml", "damage = 20, wait = 60", "damage = 30");
  Replace(options.Pack + "/bonuses.lua", "quad_shoter", "quad_shooter");
  Poll_Until(battle, [&] { return is_told("`cannon` needs a number for `wait`"); });

  CHECK(battle.Mods.Fingerprint() == fingerprint);
  Play_Until(battle, 50);
  CHECK(truck.Strength == 400 - 4 * 20);
}

} // namespace

int main(int argc, char **argv) {
  const std::map<std::string, void (*)()> tests = {
      {"quad_shooter", Quad_Shooter},
      {"chain_lightning", Chain_Lightning},
      {"stealth", Stealth},
      {"on_board_medic", On_Board_Medic},
      {"veterancy", Veterancy},
      {"wreck", Wreck},
      {"shot_keeps_its_bonuses", Shot_Keeps_Its_Bonuses},
      {"own_lua", Own_Lua},
      {"peers_agree", Peers_Agree},
      {"desync", Desync},
      {"different_mods", Different_Mods},
      {"resume", Resume},
      {"damaged_save", Damaged_Save},
      {"live_edit", Live_Edit},
      {"broken_edit", Broken_Edit},
  };
  try {
    CHECK(argc == 3);
    Scratch = argv[2];
    std::filesystem::remove_all(Scratch + "/pack");
    std::filesystem::create_directories(Scratch);
    tests.at(argv[1])();
    return 0;
  } catch (const std::exception &error) {
    std::cout << "failed: " << error.what() << "\n";
    return 1;
  }
}
