#include <algorithm>
#include <limits>

#include "brute_force.hpp"

namespace boolfit::brute {
namespace {

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

template <class Sorted>
bool contains(const Sorted& whole, const Sorted& part) {
  return std::includes(whole.begin(), whole.end(), part.begin(), part.end());
}

bool contains(const Network& whole, const Network& part) {
  for (std::size_t node = 0; node < whole.functions.size(); ++node)
    if (!contains(whole.functions[node], part.functions[node])) return false;
  return true;
}

template <class Item>
bool has(const std::vector<Item>& items, const Item& item) {
  return std::find(items.begin(), items.end(), item) != items.end();
}

bool opposed(const Term& a, const Term& b) {
  return std::ranges::any_of(a, [&](Literal l) { return has(b, Literal{l.node, !l.value}); });
}

/// Admissibility rules 1 and 2.
bool compatible(const Term& a, const Term& b) { return !contains(a, b) && !contains(b, a) && !opposed(a, b); }

const PartialFunction* partial_function(const Problem& problem, Node node) {
  for (const PartialFunction& partial : problem.constraints.partial_functions)
    if (partial.node == node) return &partial;
  return nullptr;
}

bool allowed_term(const Problem& problem, const IdentifyOptions& options, Node node, const Term& term) {
  if (has(problem.constraints.control_nodes, node)) return false;
  if (opposed(term, term) || !contains(problem.pkn.regulators(node), term)) return false;
  if (options.max_clause_length && term.size() > options.max_clause_length) return false;
  const PartialFunction* partial = partial_function(problem, node);
  return !partial || has(partial->terms, term) ||
         std::ranges::any_of(partial->stems, [&](const Term& stem) { return contains(term, stem); });
}

bool has_required_terms(const Problem& problem, Node node, const Function& function) {
  const PartialFunction* partial = partial_function(problem, node);
  if (!partial) return true;
  for (const Term& stem : partial->stems)
    if (std::ranges::none_of(function, [&](const Term& term) { return contains(term, stem); })) return false;
  return std::ranges::all_of(partial->terms, [&](const Term& term) { return has(function, term); });
}

/// Adds `function` and all that extend it by `terms` from `first` on, with at most `room` more literals.
void extend(Function& function, const std::vector<Term>& terms, std::size_t first, std::size_t room,
            std::size_t most, std::vector<Function>& found) {
  found.push_back(function);
  for (std::size_t i = first; i < terms.size() && found.size() <= most; ++i) {
    if (terms[i].size() > room) continue;
    if (!std::ranges::all_of(function, [&](const Term& term) { return compatible(term, terms[i]); }))
      continue;
    function.push_back(terms[i]);
    extend(function, terms, i + 1, room - terms[i].size(), most, found);
    function.pop_back();
  }
}

/// With the weight forced, networks past the forced size affect nothing, so wide nodes stay affordable.
std::size_t largest_relevant_size(const IdentifyOptions& options) {
  if (!options.force_weight || !options.force_size) return unlimited;
  return *options.force_size + options.mincard_tolerance;
}

/// Admissibility rules 3 and 4.
bool connected(const Problem& problem, const IdentifyOptions& options, const Network& network) {
  const Node size = problem.pkn.size();
  std::vector<char> observed(size), controlled(size);
  for (const Node node : problem.data.readouts) observed[node] = true;
  for (const auto& column : problem.constraints.fixpoints)
    for (const Literal known : column) observed[known.node] = true;
  for (const Node node : problem.data.stimuli) controlled[node] = true;
  for (const Node node : problem.constraints.control_nodes) controlled[node] = true;
  for (const Node node : problem.data.inhibitors)
    for (const Experiment& experiment : problem.data.experiments)
      controlled[node] |= problem.constraints.rest != Rest::none && experiment.clamp(node) == false;

  std::vector<std::pair<Node, Node>> edges;
  for (Node target = 0; target < size; ++target)
    for (const Term& term : network.functions[target])
      for (const Literal literal : term) edges.emplace_back(literal.node, target);
  for (Node round = 0; round < size; ++round) {
    for (const auto& [source, target] : edges) {
      observed[source] |= observed[target];
      controlled[target] |= controlled[source];
    }
  }
  const bool needs_control = options.fully_controllable && !problem.data.stimuli.empty();
  return std::ranges::all_of(
      edges, [&](auto edge) { return observed[edge.second] && (!needs_control || controlled[edge.first]); });
}

bool allowed_functions(const Problem& problem, const IdentifyOptions& options, const Network& network) {
  for (Node node = 0; node < problem.pkn.size(); ++node) {
    const Function& function = network.functions[node];
    if (!has_required_terms(problem, node, function)) return false;
    for (std::size_t i = 0; i < function.size(); ++i) {
      if (!allowed_term(problem, options, node, function[i])) return false;
      for (std::size_t j = 0; j < i; ++j)
        if (!compatible(function[i], function[j])) return false;
    }
  }
  return true;
}

std::vector<Network> admissible_networks(const Problem& problem, const IdentifyOptions& options) {
  std::vector<Network> result;
  if (options.candidates) {
    for (std::size_t i = 0; i < options.candidates->size(); ++i) {
      const Network network = options.candidates->network(i);
      if (allowed_functions(problem, options, network) && connected(problem, options, network) &&
          !has(result, network))
        result.push_back(network);
    }
    return result;
  }
  const auto choices = function_choices(problem, options, unlimited);
  std::size_t count = 1;
  for (const auto& functions : choices) count *= functions.size();
  Network network{std::vector<Function>(choices.size())};
  for (std::size_t number = 0; number < count; ++number) {
    for (std::size_t node = 0, rest = number; node < choices.size(); rest /= choices[node++].size())
      network.functions[node] = choices[node][rest % choices[node].size()];
    if (connected(problem, options, network)) result.push_back(network);
  }
  return result;
}

}  // namespace

std::vector<std::vector<Function>> function_choices(const Problem& problem, const IdentifyOptions& options,
                                                    std::size_t most) {
  std::vector<std::vector<Function>> choices(problem.pkn.size());
  for (Node node = 0; node < problem.pkn.size(); ++node) {
    const auto& regulators = problem.pkn.regulators(node);
    std::vector<Term> terms;
    for (unsigned subset = 1; subset < 1U << regulators.size(); ++subset) {
      Term term;
      for (std::size_t i = 0; i < regulators.size(); ++i)
        if (subset >> i & 1) term.push_back(regulators[i]);
      if (allowed_term(problem, options, node, term)) terms.push_back(term);
    }
    std::sort(terms.begin(), terms.end());
    Function empty;
    extend(empty, terms, 0, largest_relevant_size(options), most, choices[node]);
    if (choices[node].size() > most) return {};
    most /= choices[node].size();
    std::erase_if(choices[node], [&](const Function& f) { return !has_required_terms(problem, node, f); });
  }
  return choices;
}

Answer identify(const Problem& problem, const IdentifyOptions& options) {
  Answer answer{std::nullopt, Family(problem.pkn.size())};
  const std::vector<Network> networks = admissible_networks(problem, options);
  std::vector<std::optional<Weight>> weights;
  for (const Network& network : networks) {
    const auto own = weights.emplace_back(score(problem, network, options));
    if (own && (!answer.score || own < answer.score)) answer.score = own;
  }
  if (options.force_weight) answer.score = options.force_weight;
  if (!answer.score) return answer;

  std::vector<std::pair<std::size_t, std::size_t>> fitting;  // Size and position.
  for (std::size_t i = 0; i < networks.size(); ++i)
    if (weights[i] && weights[i] <= *answer.score + options.weight_tolerance)
      fitting.emplace_back(networks[i].size(), i);
  if (fitting.empty()) return answer;
  std::sort(fitting.begin(), fitting.end());

  const std::size_t largest = options.family == FamilyKind::mincard
                                  ? options.force_size.value_or(fitting[0].first) + options.mincard_tolerance
                                  : options.force_size.value_or(unlimited);
  std::vector<std::size_t> kept;
  for (const auto& [size, index] : fitting) {
    const Network& network = networks[index];
    // Whatever contains a fitting network contains a minimal one, which is smaller and so came earlier.
    const auto inside = [&](std::size_t other) { return contains(network, networks[other]); };
    if (size > largest || (options.family != FamilyKind::all && std::ranges::any_of(kept, inside))) continue;
    kept.push_back(index);
    answer.networks.add(network);
  }
  return answer;
}

}  // namespace boolfit::brute
