#pragma once

#include <unordered_map>

#include "boolfit/model/problem.hpp"
#include "search/solver.hpp"

namespace boolfit::search {

/// A sum of payments for true literals, with a lower bound that rises from conflicts.
///
/// A core is a set of literals of which one must be true. Its least payment moves into the bound, and a
/// counter charges it again for each further true member (the OLL method of Andres et al. 2012). At all times
/// the sum is the bound plus the remaining charges, so the cores go on pruning while the best networks are
/// listed.
class Objective {
 public:
  void add(Solver& solver, Lit lit, Weight payment);
  /// The same for literals that may repeat, with either sign, or be constant.
  void add(Solver& solver, const std::vector<std::pair<Lit, Weight>>& payments);
  /// How far the solution in hand is below the cap.
  Weight room(const Solver& solver) const { return bound_ + slack_.value_or(0) - value(solver); }
  Weight bound() const { return bound_; }
  /// The sum in the solution in hand.
  Weight value(const Solver& solver) const;
  bool charges(Lit lit) const { return position_.contains(lit); }
  Weight charge(Lit lit) const { return charges_[position_.at(lit)].amount; }

  /// Doubts the dearest charges as `costly`.
  void begin(Solver& solver);
  /// Raises the bound. The core's counter is made by count_cores().
  void add_core(Solver& solver, const std::vector<Lit>& core);
  /// Makes the counters that are due, and returns false if none is.
  bool count_cores(Solver& solver);
  /// Leaves the cheapest charges for later, unless that is done already. Nothing may be decided.
  void stratify(Solver& solver);
  /// After a solution that meets all doubts: doubts more charges.
  void widen(Solver& solver);
  /// Rules out each charge that alone would take the sum above `most`.
  void harden(Solver& solver, Weight most);
  /// Drops the doubts, and from now on keeps the sum at or below `most`.
  void cap(Solver& solver, Weight most);
  /// Forgets the cores, and drops the doubts.
  void clear(Solver& solver);
  /// To be told of each watched literal that becomes true.
  void notify(Solver& solver, Lit lit);

 private:
  struct Charge {
    Lit lit;
    Weight amount, payment;     // What remains to be charged, and what the sum itself asks.
    std::uint32_t counter = 0;  // If it is the last output of one.
  };
  /// A totalizer: output k is true if more than k inputs are.
  struct Counter {
    std::uint32_t left = 0, right = 0, inputs = 1;
    Weight amount = 0;
    std::vector<Lit> outputs;
  };

  void add_charge(Solver& solver, Charge charge);
  void enforce(Solver& solver, const Charge& charge) const;
  std::uint32_t make_counter(Lits inputs);
  void extend(Solver& solver, std::uint32_t counter, std::size_t outputs);
  void charge_next(Solver& solver, std::uint32_t counter);

  std::vector<Charge> charges_;
  std::unordered_map<Lit, std::uint32_t> position_;
  std::vector<Counter> counters_{1};
  std::vector<std::pair<std::vector<Lit>, Weight>> cores_;
  Weight constant_ = 0, bound_ = 0;
  Weight threshold_ = 0;  // Charges of at least this are doubted; 0: none.
  bool stratified_ = false;
  std::optional<Weight> slack_;
  std::vector<Lit> incurred_;
};

}  // namespace boolfit::search
