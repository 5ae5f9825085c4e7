#pragma once

#include "boolfit/dynamics/tabulation.hpp"

namespace boolfit {

/// A lower bound on the weight of a network that is too large to tabulate: each readout pays at least what it
/// would if it were the only one. Few nodes lead to one readout, and many networks share them.
class ReadoutBound {
 public:
  ReadoutBound(const Problem& problem, Semantics semantics, int factor, const ReachabilityLimits& limits);
  ~ReadoutBound();

  /// The bound, as `weight`, and an obstacle if one readout meets one. It stops once the bound passes
  /// `enough`.
  Tabulator::Result weigh(const Network& network, const std::shared_ptr<const Trace>& rival, Weight enough);

 private:
  struct Alone;

  std::optional<Tabulator::Result> weigh_alone(std::size_t readout, const Network& network,
                                               const std::shared_ptr<const Trace>& rival);

  const Problem& problem_;
  Semantics semantics_;
  int factor_;
  ReachabilityLimits limits_;
  std::vector<std::unique_ptr<Alone>> readouts_;  // The last to pay comes first.
};

}  // namespace boolfit
