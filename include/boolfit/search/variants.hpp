#pragma once

#include "boolfit/search/identify.hpp"

/// Quick local searches among the variants of a problem. They prove nothing, but each network comes with a
/// trace that has the weight stated, if the problem `suits_local_search`.
namespace boolfit {

struct Edge {
  Literal regulator;
  Node target = 0;

  friend auto operator<=>(const Edge&, const Edge&) = default;
};

/// A network to start from. `start` is its resting state, or empty.
struct Draft {
  Network network;
  State start{};
};

struct Misfit {
  Suspect suspect;
  Weight payment = 0;
};

/// The measurements that a witness pays for, by experiment, point and node.
std::vector<Misfit> misfits(const Witness& witness, const Dataset& data, int factor);

/// A network with a fit.
struct Fitted {
  Draft draft;
  Weight weight = 0, score = 0;
  std::vector<Misfit> misfits;
};

/// The local search knows no constraint but control nodes, and updates one node at a time.
bool suits_local_search(const Problem& problem, const FitOptions& options);

/// The best admissible network that annealing finds, from the first few `starts` and from nothing. Throws
/// Cancelled.
Fitted polish(const Problem& problem, const std::vector<Draft>& starts, const IdentifyOptions& options);

struct EdgeTrial {
  std::optional<Edge> edge;  ///< The one that it uses besides the PKN's.
  Fitted fitted;
};

/// Adds each of `edges` to the PKN in turn, and looks for a network that improves on `base`. Returns those
/// found, the best first. `progress` is told how many of how many trials are done. Throws Cancelled.
std::vector<EdgeTrial> try_edges(const Problem& problem, const Fitted& base, const std::vector<Edge>& edges,
                                 const IdentifyOptions& options,
                                 const std::function<void(std::size_t, std::size_t)>& progress);

/// The problem that has the experiments of all. They must agree in all else.
Problem pooled(const std::vector<Problem>& problems);

/// Looks for a network for each problem, such that the weights, the size of the distinct functions, and
/// `penalty` for each function that a node has beyond its first add up to little. Each of `starts` has a
/// draft for each problem. Returns the best few that differ in different nodes, and the best that differs in
/// none. Throws Cancelled.
std::vector<std::vector<Fitted>> try_rewirings(const std::vector<Problem>& problems,
                                               const std::vector<std::vector<Draft>>& starts, Weight penalty,
                                               const IdentifyOptions& options,
                                               const std::function<void(std::size_t, std::size_t)>& progress);

}  // namespace boolfit
