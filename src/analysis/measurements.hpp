#pragma once

#include <algorithm>
#include <span>

#include "boolfit/analysis/random.hpp"
#include "boolfit/model/problem.hpp"

namespace boolfit {

/// The time since the experiment's first point.
inline double elapsed(const Experiment& experiment, std::size_t point) {
  return experiment.points[point].time - experiment.points.front().time;
}

inline std::optional<double> measured(const TimePoint& point, Node node) {
  const auto found = std::ranges::lower_bound(point.measurements, node, {}, &Measurement::node);
  return found != point.measurements.end() && found->node == node ? std::optional(found->value)
                                                                  : std::nullopt;
}

/// Visits what a forecast is judged on, the measurements after time 0 of unclamped nodes, as
/// `visit(experiment, point, position among the readouts, value)`.
template <class Visit>
void later_measurements(const Dataset& data, Visit visit) {
  for (std::size_t e = 0; e < data.experiments.size(); ++e) {
    const Experiment& experiment = data.experiments[e];
    for (std::size_t t = 1; t < experiment.points.size(); ++t)
      for (const auto& [node, value] : experiment.points[t].measurements)
        if (!experiment.clamp(node))
          visit(
              e, t,
              static_cast<std::size_t>(std::ranges::lower_bound(data.readouts, node) - data.readouts.begin()),
              value);
  }
}

bool has_later_measurement(const Dataset& data);

/// What the experiments apply, sorted: a stimulus as true, and an inhibitor as false.
std::vector<Literal> treatments_of(std::span<const Experiment> experiments, const std::vector<Node>& stimuli);

/// A treatment of the condition that is not among those `tried`.
std::optional<Literal> untried(const Experiment& condition, const std::vector<Literal>& tried,
                               const std::vector<Node>& stimuli);

/// Data with some conditions left out, and those conditions.
struct Fold {
  Dataset kept, left_out;
};

/// Leaves each condition out once, replicates together, in at most `most` folds. Empty for one condition.
std::vector<Fold> make_folds(const Dataset& data, std::size_t most, Random& random);
/// For each of at most `most` stimuli, or inhibitors, leaves out all the conditions that have it.
std::vector<Fold> make_treatment_folds(const Dataset& data, bool stimuli, std::size_t most, Random& random);

}  // namespace boolfit
