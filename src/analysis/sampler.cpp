#include "analysis/sampler.hpp"

#include <algorithm>
#include <numeric>

#include "boolfit/model/error.hpp"

namespace boolfit::kinetics {
namespace {

Model model_of(const Network& network, const State& rest) {
  Model model;
  for (Node node = 0; node < rest.size(); ++node)
    model.emplace_back(network.functions[node], rest[node], Typical());
  return model;
}

/// The least of costs that each have this added is a draw by their probabilities.
double gumbel(Random& random) { return std::log(-std::log1p(-random.uniform()) + 1e-300); }

}  // namespace

Network Draw::network() const {
  Network network;
  for (const Rule& rule : model) network.functions.push_back(rule.function());
  return network;
}

Sampler::Sampler(const Problem& problem, const Observations& observations, const Network& network,
                 const State& rest, std::uint64_t seed, const std::atomic<bool>* cancel)
    : problem_(problem), fit_(observations, model_of(network, rest), {}), random_(seed), cancel_(cancel) {
  fit_.find_typical();
}

Sampler::Sampler(const Sampler& other, const Observations& observations, std::uint64_t seed)
    : problem_(other.problem_),
      fit_(observations, other.model(), other.fit_.typical()),
      random_(seed),
      cancel_(other.cancel_) {}

bool Sampler::adjustable(Node node) const {
  return !std::ranges::binary_search(problem_.data.stimuli, node) || !model()[node].function().empty();
}

bool Sampler::editable(Node node) const {
  const Constraints& constraints = problem_.constraints;
  return !problem_.pkn.regulators(node).empty() && !std::ranges::binary_search(problem_.data.stimuli, node) &&
         !std::ranges::contains(constraints.control_nodes, node) &&
         !std::ranges::contains(constraints.partial_functions, node, &PartialFunction::node);
}

void Sampler::refit_with_regulators(Node node) {
  // A node's constants trade off against its regulators', so one at a time they would creep.
  constexpr std::size_t most_constants = 24;
  std::vector<Node> family{node};
  std::vector<Literal> regulators = regulators_of(model()[node].function());
  random_.shuffle(regulators);
  std::size_t constants = model()[node].constants.size();
  for (const auto [regulator, sign] : regulators) {
    if (!adjustable(regulator) || std::ranges::contains(family, regulator)) continue;
    constants += model()[regulator].constants.size();
    if (constants <= most_constants) family.push_back(regulator);
  }
  fit_.focus(std::move(family));
  fit_.refine(1);
}

std::vector<Rule> Sampler::candidates(Node node) {
  const Rule& current = model()[node];
  std::vector<Rule> rules;
  for (const Model& other : others_) {
    const Function& function = other[node].function();
    if (function != current.function() && !std::ranges::contains(rules, function, &Rule::function))
      rules.push_back(other[node]);
  }
  for (Function& function : neighbours(current.function(), problem_.pkn.regulators(node), random_))
    if (!std::ranges::contains(rules, function, &Rule::function))
      rules.push_back(current.edited(std::move(function), fit_.typical()));
  return rules;
}

void Sampler::redraw(Node node) {
  const std::vector<Rule> rules = candidates(node);
  fit_.focus({node});
  constexpr int iterations = 4;
  const auto fitted_cost = [&](double rival) {
    const double price = function_price(model()[node].function()) + gumbel(random_);
    return price + (fit_.observed() ? fit_.refine(iterations, rival - price) : 0);
  };
  double least = fitted_cost(HUGE_VAL);
  Rule chosen = model()[node];

  // A fit costs some twenty runs, so it is kept for those that do best as they are, and one more by lot.
  constexpr std::size_t shortlist = 3;
  std::vector<std::pair<double, const Rule*>> ranking;
  for (const Rule& rule : rules) {
    throw_if_cancelled(cancel_);
    ranking.emplace_back(fit_.replace(node, rule) + function_price(rule.function()) + gumbel(random_), &rule);
  }
  std::ranges::sort(ranking);
  if (ranking.size() > shortlist + 1) {
    const std::size_t others = ranking.size() - shortlist;
    ranking[shortlist] = ranking[shortlist + std::min(random_.below(others), random_.below(others))];
    ranking.resize(shortlist + 1);
  }
  for (const auto& [ignored, rule] : ranking) {
    throw_if_cancelled(cancel_);
    fit_.replace(node, *rule);
    if (const double cost = fitted_cost(least); cost < least) least = cost, chosen = model()[node];
  }
  fit_.replace(node, chosen);
}

void Sampler::settle(std::uint64_t work) {
  const std::uint64_t end = fit_.work() + work;
  fit_.adapt();
  for (Node node = 0; node < model().size() && fit_.work() < end; ++node) {
    throw_if_cancelled(cancel_);
    if (adjustable(node)) refit_with_regulators(node);
  }
}

std::vector<Draw> Sampler::walk(double effort) {
  constexpr double usual_work = 2e7, usual_sweeps = 16;
  // A round's work grows with the square of the nodes, from 30 on. The budget follows that only so far.
  const double size = std::clamp(static_cast<double>(model().size()) / 30, 1.0, 2.5);
  const auto work = static_cast<std::uint64_t>(effort * usual_work * size * size);
  const auto sweeps = std::lround(effort * usual_sweeps);
  const std::uint64_t end = fit_.work() + work;
  settle(work / 4);
  std::vector<Node> nodes(model().size());
  std::ranges::iota(nodes, 0);
  std::vector<Draw> draws;
  do {
    fit_.adapt();
    random_.shuffle(nodes);
    for (const Node node : nodes) {
      throw_if_cancelled(cancel_);
      if (fit_.work() >= end) break;
      if (editable(node)) redraw(node);
      if (adjustable(node)) refit_with_regulators(node);
    }
    draws.push_back(draw());
  } while (std::ssize(draws) < sweeps && fit_.work() < end);
  draws.erase(draws.begin(), draws.begin() + std::ssize(draws) / 2);
  return draws;
}

void Sampler::add_needed_edges(Node node, std::vector<TargetTerm>& edges) {
  constexpr double clearly = 3;
  const Rule rule = model()[node];
  fit_.focus({node});
  if (!fit_.observed()) return;
  const double present = fit_.data_cost();
  for (const Literal regulator : regulators_of(rule.function())) {
    throw_if_cancelled(cancel_);
    const auto worse = [&](bool holds) {
      fit_.replace(node, rule.edited(without(rule.function(), regulator, holds), fit_.typical()));
      return fit_.data_cost() > present + clearly;
    };
    if (worse(true) && worse(false)) edges.push_back({node, {regulator}});
  }
  fit_.replace(node, rule);
}

std::vector<TargetTerm> Sampler::needed_edges() {
  std::vector<TargetTerm> edges;
  for (Node node = 0; node < model().size(); ++node) add_needed_edges(node, edges);
  return edges;
}

Draw Sampler::draw() const {
  Draw result{model(), fit_.scales(), State(model().size())};
  for (Node node = 0; node < model().size(); ++node)
    result.rest[node] = fit_.integrator().resting_level(node) > 0.5;
  return result;
}

double Sampler::cost(double noise) {
  double sum = fit_.misfit(noise);
  for (const Rule& rule : model()) sum += function_price(rule.function());
  return sum;
}

}  // namespace boolfit::kinetics
