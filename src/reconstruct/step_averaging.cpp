#include <algorithm>

#include "boolfit/model/error.hpp"
#include "reconstruct/edge_scores.hpp"
#include "reconstruct/parallel.hpp"
#include "reconstruct/shared_prior.hpp"

namespace boolfit::reconstruct {
namespace {

/// In each round every target runs a fresh chain, under a prior learned from the rounds before.
/// Small problems can afford more of them, which steadies their scores.
constexpr std::size_t least_rounds = 16, most_rounds = 26;
/// These serve only to learn the noise on each scale and a first prior.
constexpr std::size_t learning_rounds = 2;

/// The first chains miss some true edges, and so show only a part of a prior's worth.
constexpr double step_prior_gain = 1.3;

/// In moves times steps, over all targets.
constexpr double work_per_round = 8e6;
constexpr double least_moves = 120, most_moves = 4000;
/// Enough to build a model from nothing.
constexpr double moves_per_start = 390;
/// In units of the least. A closer fit makes sharper evidence, under which needless factors take long to go.
constexpr double loose_misfit = 10;

double affordable_moves(const Dictionary& dictionary, std::size_t targets) {
  return work_per_round / static_cast<double>(targets * (dictionary.length() + 100));
}

/// Small problems get many moves, which cost them little; each target of a large one gets a fixed least.
/// A chain soon sticks to one explanation, so many short ones vary less than a long one.
ChainOptions chain_size(const Dictionary& dictionary, std::size_t targets, const Response& response,
                        double effort) {
  const std::size_t candidates = 2 * std::clamp<std::size_t>(dictionary.sources() / 32, 8, 32);
  const double moves = effort * std::clamp(affordable_moves(dictionary, targets), least_moves, most_moves);
  const double misfit = response.noise_variance() * response.observations() / response.least_misfit();
  const std::size_t starts = std::max(moves / moves_per_start * std::min(misfit / loose_misfit, 1.0), 1.0);
  return {starts, std::max<std::size_t>(moves / starts, 20), candidates};
}

struct TargetTotals {
  std::vector<Response> responses;  // The plain scale, then the logarithmic one.
  std::size_t rounds = 0;           // Those that count.
};

bool has_multiplicative_noise(const std::vector<TargetTotals>& totals) {
  const auto on_plain_scale = [](const TargetTotals& own) {
    return own.responses[0].has_multiplicative_noise();
  };
  return 2 * std::ranges::count_if(totals, on_plain_scale) >= std::ssize(totals);
}

/// What the chains so far have found, by source and target.
Eigen::ArrayXXf found_edges(const std::vector<Findings>& all, std::size_t variables) {
  Eigen::ArrayXXf found = Eigen::ArrayXXf::Zero(variables, variables);
  for (const Findings& findings : all)
    found.col(findings.target) = Eigen::Map<const Eigen::ArrayXf>(findings.sources.data(), variables);
  return found;
}

}  // namespace

EdgeScores average_step_models(const TimeCourses& data, const AveragingOptions& options) {
  // The dictionary, responses and values take the first part; the scores and the ranking the second.
  const auto variables = static_cast<double>(data.variables.size());
  check_memory(variables * (184.0 * data.sample_count() + 36 * variables), options, "leave out variables");
  Samples samples(data);
  for (std::vector<double>& values : samples.values) values = relative_levels(std::move(values));
  const Dictionary dictionary(data, samples, options.cancel);
  const std::vector<Node> targets = targets_of(data);
  std::vector<Findings> findings(targets.size());
  std::vector<TargetTotals> totals(targets.size());
  for (std::size_t i = 0; i < targets.size(); ++i) {
    throw_if_cancelled(options.cancel);
    findings[i].target = targets[i];
    for (const bool logarithmic : {false, true})
      totals[i].responses.emplace_back(data, samples, targets[i], logarithmic, dictionary.length());
  }

  EdgeScores scores(data.variables.size());
  PriorOdds known;
  const std::size_t rounds =
      affordable_moves(dictionary, targets.size()) < least_moves ? least_rounds : most_rounds;
  JobRunner runner(rounds * targets.size(), options);
  const auto run_round = [&](std::size_t round) {
    if (round == learning_rounds && !options.prior.weights.empty()) {
      known = {options.prior, found_edges(findings, data.variables.size()), step_prior_gain};
      scores.trust = known.trust();
    }
    const SharedPrior shared(data, dictionary, findings, known);
    // Products of factors suit the plain scale, sums the logarithmic one, and their errors differ.
    const bool logarithmic = round % 2 && has_multiplicative_noise(totals);
    runner.run(targets.size(), [&](std::size_t i) {
      Response& response = totals[i].responses[logarithmic];
      const ModelPrior prior = shared.for_target(findings[i]);
      ChainOptions chain = chain_size(dictionary, targets.size(), response, options.effort);
      chain.seed = (options.seed * rounds + round) * max_variables + i;
      chain.cancel = options.cancel;
      const ChainSummary summary =
          run_chain(dictionary, response, prior, make_proposal(dictionary, prior, findings[i]), chain);
      findings[i].absorb(summary);
      response.learn_noise(summary.residual);
      if (round < learning_rounds) return;
      ++totals[i].rounds;
      for (std::size_t source = 0; source < data.variables.size(); ++source) {
        scores.shares(source, targets[i]) += summary.sources[source];
        scores.effects(source, targets[i]) += summary.effects[source];
      }
    });
  };
  try {
    for (std::size_t round = 0; round < rounds; ++round) run_round(round);
  } catch (const Cancelled&) {
    if (std::ranges::count(totals, 0, &TargetTotals::rounds)) throw;
  }
  for (std::size_t i = 0; i < targets.size(); ++i) scores.shares.col(targets[i]) /= totals[i].rounds;
  return scores;
}

}  // namespace boolfit::reconstruct
