#pragma once

#include "boolfit/model/problem.hpp"

namespace boolfit {

/// By vertex, of `count`: whether it is one of `from` or has a path from one. `for_each_next(vertex, go)` is
/// called once for each such vertex, and calls `go(next)` for each vertex that it leads to.
template <class ForEachNext>
std::vector<bool> reachable(std::size_t count, const std::vector<Node>& from, ForEachNext for_each_next) {
  std::vector<bool> reached(count);
  std::vector<Node> open;
  const auto go = [&](Node next) {
    if (!reached[next]) open.push_back(next);
    reached[next] = true;
  };
  for (const Node vertex : from) go(vertex);
  while (!open.empty()) {
    const Node vertex = open.back();
    open.pop_back();
    for_each_next(vertex, go);
  }
  return reached;
}

/// By node: its targets, each with the sign of the edge.
std::vector<std::vector<Literal>> signed_targets(const Pkn& pkn);

/// By node: whether it is one of `nodes` or has a path to one.
std::vector<bool> upstream_of(const Pkn& pkn, const std::vector<Node>& nodes);
/// By node: whether it is one of `nodes` or has a path from one.
std::vector<bool> downstream_of(const Pkn& pkn, const std::vector<Node>& nodes);

/// The readouts, and the nodes whose value a steady state gives.
std::vector<Node> observed_nodes(const Problem& problem);

}  // namespace boolfit
