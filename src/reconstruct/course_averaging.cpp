#include "boolfit/model/error.hpp"
#include "reconstruct/course_chain.hpp"
#include "reconstruct/edge_scores.hpp"
#include "reconstruct/parallel.hpp"
#include "reconstruct/prior_odds.hpp"

namespace boolfit::reconstruct {
namespace {

/// Of an edge among this many variables or fewer. Among more, a target expects no more regulators.
constexpr double usual_odds = 0.4;
constexpr double usual_variables = 40;
/// Over all targets, in the second round; the first, which tests the prior, has an eighth as many.
constexpr double total_starts = 3200;
/// Whole courses confuse a cause with its neighbours, so they show only a part of a prior's worth.
constexpr double course_prior_gain = 4;
/// What a path of two edges adds to the edge between its ends. The variable in the middle may only mirror an
/// unmeasured one, or hide a direct effect beside its own.
constexpr float shortcut_share = 0.15F, most_paths = 2;

}  // namespace

EdgeScores average_course_models(const TimeCourses& data, const AveragingOptions& options) {
  const std::size_t count = data.variables.size();
  const std::vector<Node> targets = targets_of(data);
  JobRunner runner(2 * targets.size(), options);
  const Screen screen(data);
  // Each thread has a copy of the forms, and their overlaps.
  const double samples = screen.values[0].size(),
               sampled = max_forms * std::min(count, CourseChain::max_sources);
  check_memory(count * (samples * (40 + 4 * max_forms * (1 + runner.threads())) + 36 * count) +
                   4 * sampled * sampled * runner.threads(),
               options, "leave out variables");
  const Smoother smoother(screen);
  std::vector<Courses> measured;
  std::vector<std::vector<Form>> forms, own;
  EdgeScores scores(count);
  Eigen::ArrayXf& signal = scores.signal;
  for (Node variable = 0; variable < count; ++variable) {
    throw_if_cancelled(options.cancel);
    const Courses& values = screen.values[variable];
    Smoothed smoothed = data.variables[variable].is_input ? Smoothed{values, values, 1} : smoother(values);
    forms.push_back(forms_of(variable, screen, smoothed));
    own.push_back(own_forms(variable, screen, smoothed));
    measured.push_back(std::move(smoothed.measured));
    signal[variable] = static_cast<float>(smoothed.signal_share);
  }

  // Choosing among more sources than are sampled takes time too.
  const double affordable = total_starts * std::min(1.0 * CourseChain::max_sources / count, 1.0);
  const double starts = options.effort * std::clamp(affordable / targets.size(), 4.0, 160.0);
  const auto odds = static_cast<float>(usual_odds * std::min(usual_variables / count, 1.0));
  const auto run_round = [&](std::size_t round, const PriorOdds& prior) {
    runner.run(targets.size(), [&](std::size_t i) {
      const Node target = targets[i];
      FormsBySource offered(forms.begin(), forms.end());
      offered[target] = own[target];
      Random random((2 * options.seed + round) * max_variables + i);
      const auto own_odds = Eigen::ArrayXf::NullaryExpr(
          count, [&](Eigen::Index source) { return odds * prior(source, target); });
      const auto [shares, effects] = CourseChain(screen, target, measured[target], offered, own_odds)
                                         .run(std::ceil(round ? starts : starts / 8), random, options.cancel);
      // An edge can be seen only as far as both its ends show more than noise.
      scores.shares.col(target) = shares * signal * signal[target];
      scores.shares(target, target) = 0;
      scores.effects.col(target) = effects;
    });
  };
  run_round(0, {});
  const PriorOdds prior(options.prior, scores.shares, course_prior_gain);
  scores.trust = prior.trust();
  try {
    run_round(1, prior);
  } catch (const Cancelled&) {  // NOLINT(bugprone-empty-catch): the first round's scores stand.
  }
  const Eigen::ArrayXXf paths = scores.shares.matrix() * scores.shares.matrix();
  scores.shares += (1 - scores.shares) * shortcut_share * paths.min(most_paths);
  return scores;
}

}  // namespace boolfit::reconstruct
