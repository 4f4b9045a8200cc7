// With glue.cpp, all that touches Brevet. The engine calls these hooks, and knows no bonus.
#pragma once

#include "rules.h"

#include <brevet.hpp>

class BattleClass;
class TechnoClass;
struct Shot;

// Why something happens, and the bonuses that its shot left with. The engine only keeps it and hands it back.
struct Origin {
  Origin(const brevet::Cause &cause = {}) : Cause(cause) {}
  Origin Then(const char *name) const { return Cause.then(name); }
  brevet::Cause Cause;
  std::string Carried;
};

struct ModOptions {
  std::string Pack = "pack";
  std::vector<std::string> Without;
  uint64_t Seed = 1;
};

class ModsClass : brevet::Host {
public:
  ModsClass(BattleClass &battle, const ModOptions &options);

  void Add_House(const char *name) { Match.add_house(name); }
  void Spawn(const TechnoClass &unit);
  void Advance() { Match.advance(); }
  void obey() override;
  int Stat(const TechnoClass &unit, StatType which) const;
  bool Is_Hidden(const TechnoClass &unit) const;
  int Rank(const TechnoClass &unit) const;
  bool Before_Fire(Shot &shot);
  Origin Fired(const Shot &shot);
  bool Before_Damage(const TechnoClass &victim, int &damage, int attacker, const Origin &origin);
  void Damaged(const TechnoClass &victim, int damage, int lost, int attacker, const Origin &origin);
  void Entered_Cell(const TechnoClass &unit);

  uint64_t Fingerprint() { return Match.fingerprint(); }
  uint64_t Checksum() { return Match.checksum(); }
  std::string Save() { return Match.save(); }
  void Load(const std::string &save) { Match.load(save); }
  std::string Attach(int port = BREVET_USUAL_PORT) { return Match.attach(port); }
  void Poll() { Match.poll(); }
  std::string Take_Notices();

private:
  brevet::Answer answer(brevet::QueryId query, brevet::Value args) override;
  brevet::Value base_stat(brevet::UnitId unit, brevet::StatId stat, const char *weapon) override;
  void use_data(brevet::Value data) override;
  TechnoClass &Unit(brevet::Value unit) const;

  BattleClass &Battle;
  brevet::Setup Setup;
  brevet::Match Match;
  const brevet::EventId WeaponFired = Setup.event("weapon_fired"), DamageDealt = Setup.event("damage_dealt"),
                        UnitDestroyed = Setup.event("unit_destroyed"), CellEntered = Setup.event("cell_entered");
  const brevet::QueryId Hp = Setup.query("unit.hp"), MaxHp = Setup.query("unit.max_hp"), X = Setup.query("unit.x"),
                        Y = Setup.query("unit.y"), Airborne = Setup.query("unit.airborne"),
                        InRange = Setup.query("unit.in_range"), ReadyIn = Setup.query("unit.ready_in"),
                        Transport = Setup.query("unit.transport"), DistanceTo = Setup.query("unit.distance_to"),
                        Nearby = Setup.query("unit.nearby");
  const brevet::CommandId Heal = Setup.command("unit.heal");
  const brevet::StatusId Hidden = Setup.status("hidden"), Revealed = Setup.status("revealed");
  // By `StatType`.
  const brevet::StatId Stats[6] = {Setup.stat("firepower"), Setup.stat("fire_rate"), Setup.stat("vulnerability"),
                                   Setup.stat("burst"),     Setup.stat("range"),     Setup.stat("speed")};
};
