#include <algorithm>
#include <ranges>

#include "boolfit/model/error.hpp"
#include "reconstruct/contrasts.hpp"
#include "reconstruct/course_models.hpp"
#include "reconstruct/edge_scores.hpp"
#include "reconstruct/parallel.hpp"
#include "reconstruct/prior_odds.hpp"

namespace boolfit::reconstruct {
namespace {

/// Of an edge among this many variables or fewer. Among more, a target expects no more regulators.
constexpr float usual_odds = 0.35F, usual_variables = 40;
/// Against those of a level. A treatment is known without noise, and was chosen to have an effect; but most
/// of what an inhibitor moves lies further down than its target's edges.
constexpr float treatment_odds = 3, inhibition_odds = 0.7F;
/// The odds of a level go with this power of its signal.
constexpr float signal_power = 0.4F;
/// The odds of edges both ways between two variables, against what each would have alone. Without this a
/// fast effect passes for the cause of its cause, and hides the true one.
constexpr float mutual_odds = 0.2F;
/// Whole courses confuse a cause with its neighbours, so they show only a part of a prior's worth.
constexpr double course_prior_gain = 4;

/// A target's models draw on no more influences. Others are scored by a part of what they explain alone.
constexpr std::size_t max_influences = 72;
constexpr float left_out_part = 0.01F;
/// How many models of each size are extended: this many over all targets, within bounds for each.
constexpr double total_width = 3000, least_width = 8, usual_width = 100, most_width = 2000;

/// A variable without signal may be a blind antibody, or a protein that no treatment moved. Its edges keep
/// this part of their scores.
constexpr float silent_part = 0.1F;
/// What a path of two edges adds to the edge between its ends. The variable in the middle may only mirror an
/// unmeasured one, or hide a direct effect beside its own.
constexpr float shortcut_share = 0.15F, most_paths = 2;

/// An influence on one target, with its prior odds.
struct Offer {
  const Influence* influence = nullptr;
  float odds = 0;
  float log_odds_alone = 0, effect_alone = 0;
};

/// Scores the edges into one target at a time.
class CourseScorer {
 public:
  CourseScorer(const Screen& screen, std::span<const Smoothed> smoothed, std::size_t width,
               const std::atomic<bool>* cancel)
      : screen_(screen), smoothed_(smoothed), width_(width), cancel_(cancel) {
    for (Node variable = 0; variable < smoothed.size(); ++variable) {
      throw_if_cancelled(cancel);
      influences_.append_range(influences_of(variable, screen, smoothed[variable]));
    }
  }

  /// Replaces the target's shares and effects. `reverse` has the shares of the edges that leave it.
  void score(Node target, const Eigen::ArrayXf& reverse, const PriorOdds& prior, EdgeScores& scores) const {
    const Influence drift = drift_of(target, screen_, smoothed_[target]);
    std::vector<Offer> offers{{&drift, odds_of(drift, 0)}};
    for (const Influence& influence : influences_)
      if (const Node source = influence.source; source != target)
        offers.push_back({&influence, odds_of(influence, reverse[source]) * prior(source, target)});

    Eigen::ArrayXf shares = Eigen::ArrayXf::Zero(reverse.size()), effects = shares;
    const auto count = [&](const Offer& offer, float share, float effect) {
      const Node source = offer.influence->source;
      shares[source] += (1 - shares[source]) * share;
      effects[source] += effect;
    };
    if (offers.size() > max_influences) {
      weigh_alone(target, offers);
      std::ranges::stable_sort(offers, std::greater(), &Offer::log_odds_alone);
      const float best = std::max(offers.front().log_odds_alone, 0.0F);
      for (const Offer& offer : offers | std::views::drop(max_influences))
        count(offer, left_out_part * std::exp(offer.log_odds_alone - best), offer.effect_alone);
      offers.resize(max_influences);
    }
    const Eigen::ArrayXf odds =
        Eigen::ArrayXf::NullaryExpr(std::ssize(offers), [&](Eigen::Index i) { return offers[i].odds; });
    Inclusion mean{0 * odds, 0 * odds};
    for (std::size_t pace = 0; pace < paces.size(); ++pace) {
      CourseFit fit = fit_of(target, offers, pace);
      const Inclusion found = sum_course_models(fit, odds, width_, cancel_);
      mean.shares += found.shares / paces.size();
      mean.effects += found.effects / paces.size();
    }
    for (const auto& [i, offer] : std::views::enumerate(offers))
      count(offer, mean.shares[i], mean.effects[i]);
    shares[target] = 0;
    scores.shares.col(target) = shares;
    scores.effects.col(target) = effects;
  }

 private:
  float odds_of(const Influence& influence, float reverse_share) const {
    const float usual = usual_odds * std::min(usual_variables / static_cast<float>(smoothed_.size()), 1.0F);
    if (influence.kind == Influence::inhibition) return usual * inhibition_odds;
    if (influence.kind != Influence::level) return usual * treatment_odds;
    const auto signal = static_cast<float>(smoothed_[influence.source].signal_share);
    return usual * std::pow(signal, signal_power) * std::lerp(1.0F, mutual_odds, reverse_share);
  }

  CourseFit fit_of(Node target, std::span<const Offer> offers, std::size_t pace) const {
    return {screen_, target, smoothed_[target].measured,
            offers | std::views::transform(&Offer::influence) | std::ranges::to<std::vector>(), pace};
  }

  void weigh_alone(Node target, std::span<Offer> offers) const {
    std::vector<CourseFit::Gain> gains(offers.size());
    fit_of(target, offers, middle_pace).weigh({}, 0, gains);
    for (const auto& [offer, gain] : std::views::zip(offers, gains)) {
      offer.log_odds_alone = std::log(offer.odds) + gain.log_evidence + gain.log_weight;
      offer.effect_alone = gain.coefficient;
    }
  }

  const Screen& screen_;
  std::span<const Smoothed> smoothed_;
  std::size_t width_;
  const std::atomic<bool>* cancel_;
  std::vector<Influence> influences_;
};

/// From shares of models to scores.
void add_other_evidence(EdgeScores& scores, const Eigen::ArrayXXf& log_odds) {
  const Eigen::VectorXf seen = silent_part + (1 - silent_part) * scores.signal;
  const Eigen::ArrayXXf visible = seen * seen.transpose();
  Eigen::ArrayXXf& shares = scores.shares;
  shares *= visible;
  const Eigen::ArrayXXf paths = shares.matrix() * shares.matrix();
  shares += (1 - shares) * shortcut_share * paths.min(most_paths);
  shares /= shares + (1 - shares) * (-log_odds * visible).exp();
}

}  // namespace

EdgeScores average_course_models(const TimeCourses& data, const AveragingOptions& options) {
  const std::size_t count = data.variables.size();
  const std::vector<Node> targets = targets_of(data);
  JobRunner runner(2 * targets.size(), options);
  const Screen screen(data);
  const double width = std::clamp(options.effort * std::min(total_width / targets.size(), usual_width),
                                  least_width, most_width);
  // Each thread has a copy of the forms, their overlaps, and the models of one size.
  const double samples = screen.values[0].size(), offered = std::min(count, max_influences);
  check_memory(count * (samples * (40 + 4 * max_forms * (paces.size() + runner.threads())) + 36 * count) +
                   offered * (4 * max_forms * max_forms * offered + 300 * width) * runner.threads(),
               options, "leave out variables");

  const Smoother smoother(screen);
  std::vector<Smoothed> smoothed;
  EdgeScores scores(count);
  for (Node variable = 0; variable < count; ++variable) {
    throw_if_cancelled(options.cancel);
    const Courses& values = screen.values[variable];
    smoothed.push_back(data.variables[variable].is_input ? Smoothed{values, values} : smoother(values));
    scores.signal[variable] = static_cast<float>(smoothed.back().signal_share);
  }
  const CourseScorer scorer(screen, smoothed, static_cast<std::size_t>(width), options.cancel);
  const auto run_round = [&](const PriorOdds& prior) {
    const Eigen::ArrayXXf reverse = scores.shares.transpose();
    runner.run(targets.size(),
               [&](std::size_t i) { scorer.score(targets[i], reverse.col(targets[i]), prior, scores); });
  };
  run_round({});
  const PriorOdds prior(options.prior, scores.shares * scores.joint_signal(), course_prior_gain);
  scores.trust = prior.trust();
  try {
    run_round(prior);
  } catch (const Cancelled&) {  // NOLINT(bugprone-empty-catch): the first round's scores stand.
  }
  add_other_evidence(scores, contrast_log_odds(screen, smoothed));
  return scores;
}

}  // namespace boolfit::reconstruct
