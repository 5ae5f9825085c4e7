#include "reconstruct/samples.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

namespace boolfit::reconstruct {
namespace {

/// The decay rate, per median step, that is assumed when comparing steps of different lengths.
constexpr double typical_decay = 0.5;

double mean_value(const TimeCourses& data, std::size_t variable) {
  double mean = 0, count = 0;
  for (const Series& series : data.series)
    for (const double value : series.values[variable])
      if (!std::isnan(value)) mean += (value - mean) / ++count;
  return mean;
}

/// Before the first and after the last measurement the value is held. With none, it is `fallback`.
void bridge_gaps(std::span<double> values, const std::vector<double>& times, double fallback) {
  std::size_t gap = 0;
  for (std::size_t next = 0; next < values.size(); ++next) {
    if (std::isnan(values[next])) continue;
    for (std::size_t i = gap; i < next; ++i)
      values[i] = gap == 0 ? values[next]
                           : std::lerp(values[gap - 1], values[next],
                                       (times[i] - times[gap - 1]) / (times[next] - times[gap - 1]));
    gap = next + 1;
  }
  std::fill(values.begin() + gap, values.end(), gap == 0 ? fallback : values[gap - 1]);
}

std::vector<Step> list_steps(const TimeCourses& data) {
  std::vector<Step> steps;
  std::vector<double> lengths;
  std::size_t first = 0;
  for (std::size_t series = 0; series < data.series.size(); ++series) {
    const std::vector<double>& times = data.series[series].times;
    for (std::size_t i = 1; i < times.size(); ++i) {
      lengths.push_back(times[i] - times[i - 1]);
      steps.push_back({first + i, series, i - 1, lengths.back(), 1});
    }
    first += times.size();
  }
  const auto median = lengths.begin() + lengths.size() / 2;
  std::nth_element(lengths.begin(), median, lengths.end());
  for (Step& step : steps) {
    step.length = std::max(step.length / *median, 1e-3);
    step.reach = std::expm1(-typical_decay * step.length) / std::expm1(-typical_decay);
  }
  return steps;
}

}  // namespace

Samples::Samples(const TimeCourses& data)
    : values(data.variables.size()), known(data.variables.size()), steps(list_steps(data)) {
  for (std::size_t variable = 0; variable < values.size(); ++variable) {
    const double mean = mean_value(data, variable), least = value_range(data, variable).first;
    std::vector<double>& all = values[variable];
    for (const Series& series : data.series) {
      const bool inhibited = std::ranges::count(series.inhibited, variable);
      for (const double value : series.values[variable]) {
        all.push_back(inhibited ? least : value);
        known[variable].push_back(!inhibited && !std::isnan(value));
      }
      bridge_gaps(std::span(all).last(series.times.size()), series.times, mean);
    }
  }
}

std::pair<double, double> value_range(const TimeCourses& data, std::size_t variable) {
  double least = std::numeric_limits<double>::infinity(), greatest = -least;
  for (const Series& series : data.series) {
    for (const double value : series.values[variable]) {
      if (value < least) least = value;
      if (value > greatest) greatest = value;
    }
  }
  return {least, greatest};
}

bool is_constant_in_each_series(const TimeCourses& data, std::size_t variable) {
  return std::ranges::all_of(data.series, [&](const Series& series) {
    const std::vector<double>& values = series.values[variable];
    return std::ranges::count(values, values.front()) == std::ssize(values);
  });
}

std::vector<double> relative_levels(std::vector<double> values) {
  const auto [least, greatest] = std::ranges::minmax(values);
  const double zero = least < 0 ? least : std::max(0.0, least - 2 * (greatest - least));
  for (double& value : values) value = greatest > zero ? (value - zero) / (greatest - zero) : 0;
  return values;
}

}  // namespace boolfit::reconstruct
