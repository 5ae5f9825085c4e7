#include "boolfit/model/problem.hpp"

#include <algorithm>

namespace boolfit {
namespace {

double root_mean_square(const Dataset& data, const Trace* trace, int factor) {
  double sum = 0;
  std::size_t count = 0;
  for (std::size_t e = 0; e < data.experiments.size(); ++e) {
    const Experiment& experiment = data.experiments[e];
    for (std::size_t t = 0; t < experiment.points.size(); ++t) {
      for (const auto& [node, measured] : experiment.points[t].measurements) {
        const Reading reading(measured, factor);
        const bool value = trace && !experiment.clamp(node) ? (*trace)[e][t][node] : reading.value;
        const double error = (value ? 1.0 : 0.0) - static_cast<double>(reading.level) / factor;
        sum += error * error;
        ++count;
      }
    }
  }
  return count ? std::sqrt(sum / static_cast<double>(count)) : 0;
}

}  // namespace

std::optional<bool> Experiment::clamp(Node node) const {
  const auto found = std::lower_bound(clamps.begin(), clamps.end(), Literal{node, false});
  if (found == clamps.end() || found->node != node) return std::nullopt;
  return found->value;
}

double rmse(const Dataset& data, const Trace& trace, int factor) {
  return root_mean_square(data, &trace, factor);
}

double least_rmse(const Dataset& data, int factor) { return root_mean_square(data, nullptr, factor); }

}  // namespace boolfit
