// The command line, and the game's two loops.
#include "file.h"
#include "lockstep.h"

#include <chrono>
#include <iostream>
#include <thread>

namespace {

const char *const USAGE =
    "usage: skirmish [--live] [--frames N] [--save FILE] [--load FILE] [--pack FOLDER] [--without BONUS]...";
// Where a battle ends that nobody wins.
const int LAST_FRAME = 120 * TICKS_PER_SECOND;

struct Arguments {
  ModOptions Mods;
  bool IsLive = false;
  // The frame to stop after, or 0.
  int Frames = 0;
  std::string Save, Load;
};

Arguments Parse(const std::vector<std::string> &words) {
  Arguments arguments;
  for (size_t index = 0; index < words.size(); index++) {
    const std::string &flag = words[index];
    if (flag == "--live") {
      arguments.IsLive = true;
      continue;
    }
    if (++index == words.size()) throw std::runtime_error(USAGE);
    const std::string &value = words[index];
    if (flag == "--save")
      arguments.Save = value;
    else if (flag == "--load")
      arguments.Load = value;
    else if (flag == "--pack")
      arguments.Mods.Pack = value;
    else if (flag == "--without")
      arguments.Mods.Without.push_back(value);
    else if (flag != "--frames" || !(std::istringstream(value) >> arguments.Frames) || arguments.Frames < 1)
      throw std::runtime_error(USAGE);
  }
  return arguments;
}

std::unique_ptr<BattleClass> Start(const Arguments &arguments, const MissionClass &mission) {
  if (!arguments.Load.empty()) return std::make_unique<BattleClass>(arguments.Mods, Read_File(arguments.Load));
  auto battle = std::make_unique<BattleClass>(arguments.Mods);
  mission.Place_Units(*battle);
  return battle;
}

bool Is_Over(const BattleClass &battle) {
  return !battle.Is_Armed(0) || !battle.Is_Armed(1) || battle.Frame >= LAST_FRAME;
}

bool Is_Stopped(const BattleClass &battle, const Arguments &arguments) {
  return arguments.Frames && battle.Frame >= arguments.Frames;
}

void Show(BattleClass &battle) {
  std::cout << "Frame " << battle.Frame << ", checksum " << std::hex << battle.Checksum() << std::dec << "\n";
  for (const auto &unit : battle.Units) {
    if (!unit->IsActive) continue;
    std::cout << "  " << HOUSE_NAMES[unit->House] << " " << unit->Type << ": " << unit->Strength << " hp, rank "
              << battle.Mods.Rank(*unit) << (battle.Mods.Is_Hidden(*unit) ? ", hidden" : "")
              << (unit->Transport ? ", aboard" : "") << "\n";
  }
  std::cout.flush();
}

void Play_In_Lockstep(BattleClass &red, const Arguments &arguments, const MissionClass &mission) {
  const auto blue = Start(arguments, mission);
  Shake_Hands(red, *blue);
  while (!Is_Over(red) && !Is_Stopped(red, arguments)) {
    Play_Frame(red, *blue, mission);
    std::cerr << red.Mods.Take_Notices();
    blue->Mods.Take_Notices();
  }
  if (red.Checksum() != blue->Checksum()) throw std::runtime_error("out of sync at the end");
  std::cout << "Both peers agree.\n";
}

// A beaten house gets a fresh army, so that there is always a fight to try an edit on.
void Play_Live(BattleClass &battle, const Arguments &arguments, const MissionClass &mission) {
  std::cout << "Inspect at " << battle.Mods.Attach() << "\nEdit " << arguments.Mods.Pack << ", or stop with Ctrl+C."
            << std::endl;
  while (!Is_Stopped(battle, arguments)) {
    const auto next = std::chrono::steady_clock::now() + std::chrono::microseconds(1000000 / TICKS_PER_SECOND);
    for (int house = 0; house < HOUSE_COUNT; house++) {
      if (!battle.Is_Armed(house)) mission.Reinforce(battle, house);
    }
    Play_Frame_Alone(battle, mission);
    battle.Mods.Poll();
    std::cerr << battle.Mods.Take_Notices();
    if (battle.Frame % (5 * TICKS_PER_SECOND) == 0) Show(battle);
    std::this_thread::sleep_until(next);
  }
}

} // namespace

int main(int argc, char **argv) {
  try {
    const Arguments arguments = Parse({argv + 1, argv + argc});
    const MissionClass mission("mission.lua");
    std::cout << "The mission runs in " << mission.Lua_Version() << ".\n";
    const auto battle = Start(arguments, mission);
    (arguments.IsLive ? Play_Live : Play_In_Lockstep)(*battle, arguments, mission);
    Show(*battle);
    if (!arguments.Save.empty()) Write_File(arguments.Save, battle->Save());
    return 0;
  } catch (const std::exception &error) {
    std::cerr << "error: " << error.what() << "\n";
    return 1;
  }
}
