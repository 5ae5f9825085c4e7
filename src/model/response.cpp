#include "boolfit/model/response.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace boolfit {
namespace {

// The median and the lower quartile of the distance between two normal draws, in standard deviations.
constexpr double median_distance = 0.9539, quartile_distance = 0.4506;
// Fewer distances than this say little about the noise.
constexpr std::size_t least_distances = 8;

/// 0 if there are too few.
double quantile(std::vector<double> values, double share) {
  if (values.size() < least_distances) return 0;
  const auto place = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

/// From neighbours in time, which mostly share their level. The first step is left out, as the response.
double noise_over_time(const std::vector<std::vector<double>>& courses) {
  std::vector<double> distances;
  for (const std::vector<double>& course : courses) {
    const bool constant = std::ranges::adjacent_find(course, std::not_equal_to()) == course.end();
    for (std::size_t i = 2; i < course.size(); ++i) {
      // Two values that were clipped to 0 hide their noise.
      if (constant || course[i] != 0 || course[i - 1] != 0)
        distances.push_back(std::abs(course[i] - course[i - 1]));
    }
  }
  return quantile(std::move(distances), 0.5) / median_distance;
}

/// From the closer pairs among the values after the start, as in Rousseeuw and Croux's estimator Qn.
double noise_across(const std::vector<std::vector<double>>& courses) {
  constexpr std::size_t most_courses = 100;
  std::vector<double> values, distances;
  for (std::size_t i = 0; i < courses.size(); i += courses.size() / most_courses + 1)
    if (courses[i].size() > 1) values.insert(values.end(), courses[i].begin() + 1, courses[i].end());
  if (values.size() < least_distances || values.size() > 10 * most_courses) return 0;
  std::ranges::sort(values);
  // A gap of over half the range parts two levels, and pairs across it say nothing of the noise.
  for (std::size_t i = 1, level_start = 0; i < values.size(); ++i) {
    if (2 * (values[i] - values[i - 1]) > values.back() - values.front()) level_start = i;
    for (std::size_t j = level_start; j < i; ++j)
      if (values[i] != 0 || values[j] != 0) distances.push_back(values[i] - values[j]);
  }
  return quantile(std::move(distances), 0.25) / quartile_distance;
}

}  // namespace

ResponseRange response_range(const std::vector<std::vector<double>>& courses) {
  ResponseRange range{INFINITY, -INFINITY, 0};
  double count = 0;
  for (const std::vector<double>& course : courses) {
    for (const double value : course) {
      range.least = std::min(range.least, value);
      range.greatest = std::max(range.greatest, value);
      ++count;
    }
  }
  assert(count > 0);
  double noise = noise_over_time(courses);
  if (noise == 0) noise = noise_across(courses);
  // n normal draws seldom span more than 2 sqrt(2 ln n) deviations. The margin allows for a poor estimate.
  const double span = noise * 2 * std::sqrt(2 * std::log(count)) * (1 + 1.5 / std::sqrt(count));
  // Without an estimate, a tenth of the level is taken for noise, and on the unit scale at least 0.05.
  const double level = std::max(-range.least, range.greatest);
  range.noise_span = noise > 0 ? std::max(span, 0.02 * level) : std::max(0.1 * level, level <= 1 ? 0.05 : 0);
  return range;
}

}  // namespace boolfit
