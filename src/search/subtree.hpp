#pragma once

#include <functional>

#include "search/dynamics.hpp"
#include "search/objective.hpp"

namespace boolfit::search {

/// A question to split on, which means the same in every subtree: whether a node has a term, has any
/// function, or starts at 1 where that is not measured.
struct Branch {
  NodeTerm term;  ///< With no literals for the last two.
  bool start = false;
};

/// One subtree of the branch and bound, with its own nogoods and lower bounds. A copy is independent.
class Subtree final : public Dynamics {
 public:
  explicit Subtree(const Setting& setting);

  struct Target {
    /// The search is refuted once the bound passes this. It is asked again and again, and may fall.
    std::function<Weight()> most;
    /// Told of each solution while it is in hand, with its sum.
    std::function<void(Weight)> on_solution;
    /// The assumptions that the bound rests on are added here, negated. Then `most` binds this call only.
    std::vector<Lit>* premises = nullptr;
    /// The least sum known. A bound that reaches it is `found`, with no solution in hand.
    const std::atomic<Weight>* best = nullptr;
  };
  /// Raises the objective's bound until a solution meets it; that solution is then in hand, but see `best`.
  /// After `stopped` it can be called again. The objective must have begun.
  Outcome minimise(Objective& objective, Lits assumptions, const Target& target, std::uint64_t deadline);

  /// Finds a solution that does without as many of these terms as is easy, the earlier ones above all.
  /// It stops if even that is hard.
  Outcome find_avoiding(std::span<const NodeTerm> terms);
  /// Finds a solution made of some of these terms that contains no other solution.
  Outcome find_minimal(std::vector<NodeTerm> terms, std::uint64_t effort);

  /// The work between thoughts of splitting.
  std::uint64_t slice();
  /// Of what the assumptions leave open, that which has had most part in recent failures.
  std::optional<Branch> branch(Lits assumptions);
  Lit literal(const Branch& branch);

  Objective weight, size;
  Objective size_limit;  ///< The size again, for a cap that holds before it is minimised.

 private:
  void add_size_literal(Lit lit) override;
  void notify(Lit lit) override;
  bool refine(bool solved) override;
  bool use_core(Objective& objective, Lits assumptions, const Target& target, std::uint64_t effort);
  void shrink(std::vector<Lit>& core, Lits assumptions, std::uint64_t effort, std::vector<Lit>& premises);

  Objective* minimising_ = nullptr;
  std::uint64_t slices_ = 0, reported_ = 0;
  Weight refined_bound_ = 0;
};

}  // namespace boolfit::search
