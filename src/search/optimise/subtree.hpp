#pragma once

#include <functional>

#include "search/encoding/encoding.hpp"
#include "search/optimise/objective.hpp"

namespace boolfit::search {

/// A question to split on, which means the same in every subtree: whether a node has a term, uses an edge,
/// has any function, or starts at 1 where that is not measured.
struct Branch {
  enum class About : std::uint8_t { term, edge, function, start };

  NodeTerm term;  ///< For an edge, its one literal.
  About about = About::term;
};

/// One subtree of the branch and bound: an encoding with its own learnt clauses and lower bounds. It is the
/// solver's theory. A copy is independent.
class Subtree final : cdcl::Theory {
 public:
  explicit Subtree(const Instance& instance);

  const Instance& instance() const { return encoding.instance; }
  Solver& solver() { return encoding.solver; }
  const Solver& solver() const { return encoding.solver; }
  FunctionEncoder& functions() { return encoding.functions; }
  const FunctionEncoder& functions() const { return encoding.functions; }

  /// Looks for a network with a trace that it really follows. See PathChecker::solve().
  Status solve(Lits assumptions, unsigned groups, std::uint64_t deadline = unlimited) {
    return encoding.paths.solve(*this, assumptions, groups, deadline);
  }
  /// The same without reachability checks, so that only a refutation counts.
  Status solve_relaxed(Lits assumptions, std::uint64_t deadline) {
    return solver().solve(*this, assumptions, 0, deadline);
  }

  struct Target {
    /// The search is refuted once the bound passes this. It is asked again and again, and may fall.
    std::function<Weight()> most;
    /// Told of each model while it is in hand, with its cost.
    std::function<void(Weight)> on_model;
    /// The assumptions that the bound rests on are added here, negated. Then `most` binds this call only.
    std::vector<Lit>* premises = nullptr;
    /// The least cost known. A bound that reaches it is `satisfiable`, with no model in hand.
    const std::atomic<Weight>* best = nullptr;
  };
  /// Raises the objective's bound until a model meets it; that model is then in hand, but see `best`. After
  /// `unknown` it can be called again. The objective must have begun.
  Status minimise(Objective& objective, Lits assumptions, const Target& target, std::uint64_t deadline);

  /// The work between thoughts of splitting.
  std::uint64_t slice();
  /// Of what the assumptions leave open, that which has had most part in recent conflicts.
  std::optional<Branch> branch(Lits assumptions);
  Lit literal(const Branch& branch);

  Counters counters() const;
  /// What has been counted since the last call.
  Counters take_counters() { return counters() - std::exchange(taken_, counters()); }

  Encoding encoding;
  Objective score, size;
  Objective size_limit;  ///< The size again, for a cap that holds before it is minimised.

 private:
  bool unfold(Lit goal) override { return encoding.unfold(goal); }
  void notify(Lit lit) override;
  void add_size_literal(Lit lit);

  // core_guided.cpp
  bool refine(bool solved) override;
  bool use_core(Objective& objective, Lits assumptions, const Target& target, std::uint64_t effort);
  void shrink(std::vector<Lit>& core, Lits assumptions, std::uint64_t effort, std::vector<Lit>& premises);

  Objective* minimising_ = nullptr;  // During minimise() only.
  std::uint64_t slices_ = 0, last_model_ = 0;
  Weight refined_bound_ = 0;
  Counters taken_;
};

/// Disjoint subtrees that together hold every solution still of interest.
using Forest = std::vector<std::unique_ptr<Subtree>>;

}  // namespace boolfit::search
