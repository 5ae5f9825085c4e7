#include "search/evaluate/reweigh.hpp"

#include "search/optimise/incumbent.hpp"

namespace boolfit::search {

Reweighing reweigh(const Problem& problem, const Family& network, FitOptions options, Weight known,
                   Weight least) {
  constexpr std::uint64_t effort = 4'000'000, most_states = 100'000;
  if (known <= std::max<Weight>(least, 0)) return {known, true, {}};
  std::size_t cells = 0;
  for (const Experiment& experiment : problem.data.experiments)
    cells += experiment.points.size() * problem.pkn.size();
  // Each would take more work than it can have.
  if (cells > effort / 20) return {known, false, {}};
  options.cancel = nullptr;
  options.max_states = std::min(options.max_states, most_states);
  const Space space(problem, network);
  const Timeline timeline(problem, space, options, Leniency::all);
  const Instance instance{problem, space, timeline, options, options.semantics};
  Subtree subtree(instance);
  for (const auto& [target, term] : network.terms())
    if (const Mask literals = space.mask(target, term))
      subtree.solver().add_clause({subtree.functions().uses({target, literals})});
  Incumbent best;
  subtree.score.begin(subtree.solver());
  const Status status = subtree.minimise(
      subtree.score, {},
      {[&] { return known - 1; }, [&](Weight weight) { best.offer(subtree, weight); }, nullptr, &best.cost()},
      effort);
  Reweighing result{known, status != Status::unknown && !subtree.counters().undecided, {}};
  if (const auto& solution = best.solution(); solution && solution->score < known) {
    result.weight = replayed_score(*solution, instance);
    result.rmse = rmse(problem.data, solution->witness.trace, options.factor);
  }
  return result;
}

}  // namespace boolfit::search
