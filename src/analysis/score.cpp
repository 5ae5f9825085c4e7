#include "analysis/measurements.hpp"
#include "analysis/regression.hpp"
#include "boolfit/analysis/prediction.hpp"

namespace boolfit {

void Score::add(const Score& other) {
  measurements += other.measurements;
  covered += other.covered;
  for (std::size_t i = 0; i < squares.size(); ++i) squares[i] += other.squares[i];
}

double Score::rmse(Method method) const {
  return std::sqrt(squares[method] / static_cast<double>(std::max<std::size_t>(measurements, 1)));
}

Score::Method Score::best_baseline() const {
  return std::ranges::min(baselines, {}, [&](Method method) { return squares[method]; });
}

Score score(const Dataset& training, const Dataset& test, const Forecast& forecast, const Trace* trace,
            int factor) {
  std::vector<std::optional<Regression>> regressions(test.readouts.size());
  for (std::size_t r = 0; r < regressions.size(); ++r)
    if (auto series = Regression::series_of(training, test.readouts[r]); !series.empty())
      regressions[r].emplace(std::move(series), training.stimuli);

  Score result;
  later_measurements(test, [&](std::size_t e, std::size_t t, std::size_t r, double value) {
    const Experiment& experiment = test.experiments[e];
    const std::optional<double> start = measured(experiment.points.front(), test.readouts[r]);
    if (!start) return;
    const auto judge = [&](Score::Method method, double guess) {
      result.squares[method] += std::pow(std::clamp(guess, 0.0, 1.0) - value, 2);
    };
    const auto regressed = [&](double time) {
      // A readout that the training data lack can only be expected to stay.
      return regressions[r] ? regressions[r]->guess(experiment, time)
                            : Regression::Guesses{*start, *start, *start, *start, *start};
    };
    const Estimate& estimate = forecast[e][t][r];
    ++result.measurements;
    result.covered += estimate.low <= value && value <= estimate.high;
    judge(Score::forecast, estimate.mean);
    judge(Score::unchanged, *start);
    const Regression::Guesses now = regressed(elapsed(experiment, t));
    const double offset = *start - regressed(0).ridge;
    judge(Score::mean_course, now.mean);
    judge(Score::ridge, now.ridge);
    judge(Score::ridge_half_change, now.ridge + offset / 2);
    judge(Score::ridge_change, now.ridge + offset);
    judge(Score::unchanged_boolean, Reading(*start, factor).value);
    judge(Score::least_boolean, Reading(value, factor).value);
    if (trace) judge(Score::best_trace, (*trace)[e][t][test.readouts[r]]);
  });
  return result;
}

}  // namespace boolfit
