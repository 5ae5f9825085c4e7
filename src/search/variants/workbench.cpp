#include "search/variants/workbench.hpp"

#include <algorithm>
#include <cmath>

#include "boolfit/model/error.hpp"
#include "parallel/task_pool.hpp"
#include "search/encoding/scenario.hpp"
#include "search/optimise/local/local_search.hpp"

namespace boolfit::search {
namespace {

Schedule schedule_within_limit(const Instance& instance) {
  // Each thread holds a few copies of every word.
  constexpr std::size_t most_words = 4'000'000;
  if (Schedule::words_for(instance.problem, instance.space) > most_words)
    throw InputError("the problem is too large to try its variants; use fewer --experiments or --readouts");
  return Schedule(instance);
}

/// Without those that the space lacks, and sorted as the annealer keeps them, so that equal functions compare
/// equal.
std::vector<NodeTerm> terms_within(const Space& space, const Network& network) {
  std::vector<NodeTerm> terms;
  for (Node node = 0; node < space.size(); ++node)
    for (const Term& term : network.functions[node])
      if (const Mask literals = space.mask(node, term)) terms.push_back({node, literals});
  std::ranges::sort(terms);
  return terms;
}

Fitted weighed(const Network& network, Witness witness, const Instance& instance) {
  settle(witness, network, instance);
  Fitted result{
      {network, witness.rest}, 0, 0, misfits(witness, instance.problem.data, instance.options.factor)};
  for (const Misfit& misfit : result.misfits) result.weight += misfit.payment;
  result.score = result.weight + instance.options.size_price * static_cast<Weight>(network.size());
  return result;
}

}  // namespace

Specimen::Specimen(const Problem& of, const Space& space, const FitOptions& fit_options)
    : problem(of),
      options(fit_options),
      timeline(of, space, options, Leniency::all),
      schedule(schedule_within_limit(instance(space, 0))) {}

Instance Specimen::instance(const Space& space, Weight price) const {
  return {.problem = problem,
          .space = space,
          .timeline = timeline,
          .options = options,
          .semantics = Semantics::general,
          .size_price = price};
}

Workbench::Workbench(const Specimen& specimen, const Space& within, Weight price, std::uint64_t seed)
    : instance(specimen.instance(within, price)),
      simulator(instance, specimen.schedule),
      annealer(instance, simulator, specimen.schedule, seed) {}

void Workbench::load(const boolfit::Draft& draft) {
  simulator.load(terms_within(instance.space, draft.network), draft.start);
}

bool Workbench::sound() {
  simulator.reorder();
  return simulator.rests() && annealer.admissible();
}

Fitted Workbench::fitted() const { return weighed(network(), simulator.witness(), instance); }

double temperature_at(double progress, double heat, int factor) {
  constexpr double least_heat = 0.015, descent = 0.85;
  return progress < descent ? factor * heat * std::pow(least_heat / heat, progress / descent) : 0;
}

}  // namespace boolfit::search

namespace boolfit {

bool suits_local_search(const Problem& problem, const FitOptions& options) {
  return problem.constraints.partial_functions.empty() && problem.constraints.fixpoints.empty() &&
         options.semantics != Semantics::synchronous;
}

Fitted polish(const Problem& problem, const std::vector<boolfit::Draft>& starts,
              const IdentifyOptions& options) {
  using namespace search;
  constexpr std::uint64_t runs = 4, ticks_per_edge = 200'000;
  const Space space(problem, options.max_clause_length, options.fully_controllable);
  const Specimen specimen(problem, space, options);
  const Instance instance = specimen.instance(space, options.size_price);
  std::vector<Fitted> best(runs);
  parallel::TaskPool(options.threads).for_each(runs, [&](std::size_t run) {
    Incumbent incumbent;
    LocalSearch local(instance, specimen.schedule, incumbent, options.seed + run);
    if (run < starts.size())
      local.suggest({terms_within(space, starts[run].network), {{}, {}, starts[run].start}});
    local.run(ticks_per_edge * problem.pkn.edge_count());
    throw_if_cancelled(options.cancel);
    local.offer();
    Solution found = incumbent.copy();
    best[run] = weighed(space.network(found.terms), std::move(found.witness), instance);
  });
  return std::ranges::min(best, {}, &Fitted::score);
}

}  // namespace boolfit
