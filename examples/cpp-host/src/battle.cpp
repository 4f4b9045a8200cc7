#include "battle.h"

#include <algorithm>

// A save starts with this and a hash of the rest. Then come the engine's objects, and the mods' own save.
const char *const SAVE_MARK = "SKIRMISH 1";
// Mods decide how many shots fly and how much each carries, so both have a limit.
const size_t MAX_BULLETS = 500, MAX_CARRIED_BYTES = 1 << 20;

BattleClass::BattleClass(const ModOptions &options) : Mods(*this, options) {
  for (const char *name : HOUSE_NAMES) Mods.Add_House(name);
  Mods.obey();
}

BattleClass::BattleClass(const ModOptions &options, const std::string &save) : Mods(*this, options) {
  Archive file(save);
  std::string mark, body, mods;
  int hash = 0;
  file &mark &hash &body;
  if (mark != SAVE_MARK || static_cast<uint32_t>(hash) != Hash(body)) throw std::runtime_error("the save is damaged");
  Archive archive(body);
  Serialize(archive);
  archive &mods;
  // The units are back by now, so scripts can ask about them.
  Mods.Load(mods);
  Mods.obey();
}

std::string BattleClass::Save() {
  Archive body, file;
  std::string mark = SAVE_MARK, mods = Mods.Save();
  Serialize(body);
  body &mods;
  int hash = static_cast<int>(Hash(body.Bytes));
  file &mark &hash &body.Bytes;
  return file.Bytes;
}

uint64_t BattleClass::Checksum() {
  Archive archive;
  Serialize(archive);
  return Mods.Checksum() ^ Hash(archive.Bytes);
}

void BattleClass::Serialize(Archive &archive) {
  archive &Frame;
  for (size_t index = 0, count = archive.Count(Units.size()); index < count; index++) {
    std::string type = archive.IsReading ? "" : Units[index]->Type;
    int is_transport = !archive.IsReading && dynamic_cast<TransportClass *>(Units[index].get());
    archive &type &is_transport;
    (archive.IsReading ? Create(type, is_transport) : *Units[index]).Serialize(archive);
  }
  for (size_t index = 0, count = archive.Count(Bullets.size()); index < count; index++) {
    (archive.IsReading ? Add_Bullet() : *Bullets[index]).Serialize(archive);
  }
}

TechnoClass &BattleClass::Create(const std::string &type, bool is_transport) {
  if (!Rules.Types.count(type)) throw std::runtime_error("there is no unit type `" + type + "`");
  Units.emplace_back(is_transport ? new TransportClass(*this) : new TechnoClass(*this));
  Units.back()->ID = static_cast<int>(Units.size());
  Units.back()->Type = type;
  return *Units.back();
}

TechnoClass &BattleClass::Add_Unit(const std::string &type, int house, Coord position) {
  TechnoClass &unit = Create(type, Rules.Types.count(type) && Rules.Types[type].Seats > 0);
  unit.House = house;
  unit.Position = unit.Destination = position;
  unit.Strength = unit.Class().Strength;
  Mods.Spawn(unit);
  Mods.obey();
  return unit;
}

TechnoClass &BattleClass::Unit(int id) const {
  if (id < 1 || id > static_cast<int>(Units.size())) throw std::runtime_error("there is no unit " + std::to_string(id));
  return *Units[id - 1];
}

bool BattleClass::Has_Room_For_Bullet() const {
  size_t carried = 0;
  for (const auto &bullet : Bullets) carried += bullet->Why.Carried.size();
  return Bullets.size() < MAX_BULLETS && carried < MAX_CARRIED_BYTES;
}

BulletClass &BattleClass::Add_Bullet() {
  Bullets.emplace_back(new BulletClass(*this));
  return *Bullets.back();
}

void BattleClass::Use_Rules(const RulesClass &rules) {
  for (const auto &type : rules.Types) {
    const std::string &weapon = type.second.Weapon;
    if (!weapon.empty() && !rules.Weapons.count(weapon))
      throw std::runtime_error("there is no weapon `" + weapon + "`");
  }
  for (const auto &unit : Units) {
    if (!rules.Types.count(unit->Type)) throw std::runtime_error("`" + unit->Type + "` is in this battle");
  }
  Rules = rules;
}

void BattleClass::Execute(int house, const Order &order) {
  if (Unit(order.Unit).House == house) Unit(order.Unit).Assign(order);
}

void BattleClass::AI() {
  Frame++;
  Mods.Advance();
  Mods.obey();
  const auto act = [this](ObjectClass &object) {
    if (!object.IsActive) return;
    object.AI();
    Mods.obey();
  };
  // A shot first moves in the frame after it leaves.
  const size_t flying = Bullets.size();
  for (const auto &unit : Units) act(*unit);
  for (size_t index = 0; index < flying; index++) act(*Bullets[index]);
  const auto is_spent = [](const std::unique_ptr<BulletClass> &bullet) { return !bullet->IsActive; };
  Bullets.erase(std::remove_if(Bullets.begin(), Bullets.end(), is_spent), Bullets.end());
}

bool BattleClass::Is_Armed(int house) const {
  return std::any_of(Units.begin(), Units.end(), [house](const std::unique_ptr<TechnoClass> &unit) {
    return unit->House == house && unit->Is_On_Map() && !unit->Class().Weapon.empty();
  });
}
