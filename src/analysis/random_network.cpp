#include <algorithm>

#include "boolfit/analysis/simulation.hpp"

namespace boolfit {
namespace {

using Regulation = std::pair<Literal, Node>;

/// A random tree of edges from the stimuli: by node, the one regulator that brings it under their control.
std::vector<std::optional<Literal>> control_tree(const Pkn& pkn, State& controlled, Random& random) {
  std::vector<std::vector<Regulation>> outgoing(pkn.size());
  std::vector<Regulation> frontier;
  for (Node target = 0; target < pkn.size(); ++target)
    for (const Literal regulator : pkn.regulators(target))
      (controlled[regulator.node] ? frontier : outgoing[regulator.node]).emplace_back(regulator, target);
  std::vector<std::optional<Literal>> parents(pkn.size());
  while (!frontier.empty()) {
    std::swap(frontier[random.below(frontier.size())], frontier.back());
    const auto [regulator, target] = frontier.back();
    frontier.pop_back();
    if (parents[target]) continue;
    parents[target] = regulator;
    controlled.set(target);
    frontier.insert(frontier.end(), outgoing[target].begin(), outgoing[target].end());
  }
  return parents;
}

Function random_function(Literal parent, std::vector<Literal> others, const State& controlled,
                         Random& random) {
  Function function{{parent}};
  std::vector<Node> used{parent.node};
  random.shuffle(others);
  for (const Literal regulator : others) {
    if (!controlled[regulator.node] || std::count(used.begin(), used.end(), regulator.node) ||
        random.chance(0.5))
      continue;
    used.push_back(regulator.node);
    const std::size_t term = random.below(function.size() + 1);
    if (term == function.size()) function.emplace_back();
    function[term].push_back(regulator);
  }
  for (Term& term : function) std::sort(term.begin(), term.end());
  std::sort(function.begin(), function.end());
  return function;
}

}  // namespace

Network random_network(const Pkn& pkn, const std::vector<Node>& stimuli, const std::vector<Node>& readouts,
                       Random& random) {
  State controlled(pkn.size());
  for (const Node node : stimuli) controlled.set(node);
  if (stimuli.empty()) controlled.set();
  const auto parents = control_tree(pkn, controlled, random);

  // Working back from the readouts gives functions only to the nodes that lead to one.
  Network network{std::vector<Function>(pkn.size())};
  for (std::vector<Node> waiting = readouts; !waiting.empty();) {
    const Node node = waiting.back();
    waiting.pop_back();
    const std::optional<Literal>& parent = parents[node];
    if (!parent || !network.functions[node].empty()) continue;
    network.functions[node] = random_function(*parent, pkn.regulators(node), controlled, random);
    for (const Term& term : network.functions[node])
      for (const Literal regulator : term) waiting.push_back(regulator.node);
  }
  return network;
}

}  // namespace boolfit
