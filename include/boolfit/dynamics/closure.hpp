#pragma once

#include <array>
#include <boost/dynamic_bitset.hpp>
#include <vector>

#include "boolfit/model/pkn.hpp"

namespace boolfit {

/// One bit for each step between two time points, so that all steps of all experiments move side by side.
using Steps = boost::dynamic_bitset<std::uint64_t>;
/// By node and value, a set of steps.
using MetaStates = std::vector<std::array<Steps, 2>>;

/// The steps in which some function of a node's signed regulators could give it each value, if every step is
/// to be support-consistent. `starts` and `ends` have the values that nodes may have there, and `clamped` (by
/// node) the steps in which they have no function.
MetaStates possible_moves(const std::vector<std::vector<Literal>>& regulators, const MetaStates& starts,
                          const MetaStates& ends, const std::vector<Steps>& clamped);

}  // namespace boolfit
