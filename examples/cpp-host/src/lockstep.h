// Lockstep: each house's peer plays the whole battle, and they exchange only orders and checksums.
#pragma once

#include "battle.h"
#include "mission.h"

// What a peer sends before each frame.
struct Packet {
  uint64_t Checksum;
  std::vector<Order> Orders;
};

// Before the first frame.
inline void Shake_Hands(BattleClass &red, BattleClass &blue) {
  if (red.Mods.Fingerprint() != blue.Mods.Fingerprint()) throw std::runtime_error("the peers have different mods");
}

inline Packet Send(BattleClass &peer, int house, const MissionClass &mission) {
  return {peer.Checksum(), mission.Orders(house, peer.Frame + 1)};
}

// `packets` are by house, so that every peer takes the orders in the same sequence.
inline void Receive(BattleClass &peer, const Packet (&packets)[HOUSE_COUNT]) {
  if (packets[0].Checksum != packets[1].Checksum) {
    throw std::runtime_error("out of sync after frame " + std::to_string(peer.Frame));
  }
  for (int house = 0; house < HOUSE_COUNT; house++) {
    for (const Order &order : packets[house].Orders) peer.Execute(house, order);
  }
  peer.AI();
}

inline void Play_Frame(BattleClass &red, BattleClass &blue, const MissionClass &mission) {
  const Packet packets[] = {Send(red, 0, mission), Send(blue, 1, mission)};
  Receive(red, packets);
  Receive(blue, packets);
}

// With no peer to keep up with, an edit may change the rules at any time.
inline void Play_Frame_Alone(BattleClass &battle, const MissionClass &mission) {
  for (int house = 0; house < HOUSE_COUNT; house++) {
    for (const Order &order : mission.Orders(house, battle.Frame + 1)) battle.Execute(house, order);
  }
  battle.AI();
}
