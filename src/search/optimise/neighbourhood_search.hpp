#pragma once

#include <random>

#include "search/optimise/incumbent.hpp"

namespace boolfit::search {

/// Large-neighbourhood search: a solver of its own rewires a few nodes upstream of a contradicted readout,
/// while the others keep the incumbent's functions. Unlike local search it considers every trace.
class NeighbourhoodSearch {
 public:
  /// The instance's timeline must let every measurement be contradicted.
  NeighbourhoodSearch(const Instance& instance, Incumbent& incumbent, std::uint64_t seed)
      : instance_(instance), incumbent_(incumbent), random_(seed) {}

  /// Searches one neighbourhood of the incumbent, which must have a solution. Returns the ticks used.
  std::uint64_t run();

 private:
  std::vector<bool> choose_free_nodes(const std::vector<Weight>& paid, const Network& network);
  void offer(Subtree& subtree);

  const Instance& instance_;
  Incumbent& incumbent_;
  std::mt19937_64 random_;
  double width_ = 4;  // The mean number of free nodes. It grows while neighbourhoods are easy to exhaust.
};

}  // namespace boolfit::search
