#pragma once

#include <map>

#include "boolfit/model/family.hpp"
#include "boolfit/model/problem.hpp"

namespace boolfit {

struct Edge {
  Literal regulator;
  Node target = 0;

  friend auto operator<=>(const Edge&, const Edge&) = default;
};

/// The way back from a compressed PKN.
struct Compression {
  Pkn original;
  /// For each edge of the compressed PKN, the edges of `original` on the paths that it stands for.
  std::map<Edge, std::vector<Edge>> paths;
  std::vector<Node> unobservable, uncontrollable, bypassed;  ///< In `original`.
};

/// Removes the nodes that reach no readout or that no treatment reaches, and bypasses those with one
/// regulator or one target. Nodes that the data or the constraints name stay. Renumbers the problem's nodes.
Compression compress(Problem& problem);

/// A CSV table of the original PKN's edges, each with the number and share of the networks that may use it.
/// `family` is over the compressed PKN.
std::string original_edges_csv(const Compression& compression, const Family& family);

}  // namespace boolfit
