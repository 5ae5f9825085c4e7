#pragma once

#include <mutex>

#include "search/optimise/subtree.hpp"

namespace boolfit::search {

/// A network, and the evidence that its score is at most `score`.
struct Solution {
  std::vector<NodeTerm> terms;
  Witness witness;
  Weight score = 0;
};

/// Of the model in hand.
Solution solution_of(Subtree& subtree);

/// The one owner of the best solution that any thread has found.
class Incumbent {
 public:
  static constexpr Weight none = Weight{1} << 60;

  /// Of the objective being minimised. It only falls.
  const std::atomic<Weight>& cost() const { return cost_; }
  /// Keeps the subtree's model if it costs less.
  void offer(Subtree& subtree, Weight cost);
  /// While the score is being minimised.
  void offer(Solution solution);
  /// There must be a solution.
  Solution copy() const;
  /// For minimising another objective. The solution stays until there is one with a cost.
  void forget_cost() { cost_ = none; }
  /// Not while tasks run.
  const std::optional<Solution>& solution() const { return solution_; }

 private:
  void keep(Solution solution, Weight cost);

  mutable std::mutex mutex_;
  std::atomic<Weight> cost_ = none;
  std::optional<Solution> solution_;
};

/// Has the certificate checker replay the solution, and returns the score that it finds. Throws
/// std::logic_error if that is above the solution's own, or the trace is no trace.
Weight replayed_score(const Solution& solution, const Instance& instance);

}  // namespace boolfit::search
