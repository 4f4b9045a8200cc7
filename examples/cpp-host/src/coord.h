// Places, in whole leptons, so that every peer computes the same.
#pragma once

#include <cmath>
#include <cstdint>

const int CELL = 256;
const int TICKS_PER_SECOND = 15;

struct Coord {
  int X, Y;
};

inline int Distance(Coord a, Coord b) {
  const int64_t x = a.X - b.X, y = a.Y - b.Y;
  // IEEE 754 fixes a square root to the last bit.
  return static_cast<int>(std::sqrt(static_cast<double>(x * x + y * y)));
}

inline Coord Step_Toward(Coord from, Coord to, int leptons) {
  const int64_t whole = Distance(from, to), part = leptons;
  if (whole <= part) return to;
  return {from.X + static_cast<int>((to.X - from.X) * part / whole),
          from.Y + static_cast<int>((to.Y - from.Y) * part / whole)};
}

inline bool Same_Cell(Coord a, Coord b) { return a.X / CELL == b.X / CELL && a.Y / CELL == b.Y / CELL; }
