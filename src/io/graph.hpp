#pragma once

#include "boolfit/model/pkn.hpp"

namespace boolfit {

/// By node: whether it is one of `nodes` or has a path to one.
std::vector<bool> upstream_of(const Pkn& pkn, std::vector<Node> nodes);
/// By node: whether it is one of `nodes` or has a path from one.
std::vector<bool> downstream_of(const Pkn& pkn, std::vector<Node> nodes);

}  // namespace boolfit
