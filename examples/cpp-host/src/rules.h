// The figures of unit types and weapons. Ranges are in leptons, and speeds in leptons a second.
#pragma once

#include <map>
#include <string>

struct WeaponType {
  int Damage, Wait, Burst, Range, Speed;
};

struct TechnoType {
  int Strength, Speed, Seats;
  bool IsInfantry;
  // Empty if it is unarmed.
  std::string Weapon;
};

struct RulesClass {
  std::map<std::string, WeaponType> Weapons;
  std::map<std::string, TechnoType> Types;
};

// The figures that mods can change. The first three are percentages.
enum StatType { STAT_FIREPOWER, STAT_FIRE_RATE, STAT_VULNERABILITY, STAT_BURST, STAT_RANGE, STAT_SPEED };
