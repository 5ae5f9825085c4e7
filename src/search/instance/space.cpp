#include "search/instance/space.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "boolfit/model/error.hpp"
#include "boolfit/model/graph.hpp"

namespace boolfit::search {
namespace {

constexpr std::size_t most_nodes = 20'000, most_open_literals = 12;

std::vector<bool> spread(const std::vector<char>& marked, const std::vector<std::vector<Node>>& neighbours) {
  std::vector<Node> from;
  for (Node node = 0; node < marked.size(); ++node)
    if (marked[node]) from.push_back(node);
  return reachable(marked.size(), from,
                   [&](Node node, const auto& go) { std::ranges::for_each(neighbours[node], go); });
}

template <class Value>
void make_set(std::vector<Value>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

}  // namespace

Space::Space(const Problem& problem)
    : regulators(problem.pkn.size()),
      twins(size()),
      binate(size()),
      listed(size()),
      input(size()),
      readout(size()),
      rank(size()) {
  for (const Node node : problem.data.stimuli) input[node] = 1;
  for (const Node node : problem.constraints.control_nodes) input[node] = 1;
  source = input;
  if (problem.constraints.rest != Rest::none)
    for (const Experiment& experiment : problem.data.experiments)
      for (const Literal clamp : experiment.clamps) source[clamp.node] = 1;
  for (const Node node : problem.data.readouts) readout[node] = 1;
  for (const auto& fixpoint : problem.constraints.fixpoints)
    for (const Literal known : fixpoint) readout[known.node] = 1;
}

Space::Space(const Problem& problem, std::size_t max_clause_length, bool fully_controllable)
    : Space(problem) {
  admissible = true;
  controllable = fully_controllable && !problem.data.stimuli.empty();
  if (max_clause_length) longest_term = max_clause_length;
  for (Node node = 0; node < size(); ++node) regulators[node] = problem.pkn.regulators(node);
  for (const Node node : problem.constraints.control_nodes) regulators[node].clear();

  std::vector<std::vector<Node>> targets(size()), sources(size());
  for (Node node = 0; node < size(); ++node)
    for (const Literal regulator : regulators[node]) targets[regulator.node].push_back(node);
  const std::vector<bool> driven = controllable ? spread(source, targets) : std::vector<bool>(size(), true);
  for (Node node = 0; node < size(); ++node) {
    std::erase_if(regulators[node], [&](Literal regulator) { return !driven[regulator.node]; });
    for (const Literal regulator : regulators[node]) sources[node].push_back(regulator.node);
  }
  const std::vector<bool> observed = spread(readout, sources);
  for (Node node = 0; node < size(); ++node)
    if (!observed[node]) regulators[node].clear();
  finish(problem.pkn);
  for (const PartialFunction& partial : problem.constraints.partial_functions)
    list_partial_function(partial, problem.pkn);
}

Space::Space(const Problem& problem, const Family& family) : Space(problem) {
  for (const auto& [target, term] : family.terms())
    regulators[target].insert(regulators[target].end(), term.begin(), term.end());
  for (const Node node : problem.constraints.control_nodes) regulators[node].clear();
  for (auto& literals : regulators) make_set(literals);
  finish(problem.pkn);
  for (const auto& [target, term] : family.terms())
    if (!regulators[target].empty()) listed[target].push_back(mask(target, term));
  if (ends_at_rest(problem.constraints.rest)) find_binate(family, problem.pkn);
}

void Space::find_binate(const Family& family, const Pkn& pkn) {
  std::vector<NodeTerm> terms;
  for (const auto& [target, term] : family.terms())
    terms.push_back({target, twins[target] ? mask(target, term) : 0});
  std::vector<Mask> used(size());
  for (std::size_t index = 0; index < family.size(); ++index) {
    for (const TermId id : family.row(index)) used[terms[id].node] |= terms[id].literals;
    for (const TermId id : family.row(index)) {
      const Node node = terms[id].node;
      const Mask literals = std::exchange(used[node], 0);
      binate[node] |= literals & literals >> 1 & twins[node];
      if (static_cast<std::size_t>(std::popcount(binate[node])) > most_open_literals)
        throw InputError(
            fmt::format("{} uses more than {} regulators with both signs, which is past the "
                        "limit for finding outcomes",
                        pkn.name(node), most_open_literals));
    }
  }
}

void Space::list_partial_function(const PartialFunction& partial, const Pkn& pkn) {
  const Node node = partial.node;
  std::vector<Mask>& terms = listed[node];
  for (const Term& term : partial.terms) terms.push_back(mask(node, term));
  for (const Term& stem : partial.stems) {
    const Mask fixed = mask(node, stem);
    if (!fixed && !stem.empty()) continue;
    if (regulators[node].size() - stem.size() > most_open_literals)
      throw InputError(
          fmt::format("an open term of {} leaves more than {} regulators open: name more of them",
                      pkn.name(node), most_open_literals));
    const Mask others = (bit(regulators[node].size()) - 1) & ~fixed;
    for (Mask extra = others; extra; extra = (extra - 1) & others) terms.push_back(fixed | extra);
    terms.push_back(fixed);
  }
  std::erase_if(terms, [&](Mask term) {
    return !term || (term & opposites(node, term)) ||
           static_cast<std::size_t>(std::popcount(term)) > longest_term;
  });
  make_set(terms);
  if (terms.empty()) regulators[node].clear();
}

void Space::finish(const Pkn& pkn) {
  if (size() > most_nodes)
    throw InputError(fmt::format("the PKN has {} nodes, and the search's limit is {}: use --compress", size(),
                                 most_nodes));
  for (Node node = 0; node < size(); ++node) {
    const auto& literals = regulators[node];
    if (literals.size() > most_regulators)
      throw InputError(
          fmt::format("{} has {} signed regulators, and the limit is {}: remove the least certain",
                      pkn.name(node), literals.size(), most_regulators));
    for (std::size_t i = 1; i < literals.size(); ++i)
      if (literals[i - 1].node == literals[i].node) twins[node] |= bit(i - 1);
  }
  // Breadth first from the sources.
  std::vector<std::vector<Node>> targets(size());
  std::vector<Node> starts;
  std::vector<char> seen = source;
  for (Node node = 0; node < size(); ++node) {
    for (const Literal regulator : regulators[node]) targets[regulator.node].push_back(node);
    if (source[node]) starts.push_back(node);
  }
  for (std::size_t i = 0; i < starts.size(); ++i)
    for (const Node next : targets[starts[i]])
      if (!std::exchange(seen[next], 1)) starts.push_back(next);
  for (Node node = 0; node < size(); ++node)
    if (!seen[node]) starts.push_back(node);

  // Next comes a node whose regulators all have their place, or failing that the one nearest the sources.
  std::vector<std::size_t> waiting(size());
  for (Node node = 0; node < size(); ++node) waiting[node] = regulators[node].size();
  seen.assign(size(), 0);
  for (const Node start : starts) {
    if (std::exchange(seen[start], 1)) continue;
    order.push_back(start);
    for (std::size_t i = order.size() - 1; i < order.size(); ++i)
      for (const Node next : targets[order[i]])
        if (--waiting[next] == 0 && !std::exchange(seen[next], 1)) order.push_back(next);
  }
  for (std::uint32_t position = 0; position < size(); ++position) rank[order[position]] = position;
}

// 0 if the node cannot have the term.
Mask Space::mask(Node node, const Term& term) const {
  const auto& literals = regulators[node];
  Mask result = 0;
  for (const Literal literal : term) {
    const auto found = std::lower_bound(literals.begin(), literals.end(), literal);
    if (found == literals.end() || *found != literal) return 0;
    result |= bit(found - literals.begin());
  }
  return result;
}

Network Space::network(std::span<const NodeTerm> terms) const {
  Network result{std::vector<Function>(size())};
  for (const NodeTerm own : terms) result.functions[own.node].push_back(term(own).term);
  for (Function& function : result.functions) std::sort(function.begin(), function.end());
  return result;
}

TargetTerm Space::term(NodeTerm term) const {
  TargetTerm result{term.node, {}};
  for_each_bit(term.literals, [&](std::uint32_t i) { result.term.push_back(regulators[term.node][i]); });
  return result;
}

std::vector<NodeTerm> observable_part(std::vector<NodeTerm> terms, const Space& space) {
  std::vector<std::vector<Node>> sources(space.size());
  for (const NodeTerm term : terms)
    for_each_bit(term.literals,
                 [&](std::uint32_t i) { sources[term.node].push_back(space.regulators[term.node][i].node); });
  const std::vector<bool> observable = spread(space.readout, sources);
  std::erase_if(terms, [&](NodeTerm term) { return !observable[term.node]; });
  return terms;
}

}  // namespace boolfit::search
