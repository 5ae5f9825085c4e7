#include "analysis/ode.hpp"

#include <algorithm>

#include "boolfit/model/error.hpp"
#include "io/names.hpp"

namespace boolfit {
namespace {

constexpr std::size_t max_expansions = 1'000'000;
constexpr double steps_per_round = 32, rounds_at_once = 8;

Function cofactor(const Function& function, Literal given) {
  Function rest;
  for (Term term : function) {
    if (std::ranges::binary_search(term, Literal{given.node, !given.value})) continue;
    std::erase(term, given);
    rest.push_back(std::move(term));
  }
  sort_unique(rest);
  return rest;
}

bool shares_regulators(const Function& function) {
  std::vector<Node> regulators;
  for (const Term& term : function)
    for (const Literal literal : term) regulators.push_back(literal.node);
  std::ranges::sort(regulators);
  return std::ranges::adjacent_find(regulators) != regulators.end();
}

/// Adds terms for `path` and `function`, of which no two hold together. Their sum is the multilinear
/// extension.
void add_exclusive_terms(const Function& function, Term& path, Function& terms, std::size_t& expansions) {
  if (function.empty()) return;
  if (function.front().empty()) return terms.push_back(path);
  if (++expansions > max_expansions)
    throw InputError("the model's functions are too intricate for ODEs; use Boolean updates");
  const Node regulator = std::ranges::min_element(function, {}, &Term::size)->front().node;
  for (const bool value : {false, true}) {
    path.push_back({regulator, value});
    add_exclusive_terms(cofactor(function, path.back()), path, terms, expansions);
    path.pop_back();
  }
}

}  // namespace

LogicOde::LogicOde(const Network& network, Hill hill) {
  const double threshold = std::pow(hill.k, hill.n);
  const auto half = static_cast<float>(std::max(threshold / (1 + threshold), 1e-30));
  std::size_t expansions = 0;
  for (const Function& function : network.functions) {
    kinetics::Law& law = laws_.emplace_back();
    law.exponent = static_cast<float>(hill.n);
    law.exclusive = shares_regulators(function);
    Function exclusive;
    if (Term path; law.exclusive) add_exclusive_terms(function, path, exclusive, expansions);
    for (const Term& term : law.exclusive ? exclusive : function)
      for (const Literal& literal : term) law.factors.push_back({literal, half, &literal == &term.back()});
    // A function that never holds still pulls its node down.
    if (law.factors.empty() && !function.empty()) law.factors.push_back({function[0][0], half, true, 0});
  }
}

bool LogicOde::advance(const Experiment& condition, std::vector<float>& levels, double rounds) const {
  const auto steps = static_cast<std::size_t>(std::ceil(rounds * steps_per_round));
  kinetics::Protocol protocol(laws_.size(), {}, {},
                              std::vector(steps, static_cast<float>(rounds / static_cast<double>(steps))));
  for (Node node = 0; node < laws_.size(); ++node) {
    std::fill_n(&protocol.start[node * protocol.lanes], protocol.lanes, levels[node]);
    std::fill_n(&protocol.free[node * protocol.lanes], protocol.lanes, !condition.clamp(node));
  }
  kinetics::Integrator integrator(protocol);
  for (Node node = 0; node < laws_.size(); ++node) integrator.set(node, laws_[node]);
  integrator.run();
  bool moved = false;
  for (Node node = 0; node < laws_.size(); ++node) {
    const float level = integrator.course(node)[steps * protocol.lanes];
    moved |= std::exchange(levels[node], level) != level;
  }
  return moved;
}

std::vector<std::vector<float>> LogicOde::integrate(const Experiment& condition, const State& start,
                                                    const std::vector<double>& rounds) const {
  std::vector<float> levels(start.size());
  for (Node node = 0; node < levels.size(); ++node)
    levels[node] = condition.clamp(node).value_or(start[node]);
  std::vector<std::vector<float>> course;
  bool settled = false;
  for (double now = 0; const double round : rounds) {
    while (now + rounds_at_once < round && !settled) {
      settled = !advance(condition, levels, rounds_at_once);
      now += rounds_at_once;
    }
    if (now < round && !settled) advance(condition, levels, round - now);
    now = round;
    course.push_back(levels);
  }
  return course;
}

}  // namespace boolfit
