#include "boolfit/model/graph.hpp"

namespace boolfit {

std::vector<std::vector<Literal>> signed_targets(const Pkn& pkn) {
  std::vector<std::vector<Literal>> targets(pkn.size());
  for (Node target = 0; target < pkn.size(); ++target)
    for (const auto [node, value] : pkn.regulators(target)) targets[node].push_back({target, value});
  return targets;
}

std::vector<bool> upstream_of(const Pkn& pkn, const std::vector<Node>& nodes) {
  return reachable(pkn.size(), nodes, [&](Node node, const auto& go) {
    for (const Literal regulator : pkn.regulators(node)) go(regulator.node);
  });
}

std::vector<bool> downstream_of(const Pkn& pkn, const std::vector<Node>& nodes) {
  const auto targets = signed_targets(pkn);
  return reachable(pkn.size(), nodes, [&](Node node, const auto& go) {
    for (const Literal target : targets[node]) go(target.node);
  });
}

std::vector<Node> observed_nodes(const Problem& problem) {
  std::vector<Node> nodes = problem.data.readouts;
  for (const auto& fixpoint : problem.constraints.fixpoints)
    for (const Literal known : fixpoint) nodes.push_back(known.node);
  return nodes;
}

}  // namespace boolfit
