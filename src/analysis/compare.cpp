#include "boolfit/analysis/compare.hpp"

#include <algorithm>
#include <cassert>
#include <ranges>
#include <set>

#include "boolfit/model/error.hpp"
#include "boolfit/model/graph.hpp"
#include "parallel/task_pool.hpp"

namespace boolfit {
namespace {

/// Empty if some weight is undecided.
std::optional<Wiring> weigh_wiring(const std::vector<Problem>& problems, const std::vector<Fitted>& networks,
                                   const FitOptions& options) {
  Wiring wiring;
  // With a constant's value.
  std::vector<std::set<std::pair<Function, bool>>> functions(problems.front().pkn.size());
  for (std::size_t k = 0; k < problems.size(); ++k) {
    const Network& network = networks[k].draft.network;
    std::optional<Fitted> fitted =
        suits_local_search(problems[k], options) ? networks[k] : fit_one(problems[k], network, options);
    if (!fitted) return std::nullopt;
    wiring.weight += fitted->weight;
    wiring.networks.push_back(std::move(*fitted));
    const std::vector<bool> used = used_nodes(network, problems[k].data);
    for (Node node = 0; node < used.size(); ++node)
      if (used[node]) {
        const State& rest = wiring.networks.back().draft.start;
        functions[node].emplace(network.functions[node],
                                network.functions[node].empty() && !rest.empty() && rest[node]);
      }
  }
  for (Node node = 0; node < functions.size(); ++node) {
    wiring.size +=
        std::ranges::distance(functions[node] | std::views::keys | std::views::join | std::views::join);
    if (functions[node].size() < 2) continue;
    wiring.differing.push_back(node);
    wiring.differences += functions[node].size() - 1;
  }
  wiring.score = wiring.weight + options.size_price * static_cast<Weight>(wiring.size);
  return wiring;
}

}  // namespace

std::vector<bool> used_nodes(const Network& network, const Dataset& data) {
  return reachable(network.functions.size(), data.readouts, [&](Node node, const auto& go) {
    for (const Literal literal : network.functions[node] | std::views::join) go(literal.node);
  });
}

Comparison compare_data(const std::vector<Problem>& problems, const CompareOptions& options) {
  assert(problems.size() > 1);
  const auto report = [&](const char* phase, std::size_t done, std::size_t total) {
    if (options.report) options.report(phase, done, total);
  };
  const auto best_of = [&](const Problem& problem, std::size_t done) {
    report("fitting the data sets", done, problems.size() + 1);
    auto [best, optimal] = fit_best(problem, options, true);
    if (!best) throw InputError("no network was found whose fit could be decided");
    return std::pair(std::move(*best), optimal);
  };
  Comparison result;
  std::vector<Draft> own;
  for (const Problem& problem : problems) {
    auto [best, optimal] = best_of(problem, own.size());
    own.push_back(best.draft);
    result.separate.push_back(std::move(best));
    result.optimal.push_back(optimal);
  }
  const Fitted joint = best_of(pooled(problems), problems.size()).first;
  const Draft& common = joint.draft;

  std::vector starts{own, std::vector(problems.size(), common)};
  for (const Draft& draft : own) starts.emplace_back(problems.size(), draft);
  auto proposals = try_rewirings(
      problems, starts, options.evidence, options,
      [&](std::size_t done, std::size_t total) { report("looking for differences", done, total); });
  // The local search can lose the timing of the joint fit.
  auto& parts = proposals.emplace_back();
  for (std::size_t first = 0; const Problem& problem : problems) {
    Fitted& part = parts.emplace_back(common, 0, joint.score - joint.weight, std::vector<Misfit>());
    for (Misfit misfit : joint.misfits) {
      std::size_t& e = misfit.suspect.experiment;
      if (e < first || e >= first + problem.data.experiments.size()) continue;
      e -= first;
      part.weight += misfit.payment;
      part.misfits.push_back(misfit);
    }
    part.score += part.weight;
    first += problem.data.experiments.size();
  }

  report("weighing the differences", 0, proposals.size());
  std::vector<std::optional<Wiring>> weighed(proposals.size());
  FitOptions alone = options;
  alone.threads = 1;
  parallel::TaskPool(options.threads).for_each(proposals.size(), [&](std::size_t i) {
    weighed[i] = weigh_wiring(problems, proposals[i], alone);
  });
  std::vector<Wiring> wirings;
  for (std::optional<Wiring>& wiring : weighed)
    if (wiring) wirings.push_back(std::move(*wiring));
  // Of equals, differences in readouts come first, since those are seen and not inferred.
  const auto hidden = [&](Node node) {
    return !std::ranges::binary_search(problems.front().data.readouts, node);
  };
  std::ranges::stable_sort(wirings, {}, [&](const Wiring& wiring) {
    return std::tuple(wiring.score + options.evidence * static_cast<Weight>(wiring.differences),
                      wiring.differences, std::ranges::count_if(wiring.differing, hidden));
  });
  const auto shared = std::ranges::find(wirings, 0U, &Wiring::differences);
  if (shared == wirings.end()) throw InputError("no shared network was found whose fit could be decided");
  result.shared = *shared;
  result.rewired = wirings.front();
  for (Wiring& wiring : wirings) {
    // A search that was cut short may have missed these.
    for (std::size_t k = 0; k < problems.size(); ++k)
      if (wiring.networks[k].score < result.separate[k].score) result.separate[k] = wiring.networks[k];
    if (wiring.differences == result.rewired.differences && wiring.differing != result.rewired.differing &&
        2 * (wiring.score - result.rewired.score) < options.evidence)
      result.alternatives.push_back(std::move(wiring));
  }
  return result;
}

}  // namespace boolfit
