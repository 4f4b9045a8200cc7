// The mission script, in the game's own Lua 5.4. Brevet's Lua is in the same program, and the two never meet.
#pragma once

#include "order.h"

#include <memory>
#include <string>
#include <vector>

class BattleClass;
struct lua_State;

class MissionClass {
public:
  explicit MissionClass(const std::string &path);

  // As the script has seen it.
  std::string Lua_Version() const;
  void Place_Units(BattleClass &battle) const;
  // Gives a house its army again, which heads for the middle of the field.
  void Reinforce(BattleClass &battle, int house) const;
  std::vector<Order> Orders(int house, int frame) const;

private:
  // The script's table stays at the bottom of its stack.
  std::unique_ptr<lua_State, void (*)(lua_State *)> Lua;
};
