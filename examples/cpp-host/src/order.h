// What a player can tell a unit: all that peers send each other about the battle.
#pragma once

#include "coord.h"

struct Order {
  int Unit;
  // A transport to board; or 0, to go to `Where`.
  int Enter;
  Coord Where;
};
