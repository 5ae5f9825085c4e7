#pragma once

#include <array>
#include <map>

#include "boolfit/analysis/simulation.hpp"

namespace boolfit {

/// A network as a system of logic-based ODEs.
class LogicOde {
 public:
  LogicOde(const Network& network, Hill hill);

  /// Every node's level at each of `rounds`, which ascend from 0.
  std::vector<std::vector<double>> integrate(const Experiment& condition, const State& start,
                                             const std::vector<double>& rounds) const;

 private:
  /// A node of a decision diagram. The multilinear extension mixes its children by the regulator's level.
  struct Decision {
    Node regulator = 0;
    std::array<std::size_t, 2> children{};
  };

  std::size_t expand(const Function& function, std::map<Function, std::size_t>& known);

  Hill hill_;
  std::vector<Decision> decisions_{2};  ///< Children first, after the two constants.
  std::vector<std::pair<Node, std::size_t>> roots_;
};

}  // namespace boolfit
