#include "boolfit/analysis/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/ode.hpp"
#include "analysis/plate.hpp"
#include "boolfit/model/error.hpp"

namespace boolfit {
namespace {

void measure(TimePoint& point, Node node, double value, const Noise& noise, Random& random) {
  if (noise.blur > 0) value += (1 - 2 * value) * noise.blur * random.uniform();
  if (noise.flips > 0 && random.chance(noise.flips)) value = 1 - value;
  if (noise.deviation > 0) value += noise.deviation * random.normal();
  if (noise.missing > 0 && random.chance(noise.missing)) return;
  point.measurements.push_back({node, std::round(std::clamp(value, 0.0, 1.0) * 1000) / 1000});
}

}  // namespace

void check_simulation_limits(const Dataset& plan, double rate) {
  std::size_t values = 0;
  for (const Experiment& experiment : plan.experiments) {
    values += experiment.points.size() * plan.readouts.size();
    if (experiment.points.empty()) continue;
    if (!(rate * (experiment.points.back().time - experiment.points.front().time) <= max_simulated_rounds))
      throw InputError(
          fmt::format("the rate times the duration is more than {:.0f} updates of each node; lower --rate",
                      max_simulated_rounds));
  }
  if (values > max_simulated_values)
    throw InputError(
        fmt::format("{} values are more than the limit of {}; ask for fewer conditions, times or readouts",
                    values, max_simulated_values));
}

Dataset simulate(const Network& network, const State& start, Dataset plan, const SimulationOptions& options,
                 Random& random) {
  check_simulation_limits(plan, options.rate);
  // Noise has its own stream, so that adding it leaves the underlying course as it was.
  Random instrument(random.bits());
  std::optional<LogicOde> ode;
  if (options.ode) ode.emplace(network, *options.ode);
  for (Experiment& experiment : plan.experiments) {
    if (options.before_experiment)
      options.before_experiment(&experiment - plan.experiments.data(), plan.experiments.size());
    std::vector<double> rounds;
    for (TimePoint& point : experiment.points) {
      rounds.push_back(options.rate * (point.time - experiment.points.front().time));
      point.measurements.clear();
    }
    const auto record = [&](std::size_t point, auto level) {
      for (const Node node : plan.readouts)
        measure(experiment.points[point], node, level(node), options.noise, instrument);
    };
    if (ode) {
      const auto course = ode->integrate(experiment, start, rounds);
      for (std::size_t t = 0; t < course.size(); ++t) record(t, [&](Node node) { return course[t][node]; });
      continue;
    }
    const Plate plate({&experiment, 1}, start.size(), FitOptions().factor);
    PlateRun run(network, plate, start);
    for (std::size_t t = 0; t < rounds.size(); ++t) {
      run.advance_to(rounds[t], options.semantics, random);
      record(t, [&](Node node) { return static_cast<double>(run.state()[node] & 1); });
    }
  }
  return plan;
}

State resting_state(const Network& network, const Experiment& condition, const State& from, Random& random) {
  const Plate plate({&condition, 1}, from.size(), FitOptions().factor);
  PlateRun run(network, plate, from);
  // A signal passes about one node a round.
  run.advance_to(100 + std::min(2.0 * static_cast<double>(from.size()), 1000.0), Semantics::asynchronous,
                 random);
  return state_in_well(run.state(), 0);
}

}  // namespace boolfit
