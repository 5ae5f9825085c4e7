#include "boolfit/analysis/ensemble.hpp"

#include <algorithm>
#include <limits>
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

State common_start(const Witness& witness, const std::vector<std::vector<std::size_t>>& voters) {
  if (!witness.rest.empty()) return witness.rest;
  State start(voters.size());
  for (Node node = 0; node < voters.size(); ++node) {
    std::size_t on = 0;
    for (const std::size_t e : voters[node]) on += witness.trace[e].front()[node];
    start[node] = 2 * on > voters[node].size();
  }
  return start;
}

Weight score_of(Weight weight, std::size_t size, const FitOptions& options) {
  return weight + options.size_price * static_cast<Weight>(size);
}

}  // namespace

Ensemble make_ensemble(const Problem& problem, const Family& family, std::size_t most,
                       const FitOptions& options) {
  const std::vector<std::size_t> rows = sampled_rows(family, most, options.seed);
  const Family drawn = family.select(rows);
  const auto voters = free_experiments(problem);
  std::vector<State> starts(rows.size());
  FitOptions brief = options;
  brief.max_work = std::min(options.max_work, short_work);
  const std::vector<Fit> fits = fit(problem, drawn, brief, [&](std::size_t i, const Witness& witness) {
    starts[i] = common_start(witness, voters);
  });

  std::vector<std::size_t> undecided;
  std::vector<Weight> scores;
  for (std::size_t i = 0; i < fits.size(); ++i) {
    if (!fits[i].weight && fits[i].permissive_weight) undecided.push_back(i);
    if (const auto& weight = fits[i].weight)
      scores.push_back(score_of(*weight, drawn.network_size(i), options));
  }
  if (!undecided.empty()) {
    FitOptions permissive = options;
    permissive.semantics = Semantics::permissive;
    fit(problem, drawn.select(undecided), permissive,
        [&](std::size_t i, const Witness& witness) { starts[undecided[i]] = common_start(witness, voters); });
  }

  throw_if_cancelled(options);
  Ensemble ensemble;
  ensemble.rest = problem.constraints.rest;
  ensemble.undecided = undecided.size();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (starts[i].empty()) continue;
    ensemble.rows.push_back(rows[i]);
    ensemble.starts.push_back(std::move(starts[i]));
  }
  if (ensemble.rows.empty())
    throw InputError(family.empty() ? "the networks file lists no network"
                     : starts_at_rest(ensemble.rest)
                         ? "no network has a resting state and meets the constraints"
                         : "no network meets the constraints");
  ensemble.networks = family.select(ensemble.rows);
  if (!scores.empty()) {
    ensemble.least_score = *std::min_element(scores.begin(), scores.end());
    ensemble.greatest_score = *std::max_element(scores.begin(), scores.end());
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
  best.bound = std::numeric_limits<Weight>::max();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::size_t size = family.network_size(rows[i]);
    if (const auto& weight = fits[i].weight)
      ranks.emplace_back(score_of(*weight, size, options), size, rows[i]);
    if (!fits[i].permissive_weight) continue;
    best.undecided += !fits[i].weight;
    best.bound = std::min(best.bound, score_of(fits[i].bound, size, options));
  }
  if (ranks.empty()) return std::nullopt;
  std::tie(best.score, std::ignore, best.row) = *std::min_element(ranks.begin(), ranks.end());
  for (const auto& [score, size, row] : ranks)
    if (score == best.score) best.ties.push_back(row);
  const auto keep = [&](std::size_t, const Witness& witness) { best.witness = witness; };
  const std::optional<Weight> weight =
      fit(problem, family.select({&best.row, 1}), options, keep).front().weight;
  if (!weight) return std::nullopt;
  best.weight = *weight;
  return best;
}

std::optional<std::vector<std::string>> unmeasured_nodes_on(const Problem& problem, const Network& network,
                                                            const State& state) {
  State used(problem.pkn.size());
  for (Node node = 0; node < used.size(); ++node) {
    for (const Term& term : network.functions[node])
      for (const Literal literal : term) used.set(node).set(literal.node);
  }
  for (const Node node : problem.data.readouts) used.reset(node);
  for (const Node node : problem.data.stimuli) used.reset(node);
  if (used.none()) return std::nullopt;
  std::vector<std::string> names;
  for (Node node = 0; node < used.size(); ++node)
    if (used[node] && state[node]) names.push_back(problem.pkn.name(node));
  std::sort(names.begin(), names.end());
  return names;
}

}  // namespace boolfit
