#include "boolfit/io/compression.hpp"

#include <fmt/core.h>

#include <set>
#include <utility>

#include "boolfit/io/table.hpp"
#include "io/graph.hpp"
#include "io/names.hpp"

namespace boolfit {
namespace {

/// Calls `visit` on every mention of a node outside the PKN.
template <class Visit>
void each_named_node(Problem& problem, Visit visit) {
  const auto nodes = [&](auto& list) { std::for_each(list.begin(), list.end(), visit); };
  const auto members = [&](auto& list) {
    for (auto& item : list) visit(item.node);
  };
  auto& [pkn, data, constraints] = problem;
  for (auto* list : {&data.stimuli, &data.inhibitors, &data.readouts, &constraints.control_nodes})
    nodes(*list);
  for (Experiment& experiment : data.experiments) {
    members(experiment.clamps);
    for (TimePoint& point : experiment.points) members(point.measurements);
  }
  for (auto& fixpoint : constraints.fixpoints) members(fixpoint);
  members(constraints.partial_functions);
  for (PartialFunction& function : constraints.partial_functions)
    for (auto* terms : {&function.terms, &function.stems})
      for (Term& term : *terms) members(term);
}

/// A signed graph whose edges remember the original ones that they stand for.
class ShrinkingGraph {
 public:
  ShrinkingGraph(const Pkn& pkn, const std::vector<bool>& present)
      : inputs_(pkn.size()), outputs_(pkn.size()) {
    for (Node target = 0; target < pkn.size(); ++target)
      for (const Literal regulator : pkn.regulators(target))
        if (present[target] && present[regulator.node]) add({regulator, target}, {Edge{regulator, target}});
  }

  /// Joins the node's regulators to its targets, if it has only one of either and no self-loop would result.
  bool bypass(Node node) {
    const auto one_node = [](const std::set<Literal>& ends) {
      return ends.empty() || ends.begin()->node == ends.rbegin()->node;
    };
    if (!one_node(inputs_[node]) && !one_node(outputs_[node])) return false;
    for (const Literal input : inputs_[node])
      if (outputs_[node].contains({input.node, false}) || outputs_[node].contains({input.node, true}))
        return false;
    for (const Literal input : inputs_[node]) {
      for (const Literal output : outputs_[node]) {
        const Edge joined{{input.node, input.value == output.value}, output.node};
        add(joined, paths.at({input, node}));
        add(joined, paths.at({{node, output.value}, output.node}));
      }
    }
    for (const Literal input : inputs_[node]) {
      outputs_[input.node].erase({node, input.value});
      paths.erase({input, node});
    }
    for (const Literal output : outputs_[node]) {
      inputs_[output.node].erase({node, output.value});
      paths.erase({{node, output.value}, output.node});
    }
    return true;
  }

  std::map<Edge, std::vector<Edge>> paths;

 private:
  void add(Edge edge, const std::vector<Edge>& originals) {
    inputs_[edge.target].insert(edge.regulator);
    outputs_[edge.regulator.node].insert({edge.target, edge.regulator.value});
    std::vector<Edge>& known = paths[edge];
    std::vector<Edge> both;
    std::set_union(known.begin(), known.end(), originals.begin(), originals.end(), std::back_inserter(both));
    known = std::move(both);
  }

  std::vector<std::set<Literal>> inputs_, outputs_;
};

}  // namespace

Compression compress(Problem& problem) {
  Compression result;
  result.original = problem.pkn;
  const Pkn& pkn = result.original;
  std::vector<bool> named(pkn.size());
  each_named_node(problem, [&](Node node) { named[node] = true; });

  std::vector<Node> causes = problem.data.stimuli;
  for (const auto* more : {&problem.data.inhibitors, &problem.constraints.control_nodes})
    causes.insert(causes.end(), more->begin(), more->end());
  const std::vector<bool> observable = upstream_of(pkn, observed_nodes(problem)),
                          controllable = downstream_of(pkn, causes);
  std::vector<bool> present(pkn.size(), true);
  for (Node node = 0; node < pkn.size(); ++node) {
    // Without stimuli a network needs no controllable regulators.
    if (named[node] || (observable[node] && (controllable[node] || problem.data.stimuli.empty()))) continue;
    (observable[node] ? result.uncontrollable : result.unobservable).push_back(node);
    present[node] = false;
  }

  ShrinkingGraph graph(pkn, present);
  for (bool changed = true; changed;) {
    changed = false;
    for (Node node = 0; node < pkn.size(); ++node) {
      if (named[node] || !present[node] || pkn.regulators(node).empty() || !graph.bypass(node)) continue;
      result.bypassed.push_back(node);
      present[node] = false;
      changed = true;
    }
  }
  std::sort(result.bypassed.begin(), result.bypassed.end());

  // The order of the nodes is kept, so whatever was sorted stays so.
  problem.pkn = {};
  std::vector<Node> renumbered(pkn.size());
  for (Node node = 0; node < pkn.size(); ++node)
    if (present[node]) renumbered[node] = problem.pkn.add_node(pkn.name(node));
  each_named_node(problem, [&](Node& node) { node = renumbered[node]; });
  for (auto& [edge, originals] : graph.paths) {
    const Edge kept{{renumbered[edge.regulator.node], edge.regulator.value}, renumbered[edge.target]};
    problem.pkn.add_edge(kept.regulator, kept.target);
    result.paths.emplace(kept, std::move(originals));
  }
  return result;
}

std::string original_edges_csv(const Compression& compression, const Family& family) {
  const Pkn& pkn = compression.original;
  std::map<Edge, std::size_t> numbers;
  for (Node target = 0; target < pkn.size(); ++target)
    for (const Literal regulator : pkn.regulators(target))
      numbers.emplace(Edge{regulator, target}, numbers.size());
  std::vector<std::vector<std::size_t>> by_term;
  for (const auto& [target, term] : family.terms()) {
    auto& edges = by_term.emplace_back();
    for (const Literal literal : term)
      if (const auto path = compression.paths.find({literal, target}); path != compression.paths.end())
        for (const Edge& edge : path->second) edges.push_back(numbers.at(edge));
  }
  std::vector<std::size_t> uses(numbers.size()), last_user(numbers.size(), family.size());
  for (std::size_t index = 0; index < family.size(); ++index)
    for (const TermId id : family.row(index))
      for (const std::size_t edge : by_term[id]) uses[edge] += std::exchange(last_user[edge], index) != index;

  std::string text = "source,sign,target,networks,share\n";
  for (const auto& [edge, number] : numbers)
    text += fmt::format(
        "{},{},{},{},{:.6g}\n", csv_cell(pkn.name(edge.regulator.node)), edge.regulator.value ? 1 : -1,
        csv_cell(pkn.name(edge.target)), uses[number],
        family.empty() ? 0.0 : static_cast<double>(uses[number]) / static_cast<double>(family.size()));
  return text;
}

}  // namespace boolfit
