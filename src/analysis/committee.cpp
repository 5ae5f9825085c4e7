#include "analysis/committee.hpp"

#include <algorithm>
#include <mutex>

#include "parallel/task_pool.hpp"

namespace boolfit::kinetics {
namespace {

Committee empty_committee(const Problem& problem, const Ensemble& ensemble, const Dataset& data) {
  return {data, {data, problem.pkn.size(), Clock(problem.data), starts_at_rest(ensemble.rest)}};
}

std::vector<Rehearsal> empty_rehearsals(const Problem& problem, const Ensemble& ensemble,
                                        const std::vector<Fold>& folds) {
  std::vector<Rehearsal> rehearsals;
  rehearsals.reserve(folds.size());
  for (const Fold& fold : folds)
    rehearsals.push_back({empty_committee(problem, ensemble, fold.kept), fold.left_out});
  return rehearsals;
}

/// Starts from a random member of the ensemble.
Sampler start_walk(const Problem& problem, const Ensemble& ensemble, const Committee& committee,
                   std::uint64_t seed, const ForecastOptions& options) {
  const std::size_t member = Random(seed).below(ensemble.networks.size());
  return {problem, committee.observations, ensemble.networks.network(member), ensemble.starts[member],
          seed,    options.cancel};
}

void add_draws(Committee& committee, std::vector<Draw> draws, double weight) {
  committee.weights.resize(committee.weights.size() + draws.size(),
                           weight / static_cast<double>(draws.size()));
  std::ranges::move(draws, std::back_inserter(committee.draws));
}

/// Equal, but for walks that are stuck far from the best fit.
std::vector<double> walk_weights(std::vector<std::unique_ptr<Sampler>>& samplers) {
  double noise = HUGE_VAL;
  for (const auto& sampler : samplers) noise = std::min(noise, sampler->noise());
  std::vector<double> weights;
  for (auto& sampler : samplers) weights.push_back(sampler->cost(noise));
  // The cost of one walk swings by about this much from draw to draw.
  const double swing = 2 * std::sqrt(static_cast<double>(samplers.front()->model().size()));
  const double least = std::ranges::min(weights);
  double sum = 0;
  for (double& weight : weights) sum += weight = std::exp((least - weight) / swing);
  for (double& weight : weights) weight /= sum;
  return weights;
}

}  // namespace

Votes Committee::vote(const Dataset& plan, const std::atomic<bool>* cancel) const {
  Clock clock = observations.clock;
  Votes votes;
  for (const Experiment& experiment : plan.experiments) {
    if (!experiment.points.empty()) clock.extend(elapsed(experiment, experiment.points.size() - 1));
    votes.emplace_back(experiment.points.size(), std::vector<Vote>(plan.readouts.size()));
  }
  constexpr std::size_t batch = 6 * block;
  for (std::size_t first = 0; first < votes.size(); first += batch) {
    const auto conditions = std::span(plan.experiments).subspan(first, std::min(batch, votes.size() - first));
    const Protocol protocol = observations.protocol_for(conditions, clock);
    Integrator integrator(protocol);
    double so_far = 0;
    for (std::size_t d = 0; d < draws.size(); ++d) {
      throw_if_cancelled(cancel);
      if (weights[d] < 1e-6) continue;
      load(integrator, draws[d].model);
      integrator.run();
      const auto share = static_cast<float>(weights[d] / (so_far += weights[d]));
      for (std::size_t lane = 0; lane < conditions.size(); ++lane) {
        for (std::size_t t = 0; t < conditions[lane].points.size(); ++t) {
          const auto [step, passed] = clock.locate(elapsed(conditions[lane], t));
          for (std::size_t r = 0; r < plan.readouts.size(); ++r) {
            const float* level = integrator.course(plan.readouts[r]) + step * protocol.lanes + lane;
            const auto [floor, span] = draws[d].scales[plan.readouts[r]];
            auto& [mean, variance] = votes[first + lane][t][r];
            const float gap = floor + span * (*level + passed * (level[protocol.lanes] - *level)) - mean;
            mean += share * gap;
            variance = (1 - share) * (variance + share * gap * gap);
          }
        }
      }
    }
  }
  return votes;
}

Training train(const Problem& problem, const Ensemble& ensemble, const ForecastOptions& options) {
  Random random(options.seed);
  Training training{empty_committee(problem, ensemble, problem.data),
                    empty_rehearsals(problem, ensemble, make_folds(problem.data, walks, random))};
  const std::size_t folds = training.rehearsals.size();
  const auto first_stage = [&](std::size_t walk) -> Committee& {
    return folds ? training.rehearsals[walk % folds].committee : training.committee;
  };

  const std::uint64_t seed = random.bits();
  std::vector<std::unique_ptr<Sampler>> first(walks), second(walks);
  std::vector<std::vector<Draw>> draws(walks);
  std::vector<Model> models(walks);
  std::mutex reporting;
  std::size_t done = 0;
  const auto report = [&] {
    const std::scoped_lock lock(reporting);
    if (options.progress) options.progress(++done, 2 * walks);
  };

  parallel::TaskPool pool(options.threads);
  pool.for_each(walks, [&](std::size_t walk) {
    first[walk] =
        std::make_unique<Sampler>(start_walk(problem, ensemble, first_stage(walk), seed + walk, options));
    Sampler& sampler = *first[walk];
    draws[walk] = sampler.walk(options.effort);
    models[walk] = sampler.model();
    report();
  });
  for (std::size_t walk = 0; walk < walks && folds; ++walk) {
    const std::size_t sharing = walks / folds + (walk % folds < walks % folds);
    add_draws(first_stage(walk), std::move(draws[walk]), 1 / static_cast<double>(sharing));
  }

  pool.for_each(walks, [&](std::size_t walk) {
    second[walk] =
        std::make_unique<Sampler>(*first[walk], training.committee.observations, seed + walks + walk);
    Sampler& sampler = *second[walk];
    sampler.learn_from(models);
    draws[walk] = sampler.walk(options.effort);
    report();
  });
  const std::vector<double> weights = walk_weights(second);
  for (std::size_t walk = 0; walk < walks; ++walk)
    add_draws(training.committee, std::move(draws[walk]), weights[walk]);
  return training;
}

std::vector<Rehearsal> rehearse(const Problem& problem, const Ensemble& ensemble,
                                const std::vector<Fold>& folds, const ForecastOptions& options) {
  std::vector<Rehearsal> rehearsals = empty_rehearsals(problem, ensemble, folds);
  parallel::TaskPool(options.threads).for_each(folds.size(), [&](std::size_t fold) {
    Committee& committee = rehearsals[fold].committee;
    add_draws(committee,
              start_walk(problem, ensemble, committee, options.seed + fold, options).walk(options.effort / 2),
              1);
  });
  return rehearsals;
}

}  // namespace boolfit::kinetics
