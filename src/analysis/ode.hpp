#pragma once

#include "analysis/integrator.hpp"
#include "boolfit/analysis/simulation.hpp"

namespace boolfit {

/// A network as logic-based ODEs, with the same rate and Hill function everywhere.
class LogicOde {
 public:
  LogicOde(const Network& network, Hill hill);

  /// Every node's level at each of `rounds`, which ascend from 0.
  std::vector<std::vector<float>> integrate(const Experiment& condition, const State& start,
                                            const std::vector<double>& rounds) const;

 private:
  /// Returns whether any level has moved.
  bool advance(const Experiment& condition, std::vector<float>& levels, double rounds) const;

  std::vector<kinetics::Law> laws_;
};

}  // namespace boolfit
