#include "boolfit/analysis/misfit.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "boolfit/model/error.hpp"
#include "boolfit/model/rest.hpp"

namespace boolfit {

std::optional<Fitted> fit_one(const Problem& problem, const Network& network, const FitOptions& options) {
  Family one(problem.pkn.size());
  one.add(network);
  Fitted fitted{{network}, 0, 0, {}};
  const auto keep = [&](std::size_t, const Witness& witness) {
    fitted.draft.start = witness.rest;
    fitted.misfits = misfits(witness, problem.data, options.factor);
  };
  const std::optional<Weight> weight = fit(problem, one, options, keep).front().weight;
  throw_if_cancelled(options.cancel);
  if (!weight) return std::nullopt;
  fitted.weight = *weight;
  fitted.score = *weight + options.size_price * static_cast<Weight>(network.size());
  return fitted;
}

std::pair<std::optional<Fitted>, bool> fit_best(const Problem& problem, IdentifyOptions options,
                                                bool polished) {
  options.limit = 1;
  const Identification found = identify(problem, options);
  throw_if_cancelled(options.cancel);
  const Network network =
      found.networks.empty() ? Network{std::vector<Function>(problem.pkn.size())} : found.networks.network(0);
  // Where the search gave up, the exact weight of even one network can take long.
  if (!found.optimal && suits_local_search(problem, options)) {
    if (!polished) return {};
    Fitted best = polish(problem, {Draft{network}}, options);
    if (best.score <= found.score.value_or(best.score)) return {std::move(best), false};
  }
  if (found.networks.empty()) return {};
  return {fit_one(problem, network, options), found.optimal};
}

std::vector<Suspect> explained(const Fitted& before, const Fitted& after, int factor) {
  std::map<std::pair<std::size_t, Node>, Weight> relief;
  std::set<std::tuple<std::size_t, std::size_t, Node>> left;
  for (const auto& [suspect, payment] : before.misfits)
    relief[{suspect.experiment, suspect.measurement.node}] += payment;
  for (const auto& [suspect, payment] : after.misfits) {
    relief[{suspect.experiment, suspect.measurement.node}] -= payment;
    left.emplace(suspect.experiment, suspect.point, suspect.measurement.node);
  }
  // Less than a quarter of the scale is a matter of timing, unless there is nothing more.
  Weight most = 1;
  for (const auto& [course, payment] : relief) most = std::max(most, payment);
  const Weight clear = most < factor / 4 ? 1 : std::max(1, factor / 4);
  std::vector<Suspect> suspects;
  for (const auto& [suspect, payment] : before.misfits)
    if (relief[{suspect.experiment, suspect.measurement.node}] >= clear &&
        !left.contains({suspect.experiment, suspect.point, suspect.measurement.node}))
      suspects.push_back(suspect);
  return suspects;
}

Weight default_evidence(const Dataset& data, int factor) {
  constexpr double least = 0.5, per_noise = 8;
  return std::llround(factor * std::max(least, per_noise * noise_level(data)));
}

}  // namespace boolfit
