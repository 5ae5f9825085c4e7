#include <algorithm>
#include <memory>

#include "analysis/blend.hpp"
#include "boolfit/analysis/prediction.hpp"
#include "boolfit/analysis/simulation.hpp"
#include "boolfit/model/rest.hpp"

namespace boolfit {
namespace {

/// Blends for experiments without and with a measurement at time 0, from the same rehearsals.
struct Blends {
  Blend plain, anchored;
};

Blends blends_from(const std::vector<kinetics::Rehearsal>& rehearsals, const Dataset& data,
                   const FitOptions& options, bool untried = false) {
  std::vector<Blend::Trial> trials;
  const std::size_t experiments = data.experiments.size();
  for (const auto& [committee, left_out] : rehearsals) {
    Advisers advisers(committee, left_out, options.cancel);
    later_measurements(left_out, [&](std::size_t e, std::size_t t, std::size_t r, double value) {
      throw_if_cancelled(options);
      trials.push_back({left_out.readouts[r], advisers.advise(e, t, r), value});
    });
  }
  const double noise = std::max(noise_level(data), 0.05);
  return {{trials, experiments, {false, untried}, noise}, {trials, experiments, {true, untried}, noise}};
}

/// A fit is closer to its own data than to a repeat of the experiment, which has its own noise.
Estimate widened(const Estimate& fitted, double noise) {
  constexpr float half_width = 1.645F;
  const auto sd = static_cast<float>(std::hypot(fitted.sd, noise));
  return {fitted.mean, sd, std::max(0.0F, fitted.mean - half_width * sd),
          std::min(1.0F, fitted.mean + half_width * sd)};
}

}  // namespace

Prediction forecast(const Problem& problem, const Ensemble& ensemble, const Dataset& plan,
                    const ForecastOptions& options) {
  check_simulation_limits(plan, 0);
  if (!has_later_measurement(problem.data))
    throw InputError("the data have no measurement after time 0 to fit kinetics to");

  kinetics::Training training = kinetics::train(problem, ensemble, options);
  // Of two conditions, one says nothing of how the other would go.
  if (training.rehearsals.size() < 3) training.rehearsals.clear();
  Prediction prediction{{}, training.committee.draws.size(), 0, !training.rehearsals.empty()};
  const Blends usual = blends_from(training.rehearsals, problem.data, options);

  // A new treatment is harder to forecast than a new mixture of old ones, so it is also rehearsed as such: by
  // leaving out whole treatments of its kind.
  const std::vector<Literal> tried = treatments_of(problem.data.experiments, plan.stimuli);
  std::map<bool, Blends> for_untried;
  // Cross-validation speaks only for new conditions. A measured one is best forecast by what fits it.
  std::unique_ptr<Blends> for_measured;
  const auto was_measured = [&](const Experiment& condition) {
    return std::ranges::contains(problem.data.experiments, condition.clamps, &Experiment::clamps);
  };
  const auto blends_for = [&](const Experiment& condition) -> const Blends& {
    if (was_measured(condition)) {
      if (!for_measured)
        for_measured = std::make_unique<Blends>(
            blends_from({{training.committee, problem.data}}, problem.data, options));
      return *for_measured;
    }
    const std::optional<Literal> treatment = untried(condition, tried, plan.stimuli);
    if (!treatment || !prediction.cross_validated) return usual;
    if (!for_untried.contains(treatment->value)) {
      Random random(options.seed);
      const auto folds = make_treatment_folds(problem.data, treatment->value, kinetics::walks, random);
      std::vector<kinetics::Rehearsal> rehearsals = kinetics::rehearse(problem, ensemble, folds, options);
      rehearsals.append_range(training.rehearsals);
      for_untried.emplace(treatment->value, blends_from(rehearsals, problem.data, options, true));
    }
    return for_untried.at(treatment->value);
  };

  const double noise = noise_level(problem.data);
  double count = 0;
  Advisers advisers(training.committee, plan, options.cancel);
  for (std::size_t e = 0; e < plan.experiments.size(); ++e) {
    throw_if_cancelled(options);
    const Blends& blends = blends_for(plan.experiments[e]);
    auto& course = prediction.values.emplace_back(plan.experiments[e].points.size());
    for (std::size_t t = 0; t < course.size(); ++t) {
      for (std::size_t r = 0; r < plan.readouts.size(); ++r) {
        const Advisers::Advice advice = advisers.advise(e, t, r);
        const Blend& blend = advice.anchored ? blends.anchored : blends.plain;
        const Estimate estimate = blend.estimate(plan.readouts[r], advice);
        course[t].push_back(&blends == for_measured.get() ? widened(estimate, noise) : estimate);
        prediction.trust += (blend.trust(plan.readouts[r]) - prediction.trust) / ++count;
      }
    }
  }
  return prediction;
}

}  // namespace boolfit
