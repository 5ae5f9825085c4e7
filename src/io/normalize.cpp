#include "io/normalize.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "boolfit/model/error.hpp"
#include "io/text.hpp"

namespace boolfit {
namespace {

template <class Visit>
void each_measurement(Condition& condition, Visit visit) {
  for (TimePoint& point : condition.points)
    for (Measurement& measurement : point.measurements) visit(measurement.node, measurement.value);
}

void divide_by_largest(std::vector<Condition>& conditions, Notes& notes) {
  std::unordered_map<Node, double> largest;
  for (Condition& condition : conditions)
    each_measurement(condition,
                     [&](Node node, double value) { largest[node] = std::max(largest[node], value); });
  std::size_t negative = 0;
  for (Condition& condition : conditions)
    each_measurement(condition, [&](Node node, double& value) {
      negative += value < 0;
      value = value > 0 ? std::fmin(value / largest[node], 1) : 0;
    });
  notes.push_back("Each readout is divided by its largest value");
  if (negative) notes.push_back(counted(negative, "negative value") + " clipped to 0");
}

/// CellNOptR's Hill function of the fold change, with EC50 0.5 and coefficient 2. Negative for a decrease.
double signed_fold(double value, double start) {
  if (value == start) return 0;
  const double fold = (value - start) / start, square = fold * fold;
  const double size = std::isfinite(square) ? square / (0.25 + square) : 1;
  return value > start ? size : -size;
}

/// Returns how many values had no start to compare with.
std::size_t take_folds(Condition& condition, double start) {
  struct Series {
    double start, least = 0, greatest = 0;
  };
  std::unordered_map<Node, Series> series;
  if (condition.points.front().time == start)
    for (const auto& [node, value] : condition.points.front().measurements)
      series.emplace(node, Series{value});
  std::size_t lost = 0;
  for (TimePoint& point : condition.points)
    lost += std::erase_if(point.measurements, [&](const Measurement& m) { return !series.contains(m.node); });
  each_measurement(condition, [&](Node node, double& value) {
    Series& own = series.at(node);
    value = signed_fold(value, own.start);
    own.least = std::min(own.least, value);
    own.greatest = std::max(own.greatest, value);
  });
  each_measurement(condition, [&](Node node, double& value) {
    if (const Series& own = series.at(node); own.least < 0)
      value = (value - own.least) / (own.greatest - own.least);
  });
  return lost;
}

}  // namespace

void normalize(std::vector<Condition>& conditions, double start, const MidasOptions& options, Notes& notes) {
  if (options.normalization == Normalization::max) divide_by_largest(conditions, notes);
  if (options.normalization == Normalization::fold) {
    std::size_t lost = 0;
    for (Condition& condition : conditions) lost += take_folds(condition, start);
    notes.push_back(fmt::format("Values are fold changes against time {}", start));
    if (lost)
      notes.push_back(
          fmt::format("{} left out, with none at time {} to compare with", counted(lost, "value"), start));
  }
  const double threshold = options.threshold.value_or(0.5);
  if (!(threshold > 0 && threshold < 1))
    throw InputError("--threshold must lie between 0 and 1, and be neither");
  if (threshold == 0.5) return;
  for (Condition& condition : conditions)
    each_measurement(condition, [&](Node, double& value) {
      value = value < threshold ? 0.5 * value / threshold : 0.5 + 0.5 * (value - threshold) / (1 - threshold);
    });
  notes.push_back(fmt::format("The threshold {} is mapped to 0.5", threshold));
}

}  // namespace boolfit
