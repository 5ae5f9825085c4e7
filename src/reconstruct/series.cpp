#include "boolfit/reconstruct/series.hpp"

#include <fmt/core.h>

#include <cmath>

#include "boolfit/model/error.hpp"
#include "io/text.hpp"
#include "reconstruct/samples.hpp"

namespace boolfit {
namespace {

/// Beyond this the squares of values overflow.
constexpr double max_magnitude = 1e100;

/// Series that a program has filled in may be of any shape.
void check_shape(const TimeCourses& data) {
  for (const Series& series : data.series) {
    const auto fits = [&](const std::vector<double>& values) { return values.size() == series.times.size(); };
    const auto is_variable = [&](std::size_t variable) { return variable < data.variables.size(); };
    const auto goes_back = [](double before, double after) { return !(before < after); };
    if (series.times.empty() || series.values.size() != data.variables.size() ||
        !std::ranges::all_of(series.values, fits) || !std::ranges::all_of(series.inhibited, is_variable) ||
        std::ranges::adjacent_find(series.times, goes_back) != series.times.end())
      throw InputError(
          "each series needs ascending times, and a value or NaN for each variable at each of them");
  }
}

void check_size(const TimeCourses& data) {
  const std::size_t variables = data.variables.size(), samples = data.sample_count();
  if (variables < 2) throw InputError("a network needs two or more variables, one a column");
  if (std::ranges::all_of(data.variables, &Variable::is_input))
    throw InputError("every variable is an input, so none is left to explain; name fewer --inputs");
  if (variables > max_variables || variables * samples > max_series_values)
    throw InputError(fmt::format("{} variables by {} samples: the limits are {} variables and {} values",
                                 variables, samples, max_variables, max_series_values));
  if (samples < data.series.size() + min_steps)
    throw InputError(fmt::format(
        "too few samples: {} in {} series. At least {} steps from one sample to the next are needed", samples,
        data.series.size(), min_steps));
  if (!data.perturbed_steps) return;
  if (data.series.size() > max_variables || data.series.size() * samples > 10 * max_series_values)
    throw InputError(fmt::format("{} series are too many for --perturbed-for", data.series.size()));
  if (data.series.size() == 1 && data.perturbed_steps >= samples - 1)
    throw InputError(fmt::format("--perturbed-for {} covers all of the one series", data.perturbed_steps));
}

}  // namespace

std::size_t TimeCourses::sample_count() const {
  std::size_t count = 0;
  for (const Series& run : series) count += run.times.size();
  return count;
}

void check_time_courses(const TimeCourses& data) {
  check_shape(data);
  check_size(data);
  const reconstruct::Samples samples(data);
  std::vector<std::string> constant, sparse, huge;
  for (std::size_t variable = 0; variable < data.variables.size(); ++variable) {
    const auto& [name, is_input] = data.variables[variable];
    const auto [least, greatest] = reconstruct::value_range(data, variable);
    const std::size_t shown = std::ranges::count_if(
        samples.steps, [&](const reconstruct::Step& step) { return samples.shows(variable, step); });
    if (least > greatest || (!is_input && shown < min_steps)) sparse.push_back(name);
    if (least == greatest) constant.push_back(name);
    if (std::max(-least, greatest) > max_magnitude) huge.push_back(name);
  }
  const auto refuse = [](const std::vector<std::string>& names, const std::string& cause) {
    if (!names.empty())
      throw InputError(fmt::format("{}: {}. Remove them from the file, or name them with --ignore", cause,
                                   listing(names)));
  };
  refuse(sparse, fmt::format("too few values, with fewer than {} steps measured at both ends", min_steps));
  refuse(constant, "a constant column can show neither cause nor effect");
  refuse(huge, fmt::format("values beyond {}", max_magnitude));
}

}  // namespace boolfit
