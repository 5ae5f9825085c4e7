#include "boolfit/model/compression.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "boolfit/model/error.hpp"
#include "boolfit/model/graph.hpp"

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

/// A signed graph from which nodes can be taken out.
class ShrinkingGraph {
 public:
  ShrinkingGraph(const Pkn& pkn, const std::vector<bool>& present)
      : inputs_(pkn.size()), outputs_(pkn.size()) {
    for (Node target = 0; target < pkn.size(); ++target)
      for (const Literal regulator : pkn.regulators(target))
        if (present[target] && present[regulator.node]) add(regulator, target);
  }

  const std::set<Literal>& inputs(Node node) const { return inputs_[node]; }

  /// Whether the node has only one regulator or one target, and joining the two sides makes no self-loop.
  bool can_bypass(Node node) const {
    const auto one_node = [](const std::set<Literal>& ends) {
      return ends.empty() || ends.begin()->node == ends.rbegin()->node;
    };
    const bool one_input = one_node(inputs_[node]);
    const auto &few = one_input ? inputs_[node] : outputs_[node],
               &others = one_input ? outputs_[node] : inputs_[node];
    return one_node(few) && std::ranges::none_of(few, [&](Literal end) {
             return others.contains({end.node, false}) || others.contains({end.node, true});
           });
  }

  /// Joins the node's regulators to its targets, and tells `changed` of each of them.
  template <class Changed>
  void bypass(Node node, Changed changed) {
    const std::set<Literal> inputs = std::exchange(inputs_[node], {}),
                            outputs = std::exchange(outputs_[node], {});
    for (const Literal input : inputs) {
      outputs_[input.node].erase({node, input.value});
      changed(input.node);
      for (const Literal output : outputs) add({input.node, input.value == output.value}, output.node);
    }
    for (const Literal output : outputs) {
      inputs_[output.node].erase({node, output.value});
      changed(output.node);
    }
  }

 private:
  void add(Literal regulator, Node target) {
    inputs_[target].insert(regulator);
    outputs_[regulator.node].insert({target, regulator.value});
  }

  std::vector<std::set<Literal>> inputs_, outputs_;
};

/// Finds the original edges that a compressed one stands for: those on the paths between its ends that have
/// its sign and pass only through bypassed nodes.
class PathFinder {
 public:
  explicit PathFinder(const Compression& compression)
      : pkn_(compression.original), targets_(signed_targets(pkn_)), bypassed_(pkn_.size()) {
    for (const Node node : compression.bypassed) bypassed_[node] = true;
    for (Node node = 0; node < pkn_.size(); ++node) {
      first_edge_.push_back(edges.size());
      for (const auto [target, sign] : targets_[node]) edges.push_back({{node, sign}, target});
    }
  }

  /// Positions among `edges`, some of them twice.
  std::vector<std::size_t> edges_behind(Literal regulator, Node target) const {
    // The target is reached as if it were on, so the regulator starts at the value that turns it on.
    const std::vector<bool> turns_on =
        reachable(2 * pkn_.size(), {vertex({target, true})}, [&](Node at, const auto& go) {
          for (const auto [node, sign] : pkn_.regulators(at / 2))
            if (bypassed_[node]) go(vertex({node, sign == (at % 2 == 1)}));
        });
    std::vector<std::size_t> found;
    reachable(2 * pkn_.size(), {vertex(regulator)}, [&](Node at, const auto& go) {
      std::size_t edge = first_edge_[at / 2];
      for (const auto [node, sign] : targets_[at / 2]) {
        const Node next = vertex({node, sign == (at % 2 == 1)});
        if (turns_on[next]) found.push_back(edge);
        if (turns_on[next] && bypassed_[node]) go(next);
        ++edge;
      }
    });
    return found;
  }

  std::vector<EdgeUse> edges;  // By regulator.

 private:
  static Node vertex(Literal literal) { return 2 * literal.node + literal.value; }

  const Pkn& pkn_;
  std::vector<std::vector<Literal>> targets_;
  std::vector<bool> bypassed_;
  std::vector<std::size_t> first_edge_;
};

}  // namespace

Compression compress(Problem& problem, const std::atomic<bool>* cancel) {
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
  // Sweeps over the nodes in order, again and again, but visits only those whose edges have changed.
  std::set<Node> waiting;
  const auto consider = [&](Node node) {
    if (!named[node] && present[node] && !pkn.regulators(node).empty()) waiting.insert(node);
  };
  for (Node node = 0; node < pkn.size(); ++node) consider(node);
  for (Node node = 0; !waiting.empty();) {
    throw_if_cancelled(cancel);
    const auto next = waiting.lower_bound(node);
    node = waiting.extract(next == waiting.end() ? waiting.begin() : next).value();
    if (!graph.can_bypass(node)) continue;
    result.bypassed.push_back(node);
    present[node] = false;
    graph.bypass(node, consider);
  }
  std::sort(result.bypassed.begin(), result.bypassed.end());

  // The order of the nodes is kept, so whatever was sorted stays so.
  problem.pkn = {};
  std::vector<Node> renumbered(pkn.size());
  for (Node node = 0; node < pkn.size(); ++node) {
    if (!present[node]) continue;
    renumbered[node] = problem.pkn.add_node(pkn.name(node));
    result.kept.push_back(node);
  }
  each_named_node(problem, [&](Node& node) { node = renumbered[node]; });
  for (const Node node : result.kept)
    for (const auto [regulator, sign] : graph.inputs(node))
      problem.pkn.add_edge({renumbered[regulator], sign}, renumbered[node]);
  return result;
}

std::vector<EdgeUse> original_edge_uses(const Compression& compression, const Family& family) {
  PathFinder paths(compression);
  std::map<std::pair<Literal, Node>, std::vector<std::size_t>> behind;
  std::vector<std::vector<const std::vector<std::size_t>*>> by_term;
  for (const auto& [target, term] : family.terms()) {
    auto& lists = by_term.emplace_back();
    for (const Literal literal : term) {
      const auto [entry, added] = behind.try_emplace({literal, target});
      if (added)
        entry->second =
            paths.edges_behind({compression.kept[literal.node], literal.value}, compression.kept[target]);
      lists.push_back(&entry->second);
    }
  }
  std::vector<EdgeUse> uses = std::move(paths.edges);
  std::vector<std::size_t> last_user(uses.size(), family.size());
  for (std::size_t index = 0; index < family.size(); ++index)
    for (const TermId id : family.row(index))
      for (const auto* edges : by_term[id])
        for (const std::size_t edge : *edges)
          uses[edge].networks += std::exchange(last_user[edge], index) != index;
  std::ranges::sort(uses, {}, [](const EdgeUse& use) { return std::pair(use.regulator, use.target); });
  return uses;
}

}  // namespace boolfit
