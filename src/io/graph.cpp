#include "io/graph.hpp"

namespace boolfit {
namespace {

std::vector<bool> flood(const Pkn& pkn, std::vector<Node> open, bool forwards) {
  std::vector<std::vector<Node>> next(pkn.size());
  for (Node target = 0; target < pkn.size(); ++target)
    for (const Literal regulator : pkn.regulators(target))
      next[forwards ? regulator.node : target].push_back(forwards ? target : regulator.node);
  std::vector<bool> reached(pkn.size());
  while (!open.empty()) {
    const Node node = open.back();
    open.pop_back();
    if (!reached[node]) open.insert(open.end(), next[node].begin(), next[node].end());
    reached[node] = true;
  }
  return reached;
}

}  // namespace

std::vector<bool> upstream_of(const Pkn& pkn, std::vector<Node> nodes) {
  return flood(pkn, std::move(nodes), false);
}
std::vector<bool> downstream_of(const Pkn& pkn, std::vector<Node> nodes) {
  return flood(pkn, std::move(nodes), true);
}

std::vector<Node> observed_nodes(const Problem& problem) {
  std::vector<Node> nodes = problem.data.readouts;
  for (const auto& fixpoint : problem.constraints.fixpoints)
    for (const Literal known : fixpoint) nodes.push_back(known.node);
  return nodes;
}

}  // namespace boolfit
