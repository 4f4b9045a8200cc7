// Everything on the field: units, transports and shots in flight.
#pragma once

#include "archive.h"
#include "glue.h"
#include "order.h"

class ObjectClass {
public:
  explicit ObjectClass(BattleClass &battle) : Battle(battle) {}
  virtual ~ObjectClass() = default;

  // Acts for one frame.
  virtual void AI() = 0;
  // `attacker` is a unit's id, or 0.
  virtual void Take_Damage(int /*damage*/, int /*attacker*/, const Origin & /*origin*/) {}
  virtual void Serialize(Archive &archive) { archive &Position.X &Position.Y &IsActive; }

  Coord Position = {};
  int IsActive = 1;

protected:
  BattleClass &Battle;
};

// A shot that is about to leave.
struct Shot {
  int Unit, Target;
  // Its place in the burst, from 1.
  int Number;
  bool IsLast;
  std::string Weapon;
  // Frames until the next.
  int Delay;
  // A mod has ordered it, outside any burst.
  bool IsExtra;
  Coord From;
  Origin Why;
};

// A unit. It goes where it is told, and stops to fire at the nearest enemy in range.
class TechnoClass : public ObjectClass {
public:
  using ObjectClass::ObjectClass;

  void AI() override;
  void Take_Damage(int damage, int attacker, const Origin &origin) override;
  void Serialize(Archive &archive) override;
  virtual bool Has_Room() const { return false; }

  const TechnoType &Class() const;
  bool Is_On_Map() const { return IsActive && !Transport; }
  int Base_Stat(StatType which, const std::string &weapon) const;
  void Assign(const Order &order);
  void Heal(int points);
  void Fire(Shot &shot);

  int ID = 0, House = 0;
  std::string Type;
  int Strength = 0;
  // Frames until it may fire, and the shots of this burst so far.
  int Arm = 0, Fired = 0;
  // Ids, or 0.
  int Target = 0, Transport = 0, Boarding = 0;
  Coord Destination = {};

private:
  int Nearest_Enemy_In_Range() const;
  void Attack();
  void Move();
};

class TransportClass : public TechnoClass {
public:
  using TechnoClass::TechnoClass;

  void Take_Damage(int damage, int attacker, const Origin &origin) override;
  bool Has_Room() const override;
};

// It follows its target, and cannot miss.
class BulletClass : public ObjectClass {
public:
  using ObjectClass::ObjectClass;

  void AI() override;
  void Serialize(Archive &archive) override;

  int Firer = 0, Target = 0, Damage = 0, Speed = 0;
  Origin Why;
};
