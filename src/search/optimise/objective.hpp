#pragma once

#include <unordered_map>

#include "boolfit/model/problem.hpp"
#include "boolfit/search/tuning.hpp"
#include "search/encoding/meaning.hpp"

namespace boolfit::search {

/// A cost, made of payments for soft literals that are true, with a lower bound that rises from cores.
///
/// A core is a set of soft literals of which one must be true. Its least weight moves into the bound, and a
/// totalizer over it makes a new soft literal for each further true member (the OLL method of Andres et al.
/// 2012). At all times the cost is the bound plus the remaining weights of the true soft literals, so the
/// cores go on pruning while the best networks are listed.
class Objective {
 public:
  explicit Objective(const Tuning& tuning) : tuning_(&tuning) {}

  void add(Solver& solver, Lit lit, Weight payment);
  /// The same for literals that may repeat, with either sign, or be constant.
  void add(Solver& solver, const std::vector<std::pair<Lit, Weight>>& payments);
  Weight bound() const { return bound_; }
  /// The cost of the model in hand.
  Weight value(const Solver& solver) const;
  /// How far that is below the cap.
  Weight room(const Solver& solver) const { return bound_ + slack_.value_or(0) - value(solver); }
  bool is_soft(Lit lit) const { return position_.contains(lit); }
  Weight remaining(Lit lit) const { return soft_literals_[position_.at(lit)].weight; }

  /// Lazily assumes that the dearest soft literals are false, in the group `free_of_cost`.
  void begin(Solver& solver);
  /// Raises the bound. The core's totalizer is made by add_totalizers().
  void add_core(Solver& solver, const std::vector<Lit>& core);
  /// Makes the totalizers that are due, and returns false if none is.
  bool add_totalizers(Solver& solver);
  /// Leaves the cheapest soft literals for later, unless that is done already. Nothing may be decided.
  void stratify(Solver& solver);
  /// After a model that meets all assumptions: assumes more.
  void widen(Solver& solver);
  /// The least weight of the soft literals that are assumed false.
  Weight stratum() const { return threshold_; }
  bool has_lower_stratum() const { return threshold_ > 1; }
  /// Rules out each soft literal that alone would take the cost above `most`.
  void harden(Solver& solver, Weight most);
  /// Drops the assumptions, and from now on keeps the cost at or below `most`.
  void cap(Solver& solver, Weight most);
  /// Forgets the cores, and drops the assumptions.
  void clear(Solver& solver);
  /// To be told of each watched literal that becomes true.
  void notify(Solver& solver, Lit lit);

 private:
  struct SoftLiteral {
    Lit lit;
    Weight weight, payment;       // What the bound has left of it, and its part in the cost.
    std::uint32_t totalizer = 0;  // If it is the last output of one.
  };
  /// Output k is true if more than k inputs are.
  struct Totalizer {
    std::uint32_t left = 0, right = 0, inputs = 1;
    Weight weight = 0;
    std::vector<Lit> outputs;
  };

  void add_soft(Solver& solver, SoftLiteral soft);
  void enforce(Solver& solver, const SoftLiteral& soft) const;
  std::uint32_t make_totalizer(Lits inputs);
  void extend(Solver& solver, std::uint32_t totalizer, std::size_t outputs);
  void add_next_output(Solver& solver, std::uint32_t totalizer);

  const Tuning* tuning_;
  std::vector<SoftLiteral> soft_literals_;
  std::unordered_map<Lit, std::uint32_t> position_;
  std::vector<Totalizer> totalizers_{1};
  std::vector<std::pair<std::vector<Lit>, Weight>> cores_;
  Weight constant_ = 0, bound_ = 0;
  Weight threshold_ = 0;  // Soft literals of at least this weight are assumed false; 0: none.
  bool stratified_ = false;
  std::optional<Weight> slack_;
  std::vector<Lit> incurred_;
};

}  // namespace boolfit::search
