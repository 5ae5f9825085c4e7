#include "analysis/blend.hpp"

#include <algorithm>
#include <numeric>

namespace boolfit {
namespace {

constexpr double coverage = 0.9;
/// The plain way that is ridge regression on the data.
constexpr std::size_t ridge_way = 18;

double mixed(const Ways& weights, const Ways& ways) {
  return std::inner_product(weights.begin(), weights.end(), ways.begin(), 0.0);
}

/// Sums of products of the ways' errors.
struct Errors {
  std::array<Ways, way_count> products{};
  double count = 0;

  void add(const Ways& errors) {
    for (std::size_t i = 0; i < way_count; ++i)
      for (std::size_t j = 0; j < way_count; ++j) products[i][j] += errors[i] * errors[j];
    ++count;
  }

  void add(const Errors& other, double share) {
    for (std::size_t i = 0; i < way_count; ++i)
      for (std::size_t j = 0; j < way_count; ++j) products[i][j] += share * other.products[i][j];
    count += share * other.count;
  }

  double mean_square(const Ways& weights) const {
    double sum = 0;
    for (std::size_t i = 0; i < way_count; ++i) sum += weights[i] * mixed(weights, products[i]);
    return sum / count;
  }
};

/// The weights of least squared error that are not negative and add up to 1. They start with the networks
/// alone, and each move shifts weight from the worst way in use to the best. `stride` 2 passes over the
/// anchored ways.
Ways best_weights(const Errors& errors, std::size_t stride, double caution) {
  // Few conditions cannot rank ways that do about as well, so a penalty spreads the weight over those.
  auto products = errors.products;
  double least = HUGE_VAL;
  for (std::size_t i = 0; i < way_count; i += stride) least = std::min(least, products[i][i]);
  for (std::size_t i = 0; i < way_count; ++i) products[i][i] += caution * least;
  Ways weights{1}, slopes = products[0];
  for (int move = 0; move < 300; ++move) {
    std::size_t from = std::ranges::max_element(weights) - weights.begin(), to = from;
    for (std::size_t i = 0; i < way_count; i += stride) {
      if (weights[i] > 0 && slopes[i] > slopes[from]) from = i;
      if (slopes[i] < slopes[to]) to = i;
    }
    const double curvature = products[from][from] + products[to][to] - 2 * products[from][to];
    if (curvature < 1e-12) break;
    const double shift = std::min(weights[from], (slopes[from] - slopes[to]) / curvature);
    weights[from] -= shift;
    weights[to] += shift;
    for (std::size_t i = 0; i < way_count; ++i) slopes[i] += shift * (products[to][i] - products[from][i]);
  }
  return weights;
}

/// From 0, if `weights` halve the squared error of the best way that knows no network, to 1 if they take off
/// less than a quarter.
double doubt_about(const Ways& weights, const Errors& errors, std::size_t stride) {
  double least = HUGE_VAL;
  for (std::size_t i = way_count / 2; i < way_count; i += stride)
    least = std::min(least, errors.products[i][i] / errors.count);
  return least > 0 ? std::clamp(4 * errors.mean_square(weights) / least - 2, 0.0, 1.0) : 0;
}

/// The few treatments that can be left out say little of the next one. So where the networks are in doubt,
/// part of the weight goes to plain regression. And a drug that was given before time 0 goes on acting, so
/// most of what an experiment shows at time 0 is kept.
void hedge(Ways& weights, double doubt, bool anchored) {
  const double regressed = 0.4 * doubt, least_anchored = anchored ? 0.7 * doubt : 0;
  double plain = 0;
  for (std::size_t i = 0; i < way_count; i += 2) plain += weights[i];
  for (std::size_t i = 0; i < way_count && plain > 1 - least_anchored; i += 2) {
    const double moved = weights[i] * (1 - (1 - least_anchored) / plain);
    weights[i] -= moved;
    weights[i + 1] += moved;
  }
  for (double& weight : weights) weight *= 1 - regressed;
  weights[ridge_way] += regressed * (1 - least_anchored);
  weights[ridge_way + 1] += regressed * least_anchored;
}

}  // namespace

Advisers::Advisers(const kinetics::Committee& committee, const Dataset& plan, const std::atomic<bool>* cancel)
    : plan_(plan), votes_(committee.vote(plan, cancel)), regressions_(plan.readouts.size()) {
  const Dataset& data = committee.data;
  const kinetics::Votes fitted = committee.vote(data, cancel);
  Dataset missed = data;
  for (std::size_t e = 0; e < fitted.size(); ++e)
    for (std::size_t t = 0; t < fitted[e].size(); ++t)
      for (auto& [node, value] : missed.experiments[e].points[t].measurements)
        value -= fitted[e][t][std::ranges::lower_bound(data.readouts, node) - data.readouts.begin()].mean;
  for (std::size_t r = 0; r < plan.readouts.size(); ++r) {
    throw_if_cancelled(cancel);
    for (const Dataset* source : {&std::as_const(missed), &data})
      if (auto series = Regression::series_of(*source, plan.readouts[r]); !series.empty())
        regressions_[r].emplace_back(std::move(series), data.stimuli);
  }
  weigh_starts(data);
}

void Advisers::weigh_starts(const Dataset& data) {
  using Guess = double Regression::Guesses::*;
  // The mean square of the readouts' distances from a guess at time 0.
  const auto departure = [&](std::span<const Experiment> experiments, Guess guess) {
    double squares = 0, count = 0;
    for (const Experiment& experiment : experiments) {
      for (std::size_t r = 0; r < plan_.readouts.size() && !experiment.points.empty(); ++r) {
        const std::optional<double> start = measured(experiment.points.front(), plan_.readouts[r]);
        if (!start || regressions_[r].empty() || experiment.clamp(plan_.readouts[r])) continue;
        squares += std::pow(*start - regressions_[r][1].guess(experiment, 0).*guess, 2);
        ++count;
      }
    }
    return count > 0 ? squares / count : 0;
  };
  // Cross-validation cannot speak for an experiment that starts much further off than the training ones do,
  // as one from another batch may. An untried treatment may shift the start too, so there the yardstick is
  // what the known treatments leave unexplained.
  const auto count = static_cast<double>(data.experiments.size());
  const double margin = 1.25 * (count + 1) / std::max(count - 1, 1.0);
  const std::array<Guess, 2> guesses{&Regression::Guesses::mean, &Regression::Guesses::ridge};
  const std::array usual{margin * departure(data.experiments, guesses[0]),
                         margin * departure(data.experiments, guesses[1])};
  const std::vector<Literal> tried = treatments_of(data.experiments, plan_.stimuli);
  for (const Experiment& experiment : plan_.experiments) {
    const bool is_new = untried(experiment, tried, plan_.stimuli).has_value();
    const double own = departure({&experiment, 1}, guesses[is_new]);
    excess_.push_back(own > usual[is_new] ? 1 - usual[is_new] / own : 0);
  }
}

Advisers::Advice Advisers::advise(std::size_t experiment, std::size_t point, std::size_t readout) {
  const Experiment& condition = plan_.experiments[experiment];
  const Node node = plan_.readouts[readout];
  const kinetics::Vote vote = votes_[experiment][point][readout];
  Advice advice{{}, vote.variance, false};
  advice.ways.fill(vote.mean);
  if (condition.clamp(node)) return advice;

  const auto plain_ways = [&](std::size_t t) {
    std::array<double, way_count / 2> ways{};
    const double networks = votes_[experiment][t][readout].mean;
    ways.fill(networks);
    if (regressions_[readout].empty()) return ways;
    Regression &of_missed = regressions_[readout][0], &of_data = regressions_[readout][1];
    const auto missed = of_missed.guess(condition, elapsed(condition, t)),
               data = of_data.guess(condition, elapsed(condition, t));
    return std::array{networks,
                      networks + missed.mean,
                      networks + missed.level,
                      networks + missed.ridge,
                      networks + missed.loose,
                      networks + missed.smooth,
                      of_data.guess(condition, 0).mean,
                      data.mean,
                      data.level,
                      data.ridge,
                      data.loose,
                      data.smooth};
  };
  const std::optional<double> start = measured(condition.points.front(), node);
  advice.anchored = start.has_value();
  const auto now = plain_ways(point), at_start = start ? plain_ways(0) : now;
  for (std::size_t i = 0; i < now.size(); ++i) {
    const double offset = start ? *start - at_start[i] : 0;
    advice.ways[2 * i] = std::clamp(now[i] + excess_[experiment] * offset, 0.0, 1.0);
    advice.ways[2 * i + 1] = std::clamp(now[i] + offset, 0.0, 1.0);
  }
  return advice;
}

double Blend::Mixture::trust() const {
  return std::accumulate(weights.begin(), weights.begin() + way_count / 2, 0.0);
}

Blend::Blend(const std::vector<Trial>& trials, std::size_t experiments, Purpose purpose, double noise) {
  otherwise_.squared_error = noise * noise;
  if (trials.empty()) return;
  const auto conditions = static_cast<double>(experiments);
  std::map<Node, Errors> by_readout;
  for (const Trial& trial : trials) {
    Ways errors = trial.advice.ways;
    for (double& error : errors) error -= trial.value;
    by_readout[trial.readout].add(errors);
  }
  Errors pooled;
  for (const auto& [readout, errors] : by_readout)
    pooled.add(errors, 1 / static_cast<double>(by_readout.size()));
  const std::size_t stride = purpose.anchored ? 1 : 2;
  const double caution = 2 / conditions;
  const double doubt =
      purpose.untried ? doubt_about(best_weights(pooled, stride, caution), pooled, stride) : 0;
  const auto mixture_for = [&](const Errors& errors) {
    Ways weights = best_weights(errors, stride, caution);
    hedge(weights, doubt, purpose.anchored);
    return Mixture{weights, errors.mean_square(weights)};
  };
  otherwise_ = mixture_for(pooled);
  // One readout's trials are few, so the average readout has a say too: as much as 48 conditions.
  const double say = 48 / conditions;
  for (auto& [readout, errors] : by_readout) {
    errors.add(pooled, say);
    mixtures_[readout] = mixture_for(errors);
  }

  std::vector<double> misses;
  for (const Trial& trial : trials) {
    const Estimate guess = estimate(trial.readout, trial.advice);
    misses.push_back(std::abs(guess.mean - trial.value) / guess.sd);
  }
  const auto edge =
      misses.begin() + static_cast<std::ptrdiff_t>(coverage * static_cast<double>(misses.size()));
  std::ranges::nth_element(misses, edge);
  width_ = *edge;
}

const Blend::Mixture& Blend::mixture_of(Node readout) const {
  const auto own = mixtures_.find(readout);
  return own == mixtures_.end() ? otherwise_ : own->second;
}

Estimate Blend::estimate(Node readout, const Advisers::Advice& advice) const {
  const Mixture& mixture = mixture_of(readout);
  constexpr double least_variance = 1e-6;
  const double mean = std::clamp(mixed(mixture.weights, advice.ways), 0.0, 1.0);
  const double sd =
      std::sqrt(std::max(mixture.squared_error + mixture.trust() * advice.variance, least_variance));
  return {static_cast<float>(mean), static_cast<float>(sd),
          static_cast<float>(std::max(0.0, mean - width_ * sd)),
          static_cast<float>(std::min(1.0, mean + width_ * sd))};
}

}  // namespace boolfit
