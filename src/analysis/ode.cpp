#include "analysis/ode.hpp"

#include <algorithm>
#include <boost/numeric/odeint/integrate/integrate_times.hpp>
#include <boost/numeric/odeint/stepper/generation/generation_controlled_runge_kutta.hpp>
#include <boost/numeric/odeint/stepper/generation/generation_runge_kutta_dopri5.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta_dopri5.hpp>

#include "boolfit/model/error.hpp"

namespace boolfit {
namespace {

constexpr std::size_t max_decisions = 1'000'000;

Function cofactor(const Function& function, Literal given) {
  Function rest;
  for (Term term : function) {
    if (std::binary_search(term.begin(), term.end(), Literal{given.node, !given.value})) continue;
    std::erase(term, given);
    rest.push_back(std::move(term));
  }
  std::sort(rest.begin(), rest.end());
  rest.erase(std::unique(rest.begin(), rest.end()), rest.end());
  return rest;
}

}  // namespace

LogicOde::LogicOde(const Network& network, Hill hill) : hill_(hill) {
  for (Node node = 0; node < network.functions.size(); ++node) {
    std::map<Function, std::size_t> known;
    if (!network.functions[node].empty()) roots_.emplace_back(node, expand(network.functions[node], known));
  }
}

std::size_t LogicOde::expand(const Function& function, std::map<Function, std::size_t>& known) {
  if (function.empty()) return 0;
  if (function.front().empty()) return 1;
  if (const auto found = known.find(function); found != known.end()) return found->second;
  if (decisions_.size() > max_decisions)
    throw InputError("the model's functions are too intricate for ODEs; use Boolean updates");
  // Finishing the shortest term first keeps the diagram linear when no regulator is in two terms.
  const auto shorter = [](const Term& a, const Term& b) { return a.size() < b.size(); };
  Decision decision{std::min_element(function.begin(), function.end(), shorter)->front().node};
  for (const bool value : {false, true})
    decision.children[value] = expand(cofactor(function, {decision.regulator, value}), known);
  decisions_.push_back(decision);
  return known[function] = decisions_.size() - 1;
}

std::vector<std::vector<double>> LogicOde::integrate(const Experiment& condition, const State& start,
                                                     const std::vector<double>& rounds) const {
  namespace odeint = boost::numeric::odeint;
  using Levels = std::vector<double>;
  Levels levels(start.size()), effects(start.size()), values(decisions_.size());
  for (Node node = 0; node < levels.size(); ++node)
    levels[node] = condition.clamp(node).value_or(start[node]);
  values[1] = 1;
  const double half = std::pow(hill_.k, hill_.n);
  const auto system = [&](const Levels& x, Levels& slopes, double /*time*/) {
    for (Node node = 0; node < x.size(); ++node) {
      const double power = std::pow(std::clamp(x[node], 0.0, 1.0), hill_.n);
      effects[node] = (1 + half) * power / (power + half);
    }
    for (std::size_t i = 2; i < decisions_.size(); ++i) {
      const auto& [regulator, children] = decisions_[i];
      values[i] = std::lerp(values[children[0]], values[children[1]], effects[regulator]);
    }
    std::fill(slopes.begin(), slopes.end(), 0);
    for (const auto& [node, root] : roots_) slopes[node] = values[root] - x[node];
    for (const Literal clamp : condition.clamps) slopes[clamp.node] = 0;
  };
  std::vector<Levels> course;
  odeint::integrate_times(odeint::make_controlled(1e-7, 1e-7, odeint::runge_kutta_dopri5<Levels>()), system,
                          levels, rounds.begin(), rounds.end(), 0.01,
                          [&](const Levels& x, double /*time*/) { course.push_back(x); });
  return course;
}

}  // namespace boolfit
