#include "mission.h"

#include "battle.h"

#include <lua.hpp>

namespace {

void Check(lua_State *lua, int status) {
  if (status != LUA_OK) throw std::runtime_error(luaL_tolstring(lua, -1, nullptr));
}

void Need_Table(lua_State *lua) {
  if (!lua_istable(lua, -1)) throw std::runtime_error("the mission has given something else for a table");
}

// These read the table at the top of the stack.
int Number(lua_State *lua, const char *key) {
  lua_getfield(lua, -1, key);
  const int number = static_cast<int>(lua_tointeger(lua, -1));
  lua_pop(lua, 1);
  return number;
}

std::string Text(lua_State *lua, const char *key) {
  lua_getfield(lua, -1, key);
  std::string text = lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "";
  lua_pop(lua, 1);
  return text;
}

Coord Place(lua_State *lua) { return {Number(lua, "x") * CELL, Number(lua, "y") * CELL}; }

// Puts each table of a list on top in turn, and then drops the list.
template <class Job> void For_Each(lua_State *lua, Job job) {
  Need_Table(lua);
  for (int index = 1; lua_rawgeti(lua, -1, index) != LUA_TNIL; index++) {
    Need_Table(lua);
    job();
    lua_pop(lua, 1);
  }
  lua_settop(lua, 1);
}

} // namespace

MissionClass::MissionClass(const std::string &path) : Lua(luaL_newstate(), lua_close) {
  lua_State *lua = Lua.get();
  luaL_openlibs(lua);
  Check(lua, luaL_loadfile(lua, path.c_str()));
  Check(lua, lua_pcall(lua, 0, 1, 0));
  Need_Table(lua);
}

std::string MissionClass::Lua_Version() const { return Text(Lua.get(), "lua"); }

void MissionClass::Place_Units(BattleClass &battle) const {
  lua_State *lua = Lua.get();
  lua_getfield(lua, 1, "units");
  For_Each(lua, [&] { battle.Add_Unit(Text(lua, "type"), Number(lua, "house"), Place(lua)); });
}

void MissionClass::Reinforce(BattleClass &battle, int house) const {
  lua_State *lua = Lua.get();
  lua_getfield(lua, 1, "middle");
  Need_Table(lua);
  const Coord middle = Place(lua);
  lua_getfield(lua, 1, "units");
  For_Each(lua, [&] {
    if (Number(lua, "house") == house) battle.Add_Unit(Text(lua, "type"), house, Place(lua)).Destination = middle;
  });
}

std::vector<Order> MissionClass::Orders(int house, int frame) const {
  lua_State *lua = Lua.get();
  lua_getfield(lua, 1, "orders");
  lua_pushinteger(lua, house);
  lua_pushinteger(lua, frame);
  Check(lua, lua_pcall(lua, 2, 1, 0));
  std::vector<Order> orders;
  For_Each(lua, [&] { orders.push_back({Number(lua, "unit"), Number(lua, "enter"), Place(lua)}); });
  return orders;
}
