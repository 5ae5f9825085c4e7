#include "search/optimise/incumbent.hpp"

#include "boolfit/replay/replay.hpp"

namespace boolfit::search {

Solution solution_of(Subtree& subtree) {
  return {subtree.functions().network(), witness(subtree.instance(), scenario_of(subtree.encoding)),
          subtree.score.value(subtree.solver())};
}

void Incumbent::offer(Subtree& subtree, Weight cost) {
  if (cost < cost_) keep(solution_of(subtree), cost);
}

void Incumbent::offer(Solution solution) {
  const Weight score = solution.score;
  keep(std::move(solution), score);
}

void Incumbent::keep(Solution solution, Weight cost) {
  const std::lock_guard lock(mutex_);
  if (cost >= cost_) return;
  solution_ = std::move(solution);
  cost_ = cost;
}

Solution Incumbent::copy() const {
  const std::lock_guard lock(mutex_);
  assert(solution_);
  return solution_.value_or(Solution());
}

Weight replayed_score(const Solution& solution, const Instance& instance) {
  const Network network = instance.space.network(solution.terms);
  Witness settled = solution.witness;
  settle(settled, network, instance);
  Weight score = instance.size_price * static_cast<Weight>(network.size());
  try {
    score += replay(instance.problem, network, settled, instance.semantics, instance.options.factor);
  } catch (const InvalidWitness& fault) {
    throw std::logic_error(std::string("internal error: the best network fails its replay: ") + fault.what());
  }
  if (score > solution.score) throw std::logic_error("internal error: the best network misses its score");
  return score;
}

}  // namespace boolfit::search
