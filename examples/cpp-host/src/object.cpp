#include "object.h"

#include "battle.h"

#include <algorithm>

// Frames between the shots of a burst.
const int BURST_GAP = 2;

const TechnoType &TechnoClass::Class() const { return Battle.Rules.Types.at(Type); }

int TechnoClass::Base_Stat(StatType which, const std::string &weapon) const {
  const auto found = Battle.Rules.Weapons.find(weapon);
  const bool is_armed = found != Battle.Rules.Weapons.end();
  switch (which) {
  case STAT_BURST: return is_armed ? found->second.Burst : 1;
  case STAT_RANGE: return is_armed ? found->second.Range : 0;
  case STAT_SPEED: return Class().Speed;
  default: return 100;
  }
}

void TechnoClass::AI() {
  if (Arm > 0) Arm--;
  if (Transport) {
    Position = Battle.Unit(Transport).Position;
    return;
  }
  Target = Boarding || Class().Weapon.empty() ? 0 : Nearest_Enemy_In_Range();
  if (!Target) {
    Fired = 0;
    Move();
  } else if (Arm == 0) {
    Attack();
  }
}

int TechnoClass::Nearest_Enemy_In_Range() const {
  int nearest = 0, least = Battle.Mods.Stat(*this, STAT_RANGE) + 1;
  for (const auto &other : Battle.Units) {
    const int distance = Distance(Position, other->Position);
    if (other->House != House && other->Is_On_Map() && distance < least && !Battle.Mods.Is_Hidden(*other)) {
      nearest = other->ID;
      least = distance;
    }
  }
  return nearest;
}

void TechnoClass::Attack() {
  const bool is_last = Fired + 1 >= Battle.Mods.Stat(*this, STAT_BURST);
  const int rate = std::max(1, Battle.Mods.Stat(*this, STAT_FIRE_RATE));
  const int delay = is_last ? Battle.Rules.Weapons.at(Class().Weapon).Wait * 100 / rate : BURST_GAP;
  Shot shot = {ID, Target, Fired + 1, is_last, Class().Weapon, delay, false, Position, Origin("weapon")};
  Fire(shot);
}

void TechnoClass::Fire(Shot &shot) {
  if (!Battle.Has_Room_For_Bullet() || !Battle.Mods.Before_Fire(shot)) return;
  if (!shot.IsExtra) {
    Arm = shot.Delay;
    Fired = shot.IsLast ? 0 : shot.Number;
  }
  const WeaponType &weapon = Battle.Rules.Weapons.at(shot.Weapon);
  BulletClass &bullet = Battle.Add_Bullet();
  bullet.Position = shot.From;
  bullet.Firer = ID;
  bullet.Target = shot.Target;
  bullet.Damage = weapon.Damage * Battle.Mods.Stat(*this, STAT_FIREPOWER) / 100;
  bullet.Speed = std::max(1, weapon.Speed / TICKS_PER_SECOND);
  bullet.Why = Battle.Mods.Fired(shot);
}

void TechnoClass::Move() {
  if (Boarding) Destination = Battle.Unit(Boarding).Position;
  const Coord from = Position;
  Position = Step_Toward(from, Destination, Battle.Mods.Stat(*this, STAT_SPEED) / TICKS_PER_SECOND);
  if (!Same_Cell(from, Position)) Battle.Mods.Entered_Cell(*this);
  if (Boarding && Distance(Position, Destination) <= CELL) {
    if (Battle.Unit(Boarding).Has_Room()) Transport = Boarding;
    Boarding = 0;
  }
}

void TechnoClass::Assign(const Order &order) {
  if (!order.Enter) {
    Destination = order.Where;
    Boarding = 0;
  } else if (Class().IsInfantry && order.Enter != ID && Battle.Unit(order.Enter).House == House) {
    Boarding = order.Enter;
  }
}

void TechnoClass::Heal(int points) {
  if (IsActive) Strength = std::min(Strength + points, Class().Strength);
}

void TechnoClass::Take_Damage(int damage, int attacker, const Origin &origin) {
  if (!IsActive || !Battle.Mods.Before_Damage(*this, damage, attacker, origin)) return;
  const int lost = std::min(Strength, damage * Battle.Mods.Stat(*this, STAT_VULNERABILITY) / 100);
  Strength -= lost;
  IsActive = Strength > 0;
  Battle.Mods.Damaged(*this, damage, lost, attacker, origin);
}

void TechnoClass::Serialize(Archive &archive) {
  ObjectClass::Serialize(archive);
  archive &House &Strength &Arm &Fired &Target &Transport &Boarding &Destination.X &Destination.Y;
}

bool TransportClass::Has_Room() const {
  int seats = Class().Seats;
  for (const auto &unit : Battle.Units) seats -= unit->IsActive && unit->Transport == ID;
  return IsActive && seats > 0;
}

// Its passengers are thrown out of the wreck, at the cost of half their strength.
void TransportClass::Take_Damage(int damage, int attacker, const Origin &origin) {
  TechnoClass::Take_Damage(damage, attacker, origin);
  if (IsActive) return;
  for (const auto &unit : Battle.Units) {
    if (unit->Transport != ID) continue;
    unit->Transport = 0;
    unit->Take_Damage(unit->Class().Strength / 2, attacker, origin.Then("transport"));
  }
}

void BulletClass::AI() {
  TechnoClass &target = Battle.Unit(Target);
  Position = Step_Toward(Position, target.Position, Speed);
  if (Distance(Position, target.Position) > 0) return;
  IsActive = 0;
  if (target.Is_On_Map()) target.Take_Damage(Damage, Firer, Why);
}

void BulletClass::Serialize(Archive &archive) {
  ObjectClass::Serialize(archive);
  archive &Firer &Target &Damage &Speed &Why.Carried;
  archive.Raw(&Why.Cause, sizeof Why.Cause);
}
