#include <algorithm>
#include <bit>

#include "analysis/plate.hpp"
#include "boolfit/analysis/conditions.hpp"
#include "boolfit/analysis/prediction.hpp"
#include "boolfit/analysis/simulation.hpp"

namespace boolfit {
namespace {

/// For each moment, readout and well, the runs in which the readout is on. The counters are stored a binary
/// digit a word, so that adding a run costs about two operations for all wells.
class Tally {
 public:
  Tally(const Ensemble& ensemble, const Plate& plate, const std::vector<Node>& readouts,
        const std::vector<double>& rounds, std::size_t runs, const FitOptions& options)
      : readouts_(readouts.size()),
        digits_(std::bit_width(runs)),
        runs_(runs),
        words_(rounds.size() * readouts_ * digits_) {
    Random random(options.seed);
    std::vector<std::size_t> members = random.choose(runs, ensemble.networks.size());
    random.shuffle(members);
    for (std::size_t i = 0; i < members.size(); ++i) {
      const Network network = ensemble.networks.network(members[i]);
      for (std::size_t turn = i; turn < runs; turn += members.size()) {
        throw_if_cancelled(options);
        PlateRun run(network, plate, ensemble.starts[members[i]]);
        for (std::size_t moment = 0; moment < rounds.size(); ++moment) {
          run.advance_to(rounds[moment], Semantics::asynchronous, random);
          for (std::size_t r = 0; r < readouts_; ++r) add(moment, r, run.state()[readouts[r]]);
        }
      }
    }
  }

  double share(std::size_t moment, std::size_t readout, std::size_t well) const {
    std::size_t count = 0;
    for (std::size_t digit = 0; digit < digits_; ++digit)
      count |= ((words_[counter(moment, readout) + digit] >> well) & 1) << digit;
    return static_cast<double>(count) / static_cast<double>(runs_);
  }

 private:
  std::size_t counter(std::size_t moment, std::size_t readout) const {
    return (moment * readouts_ + readout) * digits_;
  }

  void add(std::size_t moment, std::size_t readout, Wells carry) {
    for (Wells* word = &words_[counter(moment, readout)]; carry; ++word)
      carry &= std::exchange(*word, *word ^ carry);
  }

  std::size_t readouts_, digits_, runs_;
  std::vector<Wells> words_;
};

double elapsed(const Experiment& experiment, std::size_t point) {
  return experiment.points[point].time - experiment.points.front().time;
}

template <class Item>
std::size_t position_in(const std::vector<Item>& sorted, Item item) {
  return std::lower_bound(sorted.begin(), sorted.end(), item) - sorted.begin();
}

/// Visits what a forecast is judged on: the measurements after time 0 of unclamped nodes.
template <class Visit>
void later_measurements(const Experiment& experiment, Visit visit) {
  for (std::size_t t = 1; t < experiment.points.size(); ++t)
    for (const Measurement& measurement : experiment.points[t].measurements)
      if (!experiment.clamp(measurement.node)) visit(t, measurement);
}

double squared(double value) { return value * value; }

}  // namespace

Forecast forecast(const Ensemble& ensemble, const Dataset& plan, double rate,
                  const ForecastOptions& options) {
  check_simulation_limits(plan, rate);
  Forecast result;
  for (const Plate& plate : fill_plates(plan.experiments, ensemble.networks.node_count(), options.factor)) {
    const std::span experiments(plan.experiments.data() + result.size(), plate.size());
    std::vector<double> rounds{0};
    for (const Experiment& experiment : experiments)
      for (std::size_t t = 0; t < experiment.points.size(); ++t)
        rounds.push_back(rate * elapsed(experiment, t));
    rounds = schedule(std::move(rounds), {});
    const Tally tally(ensemble, plate, plan.readouts, rounds, options.runs, options);
    for (std::size_t well = 0; well < plate.size(); ++well) {
      auto& course = result.emplace_back(experiments[well].points.size());
      for (std::size_t t = 0; t < course.size(); ++t) {
        const std::size_t moment = position_in(rounds, rate * elapsed(experiments[well], t));
        for (std::size_t r = 0; r < plan.readouts.size(); ++r)
          course[t].push_back(tally.share(moment, r, well));
      }
    }
  }
  return result;
}

std::optional<double> fit_rate(const Ensemble& ensemble, const Dataset& data,
                               const ForecastOptions& options) {
  double duration = 0;
  for (const Experiment& experiment : data.experiments)
    later_measurements(experiment, [&](std::size_t t, Measurement) {
      duration = std::max(duration, elapsed(experiment, t));
    });
  if (duration == 0) return std::nullopt;

  // A rate only stretches time, so one set of runs, read off between these moments, serves every rate.
  std::vector<double> rounds{0};
  for (int step = -24; step <= 32; ++step) rounds.push_back(std::exp2(step / 4.0));
  constexpr std::size_t enough_runs = 250;
  std::vector<double> errors(rounds.size()), course(rounds.size());
  const Experiment* experiment = data.experiments.data();
  for (const Plate& plate : fill_plates(data.experiments, ensemble.networks.node_count(), options.factor)) {
    const Tally tally(ensemble, plate, data.readouts, rounds, std::min(options.runs, enough_runs), options);
    for (std::size_t well = 0; well < plate.size(); ++well, ++experiment) {
      later_measurements(*experiment, [&](std::size_t t, Measurement measurement) {
        const std::size_t readout = position_in(data.readouts, measurement.node);
        for (std::size_t i = 0; i < rounds.size(); ++i) course[i] = tally.share(i, readout, well);
        const double fraction = elapsed(*experiment, t) / duration;
        for (std::size_t candidate = 1, after = 1; candidate < rounds.size(); ++candidate) {
          const double round = rounds[candidate] * fraction;
          while (rounds[after] < round) ++after;
          const double between = (round - rounds[after - 1]) / (rounds[after] - rounds[after - 1]);
          errors[candidate] +=
              squared(std::lerp(course[after - 1], course[after], between) - measurement.value);
        }
      });
    }
  }
  return rounds[std::min_element(errors.begin() + 1, errors.end()) - errors.begin()] / duration;
}

Score score(const Dataset& data, const Forecast& forecast, const Trace* trace, int factor) {
  Score result;
  double traced = 0;
  for (std::size_t e = 0; e < data.experiments.size(); ++e) {
    const Experiment& experiment = data.experiments[e];
    later_measurements(experiment, [&](std::size_t t, Measurement now) {
      const auto& initial = experiment.points.front().measurements;
      const auto start = std::partition_point(initial.begin(), initial.end(),
                                              [&](Measurement m) { return m.node < now.node; });
      if (start == initial.end() || start->node != now.node) return;
      ++result.measurements;
      result.forecast += squared(forecast[e][t][position_in(data.readouts, now.node)] - now.value);
      result.unchanged += squared(start->value - now.value);
      result.unchanged_boolean += squared(Reading(start->value, factor).value - now.value);
      result.least_boolean += squared(Reading(now.value, factor).value - now.value);
      if (trace) traced += squared((*trace)[e][t][now.node] - now.value);
    });
  }
  for (double* sum :
       {&result.forecast, &result.unchanged, &result.unchanged_boolean, &result.least_boolean, &traced})
    *sum = std::sqrt(*sum / static_cast<double>(std::max<std::size_t>(result.measurements, 1)));
  if (trace) result.trace = traced;
  return result;
}

}  // namespace boolfit
