#include "io/normalize.hpp"

#include <fmt/core.h>

#include <cmath>
#include <unordered_map>

#include "boolfit/model/error.hpp"
#include "boolfit/model/response.hpp"
#include "io/names.hpp"
#include "io/text.hpp"

namespace boolfit {
namespace {

template <class Visit>
void each_measurement(Condition& condition, Visit visit) {
  for (TimePoint& point : condition.points)
    for (Measurement& measurement : point.measurements) visit(measurement.node, measurement.value);
}

/// One readout's values in one cell line, by condition and then in time order.
using Courses = std::vector<std::vector<double*>>;

/// Calls `scale` for each readout of each cell line, so that a line's values do not depend on the others.
template <class Scale>
void each_readout(std::vector<Condition>& conditions, Scale scale) {
  std::map<std::pair<std::string_view, Node>, Courses> readouts;
  for (Condition& condition : conditions) {
    std::unordered_map<Node, std::vector<double*>> own;
    each_measurement(condition, [&](Node node, double& value) { own[node].push_back(&value); });
    for (auto& [node, course] : own) readouts[{condition.cell_line, node}].push_back(std::move(course));
  }
  for (const auto& [key, courses] : readouts) scale(key.second, courses);
}

template <class Visit>
void each_value(const Courses& courses, Visit visit) {
  for (const auto& course : courses)
    for (double* const value : course) visit(*value);
}

void note_readouts(std::string_view what, std::vector<Node> nodes, const Pkn& pkn, Notes& notes) {
  sort_unique(nodes);
  if (!nodes.empty()) notes.push_back(fmt::format("{}: {}", what, listing(names_of(nodes, pkn))));
}

void divide_by_largest(std::vector<Condition>& conditions, Notes& notes) {
  std::size_t negative = 0;
  each_readout(conditions, [&](Node, const Courses& courses) {
    double largest = 0;
    each_value(courses, [&](double value) { largest = std::max(largest, value); });
    each_value(courses, [&](double& value) {
      negative += value < 0;
      value = value > 0 ? std::fmin(value / largest, 1) : 0;
    });
  });
  notes.emplace_back("Each readout is divided by its largest value");
  if (negative) notes.push_back(counted(negative, "negative value") + " clipped to 0");
}

void stretch_ranges(std::vector<Condition>& conditions, const Pkn& pkn, Notes& notes) {
  std::vector<Node> flat;
  each_readout(conditions, [&](Node node, const Courses& courses) {
    std::vector<std::vector<double>> values;
    for (const auto& course : courses) {
      std::vector<double>& copy = values.emplace_back();
      for (const double* const value : course) copy.push_back(*value);
    }
    const auto [least, greatest, noise_span] = response_range(values);
    // Noise alone then fills at most half of the scale, and crosses no threshold.
    const double span = std::max(greatest - least, 2 * noise_span);
    if (greatest - least < noise_span) flat.push_back(node);
    const bool stays_on = greatest - least < noise_span && least + greatest > 1 && greatest <= 1.5;
    each_value(courses, [&](double& value) {
      value = std::fmax(0, std::fmin(stays_on ? 1 - (greatest - value) / span : (value - least) / span, 1));
    });
  });
  notes.emplace_back(
      "Each readout is stretched from its least to its greatest value, as far as its noise allows");
  note_readouts("Readouts that move no more than noise, and so stay flat", flat, pkn, notes);
}

/// The size of a log2 ratio on [0, 1]. As with `fold`, a rise by half gives 0.5.
double log_ratio_size(double ratio) {
  const double half = std::log2(1.5);
  return 1 - half * half / (half * half + ratio * ratio);
}

/// A Boolean readout can only rise from 0 or fall from 1, so the direction of its clear changes decides.
void take_log_ratios(std::vector<Condition>& conditions, const Pkn& pkn, Notes& notes) {
  std::vector<Node> falling, mixed;
  each_readout(conditions, [&](Node node, const Courses& courses) {
    double rises = 0, falls = 0;
    each_value(courses, [&](double ratio) {
      if (const double size = log_ratio_size(ratio); size >= 0.5) (ratio > 0 ? rises : falls) += size;
    });
    if (falls > rises) falling.push_back(node);
    if (falls > 0 && rises > 0) mixed.push_back(node);
    each_value(courses, [&](double& value) {
      value = falls > rises ? 1 - log_ratio_size(std::min(value, 0.0)) : log_ratio_size(std::max(value, 0.0));
    });
  });
  notes.emplace_back("Values are log2 ratios, and a change of 1.5-fold or more is a switch");
  note_readouts("Readouts that mostly fall, and so are on at a ratio of 0", falling, pkn, notes);
  note_readouts("Readouts that both rise and fall, of which only the commoner change is kept", mixed, pkn,
                notes);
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

void take_folds(std::vector<Condition>& conditions, double start, Notes& notes) {
  std::size_t undetected = 0, lost = 0;
  for (Condition& condition : conditions) {
    for (TimePoint& point : condition.points)
      undetected += std::erase_if(point.measurements, [](const Measurement& m) { return m.value <= 0; });
    lost += take_folds(condition, start);
  }
  notes.push_back(fmt::format("Values are fold changes against time {}", start));
  if (undetected) notes.push_back(counted(undetected, "value") + " of 0 or less taken as missing");
  if (lost)
    notes.push_back(
        fmt::format("{} left out, with none at time {} to compare with", counted(lost, "value"), start));
}

void apply_threshold(std::vector<Condition>& conditions, double threshold, int factor, Notes& notes) {
  if (!(threshold > 0 && threshold < 1))
    throw InputError("--threshold must lie between 0 and 1, and be neither");
  // The fit rounds to steps of 1 / factor, so a value just below 0.5 would read as 1.
  const double highest_off = 0.5 - 1.0 / factor;
  for (Condition& condition : conditions)
    each_measurement(condition, [&](Node, double& value) {
      value = value < threshold ? std::min(0.5 * value / threshold, highest_off)
                                : 0.5 + 0.5 * (value - threshold) / (1 - threshold);
    });
  notes.push_back(fmt::format("The threshold {} is mapped to 0.5", threshold));
}

}  // namespace

void normalize(std::vector<Condition>& conditions, double start, const Pkn& pkn, const MidasOptions& options,
               Notes& notes) {
  if (options.normalization == Normalization::max) divide_by_largest(conditions, notes);
  if (options.normalization == Normalization::range) stretch_ranges(conditions, pkn, notes);
  if (options.normalization == Normalization::log_ratio) take_log_ratios(conditions, pkn, notes);
  if (options.normalization == Normalization::fold) take_folds(conditions, start, notes);
  if (options.threshold) apply_threshold(conditions, *options.threshold, options.factor, notes);
}

}  // namespace boolfit
