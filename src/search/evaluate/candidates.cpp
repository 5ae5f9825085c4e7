#include "search/evaluate/candidates.hpp"

#include <algorithm>

#include "search/enumerate/zdd/builder.hpp"
#include "search/optimise/subtree.hpp"

namespace boolfit::search {
namespace {

// Without experiments, the search accepts exactly the admissible networks that meet the constraints.
Family admissible_among(const Problem& problem, const Space& space, const IdentifyOptions& options) {
  Problem bare = problem;
  bare.data.experiments.clear();
  bare.constraints.rest = Rest::none;
  const Timeline timeline(bare, space, options, Leniency::none);
  const Instance instance{bare, space, timeline, options, Semantics::permissive, true};
  Subtree subtree(instance);
  const Family candidates = options.candidates->canonical(problem.pkn);
  std::vector<std::size_t> kept;
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    std::vector<std::vector<Mask>> functions(space.size());
    bool possible = true;
    for (const TermId id : candidates.row(index)) {
      const auto& [target, term] = candidates.terms()[id];
      functions[target].push_back(space.mask(target, term));
      possible = possible && functions[target].back();
    }
    if (possible && subtree.solve(subtree.functions().assume_network(functions), 0) == Status::satisfiable)
      kept.push_back(index);
  }
  return candidates.select(kept);
}

}  // namespace

Zdd best_candidates(const Problem& problem, const Space& space, const IdentifyOptions& options,
                    Identification& result) {
  const Family admissible = admissible_among(problem, space, options);
  const std::vector<Fit> fits = fit(problem, admissible, options);
  const auto price_of = [&](std::size_t index) {
    return options.size_price * static_cast<Weight>(admissible.network_size(index));
  };
  const bool cancelled = options.cancel && *options.cancel;
  const auto restless = [&](const Fit& own) { return !own.permissive_weight && !cancelled; };
  std::optional<Weight> least, bound;
  Weight least_price = 0;
  for (std::size_t index = 0; index < fits.size(); ++index) {
    const Fit& own = fits[index];
    const Weight price = price_of(index);
    if (!restless(own)) bound = std::min(bound.value_or(own.bound + price), own.bound + price);
    if (!own.weight || (least && *least <= *own.weight + price)) continue;
    least = *own.weight + price;
    least_price = price;
    result.rmse = own.rmse;
  }
  const Weight most = options.force_weight.value_or(least.value_or(0)) + options.weight_tolerance;
  if (least && *least <= most) {
    result.score = options.force_weight.value_or(*least);
    result.weight = std::max<Weight>(*result.score - least_price, 0);
  }
  result.bound = bound.value_or(0);

  // The order is canonical, so the first is the smallest.
  std::vector<std::size_t> fitting;
  std::optional<std::size_t> most_size = options.force_size;
  for (std::size_t index = 0; index < fits.size(); ++index) {
    const Fit& own = fits[index];
    if (!own.weight && !restless(own)) result.undecided += !least || own.bound + price_of(index) <= most;
    if (!own.weight || *own.weight + price_of(index) > most) continue;
    const std::size_t size = admissible.network_size(index);
    const bool mincard = options.family == FamilyKind::mincard;
    if (mincard && !most_size) most_size = size;
    if (!most_size || size <= *most_size + (mincard ? options.mincard_tolerance : 0))
      fitting.push_back(index);
  }
  result.optimal = result.complete = result.undecided == 0 && !cancelled;

  ZddBuilder builder(space);
  Zdd::Ref members = builder.add(admissible.select(fitting));
  if (options.family != FamilyKind::all) members = builder.minimal(members);
  const Zdd all = builder.zdd(members);
  std::vector<unsigned> shares;
  shares.reserve(all.terms.size());
  for (const auto [node, literals] : all.terms)
    shares.push_back((node * 31 + literals) * 0x9E3779B97F4A7C15 >> 40);
  return all.part(shares, options.shard.count, options.shard.index);
}

}  // namespace boolfit::search
