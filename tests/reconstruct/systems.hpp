#pragma once

#include <cmath>
#include <functional>
#include <random>
#include <set>

#include "boolfit/reconstruct/ranking.hpp"

namespace boolfit::test {

/// The next value of a variable, before noise, given the step's number and the present values.
using Dynamics = std::function<double(std::size_t variable, int step, const std::vector<double>& x)>;

/// One series of the variables `a`, `b` and so on.
inline TimeCourses run_system(std::size_t variables, int steps, double noise, unsigned seed,
                              const Dynamics& next) {
  std::mt19937 engine(seed);
  std::normal_distribution<double> normal(0, noise);
  TimeCourses data;
  for (std::size_t i = 0; i < variables; ++i) data.variables.push_back({std::string(1, 'a' + i)});
  Series& series = data.series.emplace_back();
  series.values.resize(variables);
  std::vector<double> x(variables);
  for (int step = -10; step <= steps; ++step) {
    const std::vector<double> before = x;
    for (std::size_t i = 0; i < variables; ++i) {
      x[i] = next(i, step - 1, before) + normal(engine);
      if (step >= 0) series.values[i].push_back(x[i]);
    }
    if (step >= 0) series.times.push_back(step);
  }
  return data;
}

/// a activates b, b inhibits c, and d is on its own.
inline TimeCourses cascade(int steps, unsigned seed) {
  return run_system(4, steps, 1, seed, [](std::size_t i, int, const std::vector<double>& x) {
    return 0.5 * x[i] + (i == 1 ? 0.9 * x[0] : i == 2 ? -0.7 * x[1] : 0);
  });
}

using EdgeNames = std::set<std::string>;

/// Such as `a+b` and `b-c`.
inline EdgeNames selected_edges(const Ranking& ranking) {
  EdgeNames names;
  for (const RankedEdge& edge : ranking)
    if (edge.selected)
      names.insert({static_cast<char>('a' + edge.source), edge.activates ? '+' : '-',
                    static_cast<char>('a' + edge.target)});
  return names;
}

}  // namespace boolfit::test
