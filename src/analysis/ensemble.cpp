#include "boolfit/analysis/ensemble.hpp"

#include <algorithm>
#include <tuple>

#include "boolfit/analysis/random.hpp"
#include "boolfit/model/error.hpp"

namespace boolfit {
namespace {

std::vector<std::size_t> sampled_rows(const Family& family, std::size_t most, std::uint64_t seed) {
  return Random(seed).choose(most ? most : family.size(), family.size());
}

/// By node, the experiments that do not clamp it.
std::vector<std::vector<std::size_t>> free_experiments(const Problem& problem) {
  std::vector<std::vector<std::size_t>> by_node(problem.pkn.size());
  const auto& experiments = problem.data.experiments;
  for (Node node = 0; node < by_node.size(); ++node)
    for (std::size_t e = 0; e < experiments.size(); ++e)
      if (!experiments[e].points.empty() && !experiments[e].clamp(node)) by_node[node].push_back(e);
  return by_node;
}

State common_start(const Trace& trace, const std::vector<std::vector<std::size_t>>& voters) {
  State start(voters.size());
  for (Node node = 0; node < voters.size(); ++node) {
    std::size_t on = 0;
    for (const std::size_t e : voters[node]) on += trace[e].front()[node];
    start[node] = 2 * on > voters[node].size();
  }
  return start;
}

}  // namespace

Ensemble make_ensemble(const Problem& problem, const Family& family, std::size_t most,
                       const FitOptions& options) {
  const std::vector<std::size_t> rows = sampled_rows(family, most, options.seed);
  const Family drawn = family.select(rows);
  const auto voters = free_experiments(problem);
  std::vector<State> starts(rows.size());
  const std::vector<Fit> fits = fit(problem, drawn, options, [&](std::size_t i, const Witness& witness) {
    starts[i] = common_start(witness.trace, voters);
  });

  std::vector<std::size_t> undecided;
  std::vector<Weight> weights;
  for (std::size_t i = 0; i < fits.size(); ++i) {
    if (!fits[i].weight && fits[i].permissive_weight) undecided.push_back(i);
    if (const auto& weight = fits[i].weight) weights.push_back(*weight);
  }
  if (!undecided.empty()) {
    FitOptions permissive = options;
    permissive.semantics = Semantics::permissive;
    fit(problem, drawn.select(undecided), permissive, [&](std::size_t i, const Witness& witness) {
      starts[undecided[i]] = common_start(witness.trace, voters);
    });
  }

  throw_if_cancelled(options);
  Ensemble ensemble;
  ensemble.undecided = undecided.size();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (starts[i].empty()) continue;
    ensemble.rows.push_back(rows[i]);
    ensemble.starts.push_back(std::move(starts[i]));
  }
  if (ensemble.rows.empty())
    throw InputError(family.empty() ? "the networks file lists no network"
                                    : "no network meets the constraints");
  ensemble.networks = family.select(ensemble.rows);
  if (!weights.empty()) {
    ensemble.least_weight = *std::min_element(weights.begin(), weights.end());
    ensemble.greatest_weight = *std::max_element(weights.begin(), weights.end());
  }
  return ensemble;
}

std::optional<ClosestFit> best_fit(const Problem& problem, const Family& family, std::size_t most,
                                   const FitOptions& options) {
  if (family.empty()) return std::nullopt;
  std::vector<std::size_t> rows = sampled_rows(family, most, options.seed);
  std::pair smallest{family.network_size(0), std::size_t{0}};
  for (std::size_t row = 1; row < family.size(); ++row)
    smallest = std::min(smallest, {family.network_size(row), row});
  if (!std::binary_search(rows.begin(), rows.end(), smallest.second)) rows.front() = smallest.second;

  const std::vector<Fit> fits = fit(problem, family.select(rows), options);
  std::vector<std::tuple<Weight, std::size_t, std::size_t>> ranks;
  ClosestFit best;
  best.fitted = rows.size();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (const auto& weight = fits[i].weight)
      ranks.emplace_back(*weight, family.network_size(rows[i]), rows[i]);
    best.undecided += !fits[i].weight && fits[i].permissive_weight;
  }
  if (ranks.empty()) return std::nullopt;
  std::tie(best.weight, std::ignore, best.row) = *std::min_element(ranks.begin(), ranks.end());
  for (const auto& [weight, size, row] : ranks)
    if (weight == best.weight) best.ties.push_back(row);
  const auto keep = [&](std::size_t, const Witness& witness) { best.trace = witness.trace; };
  if (!fit(problem, family.select({&best.row, 1}), options, keep).front().weight) return std::nullopt;
  return best;
}

}  // namespace boolfit
