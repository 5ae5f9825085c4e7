#pragma once

#include <atomic>
#include <cassert>
#include <functional>
#include <initializer_list>
#include <limits>
#include <utility>
#include <vector>

#include "search/cdcl/huge_pages.hpp"
#include "search/cdcl/theory.hpp"

namespace boolfit::cdcl {

enum class Status { satisfiable, unsatisfiable, unknown };

/// A deadline that never comes.
constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

/// How a variable takes part in decisions.
enum class Role : std::uint8_t {
  auxiliary,  ///< It follows from others, and is a poor thing to guess at.
  primary,
  sparse,  ///< Primary, and tried false while enumerating.
};

struct Options {
  /// Track what rests on what, so that one decision can be undone alone wherever backtracking would undo more
  /// than `retraction_distance` assignments. That pays only in a large problem.
  bool retracts = false;
  std::uint64_t retraction_distance = 0;
  std::uint64_t restart_conflicts = 15, enumeration_restart_conflicts = 200;
  std::uint64_t longest_backjump = 5;     ///< Past so many levels, only one is undone.
  std::uint64_t minimisation_depth = 20;  ///< For removing implied literals from a learnt clause.
  std::uint64_t learnt_clauses = 2000;    ///< Kept before the first deletion.
  std::uint64_t hard_conflicts = 50;      ///< See allow_any_decisions().
  std::uint64_t unfounded_depth = 4;      ///< For widening an unfounded set by goals that are not true.
  std::uint64_t unfounded_delay = 0;      ///< So many sets are not widened.
  std::uint64_t dormancy_work = 8;        ///< For each variable, between putting goals to sleep; 0: never.
  std::uint64_t dormancy_delay = 0;       ///< Work before that begins.
  const std::atomic<bool>* cancel = nullptr;
};

struct Counters {
  std::uint64_t decisions = 0, propagations = 0, conflicts = 0, unfounded_sets = 0, goals = 0, models = 0,
                deleted_clauses = 0, retractions = 0, dormant_goals = 0;
};

/// A learnt clause, with the number of decision levels that it tied together.
struct Nogood {
  std::vector<Lit> clause;
  std::uint32_t glue;
};
using Nogoods = std::vector<Nogood>;

/// Conflict-driven clause learning, over clauses that a theory supplies on demand. A copy is independent.
///
/// It works back from what must be explained. A goal is a literal with requirements: clauses that must each
/// have a true literal once the goal is true. Goals are unfolded only when they first become true, and the
/// search stops when every true goal is proved without circularity. What is then unassigned is not needed, so
/// the work follows the size of an explanation rather than that of the problem.
///
/// Level 1 holds all assumptions, and literals may join lower levels late (chronological backtracking, Nadel
/// and Ryvchin 2018), so that a local failure does not undo distant work.
class Solver final {
 public:
  explicit Solver(const Options& options = {});

  /// Makes room for so many variables. Tables that double as they grow touch twice the memory.
  void reserve(std::size_t variables);
  Lit new_literal(Role role = Role::primary);
  /// Has the theory unfold the literal when it first becomes true.
  void make_goal(Lit lit) { slots_[code(lit)].flags |= is_goal | folded; }
  /// Has the theory notified each time that the literal becomes true.
  void watch(Lit lit) { slots_[code(lit)].flags |= watched; }

  /// The clause must hold when what a model leaves unassigned counts as false. Otherwise use add_lemma().
  void add_clause(Lits clause);
  void add_clause(std::initializer_list<Lit> clause) { add_clause(Lits(clause.begin(), clause.size())); }
  /// Adds any clause, by having the search assign all its variables.
  void add_lemma(Lits clause);
  /// A clause that follows from the others, and may be deleted unless `glue` is 0.
  void add_nogood(Lits clause, std::uint32_t glue);
  /// The best clauses learnt since the last call. None are kept before the first.
  Nogoods take_nogoods() { return exporting_ = true, std::exchange(nogoods_, {}); }
  /// `goal` needs one of `options`, proved before it. Earlier options are tried first.
  void require(Lit goal, Lits options) { add_requirement(goal, options, false); }
  void require(Lit goal, std::initializer_list<Lit> options) {
    require(goal, Lits(options.begin(), options.size()));
  }
  /// `goal` needs one of `options`, which may in turn rest on it.
  void entail(Lit goal, Lits options) { add_requirement(goal, options, true); }
  void entail(Lit goal, std::initializer_list<Lit> options) {
    entail(goal, Lits(options.begin(), options.size()));
  }
  /// Every model assigns this variable, trying `preferred` first.
  void insist_on(Lit preferred);
  /// Among options, `goal` comes first while `hint` is true.
  void hint(Lit goal, Lit hint) { variables_[variable(goal)].hint = hint; }
  /// The goal is proved as soon as it is true, ahead of the goal in hand.
  void make_urgent(Lit goal) { slots_[code(goal)].flags |= urgent; }
  /// Lets a search that has failed `hard_conflicts` times in a row branch on auxiliary variables too.
  void allow_any_decisions() { any_decisions_ = true; }

  /// A lazy assumption is made only once the search would go against it. `group` is one bit, by which solve()
  /// chooses among them.
  void assume_lazily(Lit lit, unsigned group, bool on = true) {
    auto& groups = slots_[code(~lit)].groups;
    groups = on ? groups | group : groups & ~group;
    if (on && is_false(lit)) violated_.push_back(~lit);
  }
  bool lazily_assumed(Lit lit, unsigned group) const { return slots_[code(~lit)].groups & group; }

  /// Gives up once work() passes `deadline`. A model stays readable until reset().
  Status solve(Theory& theory, Lits assumptions, unsigned groups, std::uint64_t deadline);
  /// After `unsatisfiable`: negated assumptions, lazy or not, of which one must be true.
  const std::vector<Lit>& core() const {
    assert(status_ == Status::unsatisfiable);
    return core_;
  }
  /// After a core: takes back its lazy assumptions, so that they and the clauses can change. A solver that
  /// retracts keeps all else, and its next solve(), which must have the same arguments, goes on from there.
  void withdraw();
  /// Unless reset() comes first, the next solve() goes on from where the last one was, with the same
  /// arguments.
  void pause() {
    assert(!theory_);
    resumable_ = depth() > 0;
  }
  /// Undoes all decisions.
  void reset() { backtrack(0); }
  /// Undoes all decisions, and has a copy take another way than its original. Each number gives another.
  void diverge(unsigned number);
  /// Has the next solve() offer the literals that are always true to the theory again.
  void revisit() { reset(), head_ = 0; }
  /// From Theory::notify(): reports a clause whose literals are all false. It is reordered.
  void refute(std::span<Lit> clause);
  /// After each restart, decisions follow the model in hand. A solver that retracts does without.
  void save_target_phases();
  void set_target_phases(std::vector<Lit> phases) { target_phases_ = std::move(phases); }

  bool is_true(Lit lit) const { return values_[code(lit)] > 0; }
  bool is_false(Lit lit) const { return values_[code(lit)] < 0; }
  bool always(Lit lit) const { return is_true(lit) && level(lit) == 0; }
  bool never(Lit lit) const { return always(~lit); }
  /// In how many conflicts the variable has had a part. Unlike activity, this does not fade by itself.
  std::uint32_t involvement(Lit lit) const { return involvement_[variable(lit)]; }
  void fade_involvement() {
    for (std::uint32_t& count : involvement_) count /= 4;
  }
  std::uint32_t literal_count() const { return static_cast<std::uint32_t>(values_.size()); }
  /// The assignments that reset() would undo.
  std::size_t assigned() const { return depth() ? trail_.size() - gaps_ - levels_[0].trail : 0; }
  bool retracts() const { return options_.retracts; }
  /// Appends, for each ordered requirement of a proved goal, an option that proves it, unless one has been
  /// appended already; one that is `favoured` (by code) if possible.
  void supports(Lit goal, std::span<const std::uint32_t> favoured, std::vector<Lit>& result) const;
  /// Goals are proved in this order.
  std::uint32_t proof_position(Lit goal) const { return slots_[code(goal)].proof; }

  const Counters& counters() const { return counters_; }
  /// A repeatable stand-in for time.
  std::uint64_t work() const { return counters_.propagations; }

  /// A closer stand-in for time, at the price of depending on the order of the watches.
  std::uint64_t ticks() const { return ticks_ + 6 * counters_.propagations + 300 * counters_.conflicts; }

  /// Suits the search to listing models: it keeps to its last one, and restarts seldom.
  bool enumerating = false;
  /// If set, it is shown every clause that is added or learnt. For finding unsound ones.
  std::function<void(Lits)> on_clause;

 private:
  enum Flag : std::uint16_t {
    is_goal = 1,
    folded = 2,
    watched = 4,
    urgent = 8,
    open = 16,
    stuck = 32,
    root = 64,
    dormant = 128,  // Its requirements have no clauses until it becomes true again.
    wanted = 256,   // It has been true, or part of a conflict, since goals were last put to sleep.
  };
  /// A clause's position, `binary` plus the other literal of a two-literal clause, or `decided`.
  using Reason = std::uint32_t;
  static constexpr Reason binary = 1U << 31, decided = ~0U;
  /// Marks the clause of a requirement: as its glue, or together with `binary` in a watch.
  static constexpr std::uint32_t of_goal = 1U << 29;

  // No field is of a character type, since writing one would make the compiler load all others again.
  enum Value : std::int8_t { false_value = -1, unassigned = 0, true_value = 1 };
  struct Watch {
    Lit blocker;
    Reason clause;
  };
  struct Slot {
    std::uint32_t watches = 0, watch_count = 0,
                  watch_capacity = 0;    // Clauses to visit when it becomes false.
    std::uint32_t last_requirement = 0;  // Of a circular list; 0: none.
    std::uint32_t proof = 0;             // Position in proved_, from 1.
    std::uint16_t flags = 0;
    std::uint16_t groups = 0;  // Those that assume it false.
  };
  struct Variable {
    std::uint32_t level = 0, position = 0;  // On the trail.
    std::uint32_t last_dependent = 0;
    Reason reason = decided;
    float activity = 0;
    std::uint32_t heap_position = 0;  // From 1.
    Lit hint = Lit::no;
    bool last_value = false;
    Role role = Role::primary;
    std::uint16_t seen = 0;
  };
  struct Dependent {
    Lit lit;
    std::uint32_t previous;
  };
  struct Level {
    std::size_t trail, scanned, swept, proved;
    std::uint64_t seen = 0;  // By which nogood last.
  };
  struct Frame {
    Lit goal;
    std::uint32_t requirement;
  };

  /// A position in a table, which must stay clear of the `binary` bit. Throws std::length_error.
  static std::uint32_t checked(std::size_t position);
  std::uint32_t level(Lit lit) const { return variables_[variable(lit)].level; }
  std::uint32_t depth() const { return static_cast<std::uint32_t>(levels_.size()); }
  // A clause is its size, its glue (0: permanent), where the last search for a watch ended, and its literals.
  static constexpr std::uint32_t header = 3;
  std::span<Lit> literals(Reason clause) { return {&clauses_[clause + header], code(clauses_[clause])}; }
  // A requirement is the next one's position, its size (doubled, plus 1 if unordered), and its options.
  Lits options(std::uint32_t at) const {
    return {requirements_.data() + at + 2, code(requirements_[at + 1]) >> 1};
  }
  bool unordered(std::uint32_t at) const { return code(requirements_[at + 1]) & 1; }
  std::uint32_t next_requirement(std::uint32_t at) const { return code(requirements_[at]); }
  bool unproved(Lit lit) const { return (slots_[code(lit)].flags & is_goal) && !slots_[code(lit)].proof; }

  // propagation.cpp: clauses, assignment and propagation
  void add_requirement(Lit goal, Lits options, bool any_order);
  void widen_watches(Slot& slot);
  void add_watch(Lit lit, Watch watch) {
    Slot& slot = slots_[code(lit)];
    if (slot.watch_count == slot.watch_capacity) widen_watches(slot);
    watches_[slot.watches + slot.watch_count++] = watch;
  }
  Reason attach(Lits clause, std::uint32_t glue);
  void assign(Lit lit, std::uint32_t at_level, Reason reason);
  void fail(Lits clause);
  void enforce(Lit lit);
  bool enforce_violated();
  void propagate();
  void propagate_clauses(Lit falsified);
  void backtrack(std::uint32_t target);
  void unassign(Lit lit);
  void open_level();

  // dormancy.cpp: goals that nothing has wanted lately
  bool time_to_sleep() const;
  void sleep_unwanted_goals();
  void wake(Lit goal);

  // retraction.cpp: undoing one decision among many
  void record_dependence(Lit lit);
  void add_dependent(Lit cause, Lit lit);
  void retract(Lit decision);
  void mend_clauses(Lit undone);
  bool repair();
  void undo_level(std::uint32_t target);
  void compact_trail();
  void begin_verification();

  // learning.cpp: nogoods and activity
  Lits antecedents(Lit lit, Lit& storage);
  void learn();
  bool redundant(Lit lit, int depth_left);
  void extract_core();
  bool too_many_learnt() const {
    return learnt_count_ > learnt_limit_ + variables_.size() * options_.learnt_clauses / 16'000;
  }
  void forget_clauses();
  /// Keeps the long clauses whose glue `keep` accepts; it may change that.
  void filter_clauses(const std::function<bool(std::uint32_t&)>& keep);
  void bump(std::uint32_t var);
  void heap_insert(std::uint32_t var);
  void heap_raise(std::uint32_t var);
  bool decide_active();

  // goals.cpp: what to decide
  Status search(Lits assumptions, std::uint64_t deadline);
  void decide(Lit lit);
  bool advance();
  bool pursue();
  void push_goal(Lit goal);
  void drop_goals();
  bool joins_stuck(Lit lit, std::uint64_t depth_left);
  void refute_loop(Lit goal);
  void restart();
  void follow_target_phases();

  // invariants.cpp
  bool trail_is_consistent();
  bool watches_are_consistent();
  bool is_model();

  Options options_;
  Theory* theory_ = nullptr;  // During solve() only.
  Status status_ = Status::unknown;
  Counters counters_;
  std::uint64_t ticks_ = 0;

  LargeVector<Value> values_;
  LargeVector<Slot> slots_;
  LargeVector<Variable> variables_;
  LargeVector<std::uint32_t> involvement_;
  LargeVector<Watch> watches_;
  LargeVector<Lit> clauses_, requirements_;
  std::uint64_t last_sleep_;  // In work().
  std::size_t learnt_count_ = 0, learnt_limit_;
  std::vector<std::vector<Lit>> plain_clauses_;  // Those of add_clause(), kept only for assertions.

  LargeVector<Lit> trail_;
  LargeVector<Level> levels_;
  std::size_t head_ = 0;
  std::size_t enforced_ = 0;  // So many of violated_ are dealt with.
  unsigned groups_ = 0;
  bool failed_ = false, impossible_ = false;
  std::uint32_t conflict_level_ = 0;
  std::vector<Lit> conflict_, core_;
  std::vector<Lit> violated_;  // Lazily assumed false, yet true when last seen.

  // A root is a literal that the search insists on. They are swept in a circle that starts where the last
  // search failed.
  std::vector<Lit> roots_, proved_, urgent_;
  std::size_t scanned_ = 0, swept_ = 0, sweep_start_ = 0, sweep_reach_ = 0;
  std::vector<Frame> goals_, stuck_;

  // A retraction can leave clauses unpropagated and proofs unfounded. Nearly all are mended on the spot. To
  // be sure, the search then goes over the whole trail, until one such verification needs no retraction.
  bool retracted_ = false, resumable_ = false;
  std::uint32_t verified_depth_ = 0;
  LargeVector<Dependent> dependents_{1};  // Literals that it implied, and goals that it proved.
  std::vector<Lit> undone_, unsettled_;   // Whose clauses to mend; goals and roots to see to again.
  std::size_t live_dependents_ = 0, gaps_ = 0, next_refinement_ = 0;
  std::uint64_t fresh_work_ = 0;

  std::vector<std::uint32_t> heap_{0};
  std::vector<Lit> target_phases_;
  float increment_ = 1;
  bool any_decisions_ = false;
  std::uint64_t failures_ = 0;  // Since the last answer.
  std::vector<Lit> scratch_, learnt_;
  bool exporting_ = false;
  Nogoods nogoods_;
  std::vector<std::uint32_t> touched_, unresolved_;
};

}  // namespace boolfit::cdcl
