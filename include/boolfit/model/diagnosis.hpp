#pragma once

#include "boolfit/model/problem.hpp"

namespace boolfit {

/// Why a readout cannot do in one experiment what its measurements say.
enum class Hindrance {
  no_regulator,      ///< None that a network may use.
  cannot_rise,       ///< Every regulator is clamped against it.
  cannot_fall,       ///< Every regulator is clamped in its favour.
  changes_only_once  ///< None of its regulators can change.
};

struct Unexplainable {
  std::size_t experiment = 0;
  Node readout = 0;
  Hindrance hindrance = Hindrance::no_regulator;
  double from = 0, to = 0;  ///< The times of the first change that cannot be made.
  Weight payment = 0;       ///< The least that every network pays for this series.
};

/// A readout that clearly responds, yet always reads the same.
struct UnseenResponse {
  Node readout = 0;
  double least = 0, greatest = 0;
};

/// What the data and the PKN's graph alone say about a problem, without any search.
struct Diagnosis {
  std::vector<Node> unreachable_readouts;    ///< From any stimulus or, under a rest rule, inhibited node.
  std::vector<Unexplainable> unexplainable;  ///< Certain under every semantics. The search may find more.
  std::vector<UnseenResponse> unseen_responses;
  std::size_t searched_nodes = 0;  ///< Those that can have a function in an admissible network.
  double terms = 0;
  /// Of the number of ways to choose those nodes' functions. Nodes with over nine regulators are estimated.
  double log10_networks = 0;
  Node widest = 0;  ///< The searched node with the most regulators.
  std::size_t widest_regulators = 0;
};

Diagnosis diagnose(const Problem& problem, bool fully_controllable, int factor);

}  // namespace boolfit
