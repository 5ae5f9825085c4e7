#pragma once

#include <atomic>

#include "boolfit/model/family.hpp"
#include "boolfit/model/problem.hpp"

namespace boolfit {

/// The way back from a compressed PKN. All nodes here are those of `original`.
struct Compression {
  Pkn original;
  std::vector<Node> kept;  ///< By node of the compressed PKN.
  std::vector<Node> unobservable, uncontrollable, bypassed;
};

/// Removes the nodes that reach no readout or that no treatment reaches, and bypasses those with one
/// regulator or one target. Nodes that the data or the constraints name stay. Renumbers the problem's nodes.
/// Once `cancel` is set it throws Cancelled, and leaves the problem as it was.
Compression compress(Problem& problem, const std::atomic<bool>* cancel = nullptr);

struct EdgeUse {
  Literal regulator;
  Node target = 0;
  std::size_t networks = 0;
};

/// Each edge of the original PKN, with the number of networks that use a compressed edge which stands for a
/// path through it. `family` is over the compressed PKN.
std::vector<EdgeUse> original_edge_uses(const Compression& compression, const Family& family);

}  // namespace boolfit
