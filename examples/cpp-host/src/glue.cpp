#include "glue.h"

#include "battle.h"
#include "file.h"

#include <algorithm>

using namespace brevet;

// Both sides count units from 1 and never reuse an id, so the two ids are the same.
static UnitId Id(const TechnoClass &unit) { return UnitId(unit.ID); }
TechnoClass &ModsClass::Unit(Value unit) const { return Battle.Unit(static_cast<int>(unit.unit())); }

// A pack may ask for any number, and the engine's sums must not overflow.
static int Whole(double number) { return static_cast<int>(std::min(std::max(number, 0.0), 30000.0)); }
static double Cells(int leptons) { return static_cast<double>(leptons) / CELL; }
static double Scale(int stat) { return stat == STAT_RANGE || stat == STAT_SPEED ? CELL : 1; }

ModsClass::ModsClass(BattleClass &battle, const ModOptions &options)
    : Battle(battle), Setup(Read_File(options.Pack + "/game.toml")) {
  Setup.add_pack(options.Pack);
  for (const std::string &name : options.Without) Setup.without(name);
  Match = brevet::Match(Setup, *this, options.Seed);
}

// A negative `otherwise` means that the figure must be there.
static int Figure(Value table, size_t index, const std::string &key, double scale = 1, int otherwise = -1) {
  const Value figure = table[index].get(key);
  if (figure.kind() == BREVET_NUMBER) return Whole(figure.number() * scale);
  if (figure.is_nil() && otherwise >= 0) return otherwise;
  throw std::runtime_error("`" + table.key(index).text() + "` needs a number for `" + key + "`");
}

void ModsClass::use_data(Value data) {
  RulesClass rules;
  const Value weapons = data.get("weapons"), units = data.get("units");
  for (size_t i = 0; i < weapons.size(); i++) {
    rules.Weapons[weapons.key(i).text()] = {Figure(weapons, i, "damage"), Figure(weapons, i, "wait"),
                                            Figure(weapons, i, "burst", 1, 1), Figure(weapons, i, "range", CELL),
                                            Figure(weapons, i, "speed", CELL)};
  }
  for (size_t i = 0; i < units.size(); i++) {
    const Value kind = units[i].get("kind"), weapon = units[i].get("weapon");
    rules.Types[units.key(i).text()] = {Figure(units, i, "hp"), Figure(units, i, "speed", CELL, 0),
                                        Figure(units, i, "seats", 1, 0), !kind.is_nil() && kind.text() == "infantry",
                                        weapon.is_nil() ? "" : weapon.text()};
  }
  Battle.Use_Rules(rules);
}

Answer ModsClass::answer(QueryId query, Value args) {
  const TechnoClass &unit = Unit(args[0]);
  if (query == Hp) return unit.Strength;
  if (query == MaxHp) return unit.Class().Strength;
  if (query == X) return Cells(unit.Position.X);
  if (query == Y) return Cells(unit.Position.Y);
  if (query == Airborne) return false;
  if (query == InRange) return unit.Target != 0;
  if (query == ReadyIn) return unit.Arm;
  if (query == Transport) return UnitId(unit.Transport);
  if (query == DistanceTo) return Cells(Distance(unit.Position, Unit(args[1]).Position));
  std::vector<UnitId> found; // For `nearby` or `passengers`. Brevet applies the script's filter.
  for (const auto &other : Battle.Units) {
    const bool is_near =
        query == Nearby && other->Is_On_Map() && Cells(Distance(unit.Position, other->Position)) <= args[1].number();
    if (is_near || (query != Nearby && other->Transport == unit.ID)) found.push_back(Id(*other));
  }
  Match.charge(Battle.Units.size());
  return found;
}

Value ModsClass::base_stat(UnitId id, StatId stat, const char *weapon) {
  const TechnoClass &unit = Unit(id);
  const auto which = static_cast<StatType>(std::find(std::begin(Stats), std::end(Stats), stat) - Stats);
  if (which > STAT_SPEED) return {};
  return unit.Base_Stat(which, weapon ? weapon : unit.Class().Weapon) / Scale(which);
}

void ModsClass::obey() {
  for (Command command; Match.next_command(command);) {
    TechnoClass &unit = Unit(command.arg(0));
    if (command.id() == Heal) {
      unit.Heal(Whole(command.arg(1).number()));
      continue;
    }
    // The only other command is `unit.fire`: target, weapon, from.
    const std::string weapon = command.arg(2).is_nil() ? unit.Class().Weapon : command.arg(2).text();
    const Coord from = (command.arg(3).is_nil() ? unit : Unit(command.arg(3))).Position;
    Shot shot = {unit.ID, Unit(command.arg(1)).ID, 1, true, weapon, 0, true, from, Origin(command.cause)};
    if (unit.IsActive && !weapon.empty())
      unit.Fire(shot);
    else
      Match.ignored("it is dead or has no weapon");
  }
}

void ModsClass::Spawn(const TechnoClass &unit) { Match.spawn(unit.Type, HouseId(unit.House), 0, "mission"); }
int ModsClass::Rank(const TechnoClass &unit) const { return static_cast<int>(Match.get_unit(Id(unit)).rank); }
void ModsClass::Entered_Cell(const TechnoClass &unit) { Match.emit(CellEntered, "move", {Id(unit)}); }

int ModsClass::Stat(const TechnoClass &unit, StatType which) const {
  const double base = unit.Base_Stat(which, unit.Class().Weapon) / Scale(which);
  return Whole(Match.stat(Id(unit), Stats[which], base) * Scale(which));
}

bool ModsClass::Is_Hidden(const TechnoClass &unit) const {
  return Match.has_status(Id(unit), Hidden) && !Match.has_status(Id(unit), Revealed);
}

bool ModsClass::Before_Fire(Shot &shot) {
  Value fields[] = {UnitId(shot.Unit), UnitId(shot.Target), shot.Number, shot.IsLast,
                    shot.Weapon,       shot.Delay,          shot.IsExtra};
  if (!Match.before(WeaponFired, shot.Why.Cause, fields)) return false;
  shot.Weapon = fields[4].text();
  shot.Delay = Whole(fields[5].number());
  return true;
}

Origin ModsClass::Fired(const Shot &shot) {
  Origin origin = shot.Why;
  origin.Carried = Match.carry(UnitId(shot.Unit), DamageDealt);
  Match.emit(WeaponFired, origin.Cause,
             {UnitId(shot.Unit), UnitId(shot.Target), shot.Number, shot.IsLast, shot.Weapon, shot.Delay, shot.IsExtra});
  return origin;
}

static Text Carried(const Origin &origin) { return origin.Carried.empty() ? Text() : Text(origin.Carried); }

bool ModsClass::Before_Damage(const TechnoClass &victim, int &damage, int attacker, const Origin &origin) {
  Value hit[] = {UnitId(attacker), Id(victim), damage};
  if (!Match.before(DamageDealt, origin.Cause, hit, Carried(origin))) return false;
  damage = Whole(hit[2].number());
  return true;
}

void ModsClass::Damaged(const TechnoClass &victim, int damage, int lost, int attacker, const Origin &origin) {
  if (!victim.IsActive) Match.despawn(Id(victim));
  Match.emit(DamageDealt, origin.Cause, {UnitId(attacker), Id(victim), damage, lost}, Carried(origin));
  if (!victim.IsActive) Match.emit(UnitDestroyed, origin.Cause, {Id(victim), UnitId(attacker)});
}

std::string ModsClass::Take_Notices() {
  std::string lines;
  for (Value notice : Match.report("notices")) lines += notice.get("text").text() + "\n";
  return lines;
}
