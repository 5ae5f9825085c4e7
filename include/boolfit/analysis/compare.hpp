#pragma once

#include "boolfit/analysis/misfit.hpp"

namespace boolfit {

struct CompareOptions : IdentifyOptions {
  Weight evidence = 1;  ///< What each difference must take off the score; see default_evidence().
  /// Told the phase, and how many of how many steps are done.
  std::function<void(const char*, std::size_t, std::size_t)> report;
};

/// A network for each data set. A node without a function differs if it rests at different values.
struct Wiring {
  std::vector<Fitted> networks;
  /// The nodes that have different functions in the networks that use them, and their functions beyond the
  /// first.
  std::vector<Node> differing;
  std::size_t differences = 0;
  Weight weight = 0;
  std::size_t size = 0;  ///< A function that several networks have counts once.
  Weight score = 0;
};

/// Only the separate scores can be proved least. The rest is the best that a local search found, and its
/// weights are those of the best traces found.
struct Comparison {
  std::vector<Fitted> separate;
  std::vector<bool> optimal;  ///< By data set.
  Wiring shared;              ///< With no difference.
  Wiring rewired;             ///< With the differences that pay for themselves.
  /// As many differences in other nodes, with nearly the same score.
  std::vector<Wiring> alternatives;
};

/// Whether a node is a readout, or regulates one.
std::vector<bool> used_nodes(const Network& network, const Dataset& data);

/// The problems must agree in all but their experiments. Throws InputError if no network fits, and Cancelled.
Comparison compare_data(const std::vector<Problem>& problems, const CompareOptions& options);

}  // namespace boolfit
