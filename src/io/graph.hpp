#pragma once

#include "boolfit/model/problem.hpp"

namespace boolfit {

/// By node: whether it is one of `nodes` or has a path to one.
std::vector<bool> upstream_of(const Pkn& pkn, std::vector<Node> nodes);
/// By node: whether it is one of `nodes` or has a path from one.
std::vector<bool> downstream_of(const Pkn& pkn, std::vector<Node> nodes);

/// The readouts, and the nodes whose value a steady state gives.
std::vector<Node> observed_nodes(const Problem& problem);

}  // namespace boolfit
