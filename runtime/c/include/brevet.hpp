// Brevet for C++11: brevet.h with owners, virtual callbacks and exceptions. Each method is the function of that name
// in brevet.h, which documents it. The manual's page on C and C++ is the guide.
#ifndef BREVET_HPP
#define BREVET_HPP

#include "brevet/match.hpp"

#endif
