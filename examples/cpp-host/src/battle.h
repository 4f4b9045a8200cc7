// One peer's whole copy of a battle.
#pragma once

#include "object.h"

const int HOUSE_COUNT = 2;
const char *const HOUSE_NAMES[HOUSE_COUNT] = {"red", "blue"};

class BattleClass {
public:
  explicit BattleClass(const ModOptions &options);
  // Goes on from what `Save` gave.
  BattleClass(const ModOptions &options, const std::string &save);

  TechnoClass &Add_Unit(const std::string &type, int house, Coord position);
  TechnoClass &Unit(int id) const;
  bool Has_Room_For_Bullet() const;
  BulletClass &Add_Bullet();
  // Throws, and changes nothing, if the battle cannot go on under them.
  void Use_Rules(const RulesClass &rules);

  void Execute(int house, const Order &order);
  // Plays one frame.
  void AI();
  bool Is_Armed(int house) const;

  uint64_t Checksum();
  std::string Save();

  int Frame = 0;
  RulesClass Rules;
  // By id, from 1. The dead stay.
  std::vector<std::unique_ptr<TechnoClass>> Units;
  std::vector<std::unique_ptr<BulletClass>> Bullets;
  // Last, since making it fills in the rules.
  ModsClass Mods;

private:
  TechnoClass &Create(const std::string &type, bool is_transport);
  void Serialize(Archive &archive);
};
