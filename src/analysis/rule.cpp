#include "analysis/rule.hpp"

#include <algorithm>

#include "io/names.hpp"

namespace boolfit::kinetics {
namespace {

float logistic(float logit) { return 1 / (1 + std::exp(-std::clamp(logit, -12.F, 12.F))); }

std::vector<Literal> literals_of(const Function& function) {
  std::vector<Literal> literals;
  for (const Term& term : function) literals.insert(literals.end(), term.begin(), term.end());
  return literals;
}

/// Sorted, without terms that are empty or that others make needless.
Function tidied(Function function) {
  for (Term& term : function) sort_unique(term);
  std::erase_if(function, [](const Term& term) {
    return term.empty() || std::ranges::adjacent_find(term, {}, &Literal::node) != term.end();
  });
  sort_unique(function);
  Function kept;
  for (const Term& term : function) {
    const auto absorbs = [&](const Term& other) {
      return other != term && std::ranges::includes(term, other);
    };
    if (std::ranges::none_of(function, absorbs)) kept.push_back(term);
  }
  return kept;
}

}  // namespace

Rule::Rule(Function function, bool on, Typical typical) : function_(std::move(function)), on_(on) {
  constants.resize(function_.empty() ? 1 : first_strength + function_.size() + literals_of(function_).size());
  for (std::size_t i = 0; i < constants.size(); ++i) constants[i] = prior(i, typical).centre;
}

Rule::Prior Rule::prior(std::size_t constant, Typical typical) const {
  // Weak priors towards the Boolean values: no basal activity, full strength, and a threshold of a half.
  constexpr float nearly_boolean = 4.5;
  if (function_.empty()) return {on_ ? 2.5F : -2.5F, 2.5};
  if (constant == basal) return {-nearly_boolean, 1.5};
  if (constant == log_rate) return {typical.log_rate, 1};
  if (constant == slack) return {typical.slack, 1};
  if (constant < first_strength + function_.size()) return {nearly_boolean, 1.5};
  return {0, 0.4F};
}

double Rule::surprise(Typical typical) const {
  double sum = 0;
  for (std::size_t i = 0; i < constants.size(); ++i) {
    const auto [centre, deviation] = prior(i, typical);
    sum += std::pow((constants[i] - centre) / deviation, 2) / 2;
  }
  return sum;
}

Rule Rule::edited(Function function, Typical typical) const {
  Rule rule(std::move(function), on_, typical);
  if (function_.empty() || rule.function_.empty()) return rule;
  rule.constants[log_rate] = constants[log_rate];
  rule.constants[slack] = constants[slack];
  const std::vector<Literal> old = literals_of(function_);
  std::size_t next = first_strength + rule.function_.size();
  for (const Literal literal : literals_of(rule.function_)) {
    const std::size_t place = std::ranges::find(old, literal) - old.begin();
    if (place < old.size()) rule.constants[next] = constants[first_strength + function_.size() + place];
    ++next;
  }
  return rule;
}

void Rule::shift(Typical from, Typical to) {
  if (function_.empty()) return;
  constants[log_rate] += to.log_rate - from.log_rate;
  constants[slack] += to.slack - from.slack;
}

void Rule::compile(Law& law) const {
  law.factors.clear();
  law.basal = logistic(constants[basal]);
  law.seed = on_;
  if (function_.empty()) return;
  law.rate = std::exp(std::clamp(constants[log_rate], -30.F, 30.F));
  law.slack = logistic(constants[slack]);
  std::size_t threshold = first_strength + function_.size();
  for (std::size_t t = 0; t < function_.size(); ++t) {
    for (const Literal literal : function_[t]) {
      const float power = law.power(std::clamp(logistic(constants[threshold++]), 0.01F, 0.99F));
      law.factors.push_back({literal, power / (1 - power)});
    }
    law.factors.back().ends_term = true;
    law.factors.back().strength = logistic(constants[first_strength + t]);
  }
}

void load(Integrator& integrator, const Model& model) {
  Law law;
  for (Node node = 0; node < model.size(); ++node) {
    model[node].compile(law);
    integrator.set(node, law);
  }
}

std::vector<Literal> regulators_of(const Function& function) {
  std::vector<Literal> literals = literals_of(function);
  sort_unique(literals);
  return literals;
}

Function without(Function function, Literal literal, bool holds) {
  for (Term& term : function)
    if (std::erase(term, literal) > 0 && !holds) term.clear();
  return tidied(std::move(function));
}

double function_price(const Function& function) {
  // A node that the PKN gives regulators is expected to have some.
  constexpr double unregulated = 4, regulator = 1.5, repeat = 2;
  if (function.empty()) return unregulated;
  const auto all = static_cast<double>(literals_of(function).size());
  const auto distinct = static_cast<double>(regulators_of(function).size());
  // A term of inhibitors alone needs an activator that nobody has named.
  const auto unprompted = [](const Term& term) { return std::ranges::none_of(term, &Literal::value); };
  return regulator * distinct + repeat * (all - distinct) +
         static_cast<double>(std::ranges::count_if(function, unprompted));
}

std::vector<Function> neighbours(const Function& function, std::vector<Literal> regulators, Random& random) {
  constexpr std::size_t most_regulators = 8, most_neighbours = 48;
  random.shuffle(regulators);
  regulators.resize(std::min(regulators.size(), most_regulators));
  const std::vector<Literal> used = regulators_of(function);

  std::vector<Function> found{{}};
  const auto add = [&](auto edit) { edit(found.emplace_back(function)); };
  const auto in_every_term = [&](auto edit) { add([&](Function& f) { std::ranges::for_each(f, edit); }); };
  for (const Literal old : used)
    for (const bool holds : {false, true}) found.push_back(without(function, old, holds));
  for (const Literal fresh : regulators) {
    found.push_back({{fresh}});
    add([&](Function& f) { f.push_back({fresh}); });
    in_every_term([&](Term& term) { term.push_back(fresh); });
    if (std::ranges::binary_search(used, fresh)) continue;
    for (const Literal old : used) in_every_term([&](Term& term) { std::ranges::replace(term, old, fresh); });
  }
  for (const std::size_t t : random.choose(most_regulators, function.size())) {
    add([&](Function& f) { f[t].clear(); });
    for (const Literal fresh : regulators) add([&](Function& f) { f[t].push_back(fresh); });
    for (const std::size_t other : random.choose(most_regulators, t))
      add([&](Function& f) { f[t].append_range(std::exchange(f[other], {})); });
    for (const std::size_t place : random.choose(most_regulators, function[t].size())) {
      const Literal old = function[t][place];
      add([&](Function& f) { std::erase(f[t], old); });
      add([&](Function& f) { std::erase(f[t], old), f.push_back({old}); });
      for (const Literal fresh : regulators)
        if (!std::ranges::binary_search(used, fresh))
          add([&](Function& f) { f[t][place] = fresh, f.push_back(function[t]); });
    }
  }
  for (Function& neighbour : found) neighbour = tidied(std::move(neighbour));
  sort_unique(found);
  std::erase(found, function);
  random.shuffle(found);
  found.resize(std::min(found.size(), most_neighbours));
  return found;
}

}  // namespace boolfit::kinetics
