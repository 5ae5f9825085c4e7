#pragma once

#include "boolfit/model/problem.hpp"

namespace boolfit::brute {

struct Planting {
  Node nodes = 20;
  unsigned experiments = 8, points = 5;
  unsigned flipped = 2;  ///< Values in a hundred.
  Rest rest = Rest::both;
  std::uint64_t seed = 1;
};

struct Planted {
  Problem problem;
  Network truth;
};

/// A signalling cascade with decoy edges, far too large for the brute force. Three nodes are stimuli, two in
/// three others are measured, and each experiment runs from rest until it settles.
Planted plant(const Planting& plan);

}  // namespace boolfit::brute
