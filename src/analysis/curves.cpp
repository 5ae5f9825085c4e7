#include "boolfit/analysis/curves.hpp"

#include <ranges>

#include "analysis/committee.hpp"
#include "analysis/measurements.hpp"
#include "boolfit/analysis/simulation.hpp"

namespace boolfit {

Curves fit_curves(const Problem& problem, const Family& networks, std::size_t row,
                  const FitOptions& options) {
  constexpr int rounds = 5;
  constexpr std::uint64_t work_per_round = 30'000'000;
  const Dataset& data = problem.data;
  if (!has_later_measurement(data)) return {};
  check_simulation_limits(data, 0);
  const Ensemble one = make_ensemble(problem, networks.select({&row, 1}), 0, options);
  kinetics::Committee committee{data,
                                {data, problem.pkn.size(), kinetics::Clock(data), starts_at_rest(one.rest)}};
  kinetics::Sampler sampler(problem, committee.observations, networks.network(row), one.starts.front(),
                            options.seed, options.cancel);
  for (int round = 0; round < rounds; ++round) sampler.settle(work_per_round);
  committee.draws = {sampler.draw()};
  committee.weights = {1};
  Curves curves;
  for (const auto& course : committee.vote(data, options.cancel)) {
    auto& levels = curves.emplace_back();
    for (const auto& votes : course)
      levels.emplace_back(std::from_range, votes | std::views::transform(&kinetics::Vote::mean));
  }
  return curves;
}

}  // namespace boolfit
