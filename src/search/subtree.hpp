#pragma once

#include <functional>
#include <unordered_map>

#include "search/dynamics.hpp"
#include "search/objective.hpp"

namespace boolfit::search {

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
  };
  /// Raises the objective's bound until a solution meets it; that solution is then in hand. After `stopped`
  /// it can be called again. The objective must have begun.
  Outcome minimise(Objective& objective, Lits assumptions, const Target& target, std::uint64_t deadline);

  using Reluctance = std::function<std::uint64_t(const Choice&)>;
  /// Like search(), but the network contains no other solution. It avoids most the choices that `reluctance`
  /// rates highest. Unless `afresh`, the arguments must be those of the last call.
  Outcome find_minimal(Lits assumptions, unsigned doubts, const Reluctance& reluctance, bool afresh,
                       std::uint64_t deadline = unlimited);

  /// The undecided term or hidden start that has had most part in recent failures, or `no`.
  Lit branching_literal(Lits taken);

  Objective weight, size;

 private:
  void add_size_literal(Lit lit) override { size.add(*this, lit, 1); }
  void notify(Lit lit) override;
  void shrink(std::vector<Lit>& core, Lits assumptions, std::uint64_t effort, std::vector<Lit>& premises);

  // For each choice that find_minimal() no longer doubts, the doubted ones that make it necessary.
  std::unordered_map<Lit, std::vector<Lit>> reasons_, dependents_;
};

}  // namespace boolfit::search
