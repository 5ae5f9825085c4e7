#include "reconstruct/screen.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <set>

#include "reconstruct/samples.hpp"

namespace boolfit::reconstruct {
namespace {

/// As a float, so that times which differ by the rounding of a subtraction are one.
double time_since_start(const Series& series, std::size_t sample) {
  return static_cast<float>(series.times[sample] - series.times.front());
}

std::vector<double> grid_times(const TimeCourses& data) {
  std::set<double> times;
  for (const Series& series : data.series)
    for (std::size_t i = 0; i < series.times.size(); ++i) times.insert(time_since_start(series, i));
  return {times.begin(), times.end()};
}

/// With NaN at the times that a series lacks, and with the readings of inhibited variables as they are.
TimeCourses on_grid(const TimeCourses& data, const std::vector<double>& times) {
  TimeCourses grid{data.variables, {}};
  for (const Series& series : data.series) {
    std::vector values(data.variables.size(), std::vector<double>(times.size(), NAN));
    for (std::size_t i = 0; i < series.times.size(); ++i) {
      const std::size_t place = std::ranges::lower_bound(times, time_since_start(series, i)) - times.begin();
      for (std::size_t variable = 0; variable < values.size(); ++variable)
        values[variable][place] = series.values[variable][i];
    }
    grid.series.push_back({times, std::move(values), {}});
  }
  return grid;
}

}  // namespace

Screen::Screen(const TimeCourses& data)
    : times(grid_times(data)),
      doses(Eigen::MatrixXd::Zero(data.series.size(), data.variables.size())),
      same_treatments(conditions(), conditions()) {
  assert(is_screen(data));
  Samples samples(on_grid(data, times));
  known = std::move(samples.known);
  for (std::size_t variable = 0; variable < data.variables.size(); ++variable) {
    values.emplace_back(Eigen::Map<Courses>(samples.values[variable].data(), times.size(), conditions()));
    is_treatment.push_back(data.variables[variable].is_input && is_constant_in_each_series(data, variable));
    if (!is_treatment.back()) continue;
    const auto [least, greatest] = value_range(data, variable);
    doses.col(variable) = (values.back().row(0).array() - least) / (greatest - least);
  }
  for (Eigen::Index condition = 0; condition < conditions(); ++condition) {
    for (const std::size_t variable : data.series[condition].inhibited) {
      doses(condition, variable) = !is_treatment[variable];
      std::fill_n(known[variable].begin() + condition * times.size(), times.size(), false);
    }
  }
  for (Eigen::Index a = 0; a < conditions(); ++a)
    for (Eigen::Index b = 0; b <= a; ++b)
      same_treatments(a, b) = same_treatments(b, a) = doses.row(a) == doses.row(b);
}

}  // namespace boolfit::reconstruct

bool boolfit::is_screen(const TimeCourses& data) {
  if (data.perturbed_steps || data.series.size() > max_screen_series ||
      data.sample_count() < data.series.size() + min_screen_steps)
    return false;
  bool treated = std::ranges::any_of(data.series, [](const Series& one) { return !one.inhibited.empty(); });
  for (std::size_t variable = 0; variable < data.variables.size(); ++variable)
    treated |= data.variables[variable].is_input && reconstruct::is_constant_in_each_series(data, variable);
  return treated && reconstruct::grid_times(data).size() <= max_screen_times;
}
