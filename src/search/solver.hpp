#pragma once

#include <atomic>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "search/pages.hpp"

namespace boolfit::search {

/// A proposition of the search, or its negation.
enum class Lit : std::uint32_t { yes = 0, no = 1 };

constexpr std::uint32_t code(Lit lit) { return static_cast<std::uint32_t>(lit); }
constexpr std::uint32_t variable(Lit lit) { return code(lit) >> 1; }
constexpr Lit operator~(Lit lit) { return Lit{code(lit) ^ 1}; }
constexpr bool positive(Lit lit) { return (code(lit) & 1) == 0; }
/// The literal that says that `lit` has `value`.
constexpr Lit with_value(Lit lit, bool value) { return value ? lit : ~lit; }

using Lits = std::span<const Lit>;

/// What a proposition stands for. The layers above the solver give the fields their meaning.
struct Meaning {
  enum class Kind : std::uint8_t {
    none,
    cover,  // boxes
    choice,
    contains,
    firing,
    long_firing,
    silence,
    separable,  // functions
    start,
    value,
    holds,
    yields,
    active,
    steady,  // traces
    outcome,
    gives,  // rests
    tally,  // turns
    event,
    sees,
    phase,
    precedes,  // events
  };
  /// It is part of a network or a trace. The other kinds explain one, and are poor things to guess at.
  bool basic() const {
    return kind <= Kind::choice || kind == Kind::start || kind == Kind::value || kind == Kind::outcome;
  }

  Kind kind = Kind::none;
  std::uint32_t a = 0, b = 0;
};

/// Reasons to hold a literal false for as long as possible. Each is one bit.
enum Doubt : std::uint8_t { costly = 1, unneeded = 2, excluded = 4, too_deep = 8, foreign = 16 };

enum class Outcome { found, refuted, stopped };

struct Counters {
  std::uint64_t decisions = 0, propagations = 0, conflicts = 0, loops = 0, cycles = 0, cores = 0, goals = 0,
                solutions = 0, reachability_checks = 0, states = 0, undecided = 0;

  Counters& operator+=(const Counters& other);
  Counters operator-(const Counters& other) const;
};

/// A learnt nogood, with the number of decision levels that it tied together.
struct Nogood {
  std::vector<Lit> clause;
  std::uint32_t glue;
};
using Nogoods = std::vector<Nogood>;

/// Backtracking search that learns a nogood from each failure.
///
/// It works back from what must be explained. A goal is a literal with requirements: clauses that must each
/// have a true literal once the goal is true. Goals are unfolded only when they first become true, and the
/// search stops when every true goal is proved without circularity. What is then unassigned is not needed, so
/// the work follows the size of an explanation rather than that of the problem.
///
/// Level 1 holds all assumptions, and literals may join lower levels late (chronological backtracking, Nadel
/// and Ryvchin 2018), so that a local failure does not undo distant work.
class Solver {
 public:
  static constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

  /// A `large` problem pays for tracking what rests on what, so that one decision can be undone alone
  /// wherever backtracking would undo more than `short_way` assignments.
  Solver(bool large, std::size_t short_way);
  Solver(const Solver&) = default;
  Solver(Solver&&) = default;
  Solver& operator=(const Solver&) = delete;
  virtual ~Solver() = default;

  /// Makes room for so many variables. Tables that double as they grow touch twice the memory.
  void reserve(std::size_t variables);
  Lit new_literal(Meaning meaning = {});
  /// A literal that unfold() is called for when it first becomes true.
  Lit new_goal(Meaning meaning);
  void make_goal(Lit lit) { slots_[code(lit)].flags |= is_goal | folded; }

  /// The clause must hold when what is unassigned counts as false: otherwise use add_lemma or require.
  void add_clause(Lits clause) { add_nogood(clause, 0); }
  void add_clause(std::initializer_list<Lit> clause) { add_clause(Lits(clause.begin(), clause.size())); }
  /// A clause that follows from the others, and may be forgotten unless `glue` is 0.
  void add_nogood(Lits clause, std::uint32_t glue);
  /// The best nogoods learnt since the last call. None are kept before the first.
  Nogoods take_nogoods() { return teaching_ = true, std::exchange(nogoods_, {}); }
  /// Adds any clause, by having the search assign all its variables.
  void add_lemma(Lits clause);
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
  /// Every solution assigns this variable, trying `preferred` first.
  void insist_on(Lit preferred);

  /// solve() assumes that a doubted literal is false, from the moment that it matters.
  void doubt(Lit lit, Doubt why, bool on = true) {
    auto& doubts = slots_[code(lit)].doubts;
    doubts = on ? doubts | why : doubts & ~why;
    if (on && is_true(lit)) defiant_.push_back(lit);
  }
  bool doubted(Lit lit, Doubt why) const { return slots_[code(lit)].doubts & why; }
  /// notify() is called each time that `lit` becomes true.
  void watch(Lit lit) { slots_[code(lit)].flags |= watched; }

  /// Stops once work() passes `deadline`. A solution stays readable until reset().
  Outcome solve(Lits assumptions, unsigned doubts, std::uint64_t deadline);
  /// After `refuted`: negated assumptions and doubted literals, of which one must be true.
  const std::vector<Lit>& core() const { return core_; }
  /// After `refuted`: takes back the doubted part of the core, so that doubts and constraints can change. In
  /// a large problem all else stays, and the next solve(), which must have the same arguments, goes on from
  /// there.
  void withdraw();
  /// After `stopped`: unless reset() comes first, the next solve() goes on from there, with the same
  /// arguments.
  void pause() { resumable_ = depth() > 0; }
  /// The assignments that reset() would undo.
  std::size_t assigned() const { return depth() ? trail_.size() - gaps_ - levels_[0].trail : 0; }
  bool large() const { return large_; }
  /// Undoes all decisions. Constraints are added after this, or from unfold() and notify().
  void reset() { backtrack(0); }
  /// After each restart of a small problem, decisions follow the solution in hand.
  void take_as_guide();
  void drop_guide() { guide_.clear(); }
  /// From notify(): reports a nogood whose literals are all false. It is reordered.
  void refute(std::span<Lit> clause);
  /// Has the next solve() offer the literals that are always true to unfold() and notify() again.
  void revisit() { reset(), head_ = 0; }

  bool is_true(Lit lit) const { return values_[code(lit)] > 0; }
  bool is_false(Lit lit) const { return values_[code(lit)] < 0; }
  bool always(Lit lit) const { return is_true(lit) && level(lit) == 0; }
  bool never(Lit lit) const { return always(~lit); }
  const Meaning& meaning(Lit lit) const { return meanings_[variable(lit)]; }
  double activity(Lit lit) const { return variables_[variable(lit)].activity; }
  std::uint32_t literal_count() const { return static_cast<std::uint32_t>(values_.size()); }
  /// Appends, for each ordered requirement of a proved goal, an option that proves it; one that is `favoured`
  /// (by code) if possible.
  void supports(Lit goal, std::span<const std::uint32_t> favoured, std::vector<Lit>& result) const;

  /// Goals are proved in this order.
  std::uint32_t proof_position(Lit goal) const { return slots_[code(goal)].proof; }

  /// A repeatable stand-in for time.
  std::uint64_t work() const { return counters.propagations; }
  /// What has been counted since the last call.
  Counters take_counters() { return counters - std::exchange(taken_, counters); }

  /// Suits the search to collecting boxes, which are widest if it keeps its trace and tries to do without
  /// terms.
  bool collecting = false;
  Counters counters;
  const std::atomic<bool>* cancel = nullptr;

 protected:
  /// Adds the goal's requirements, or returns false to leave it unexplained for now.
  virtual bool unfold(Lit goal) = 0;
  virtual void notify(Lit lit) = 0;
  /// Called now and then in a large problem, and when it is `solved` but for the check. Returns true if it
  /// has added constraints or doubts.
  virtual bool refine(bool solved) = 0;

  void explain(Lit lit, std::uint32_t detail) { meanings_[variable(lit)].b = detail; }
  /// Among options, `goal` comes first while `hint` is true.
  void hint(Lit goal, Lit hint) { variables_[variable(goal)].hint = hint; }
  /// The goal is proved as soon as it is true, ahead of the goal in hand.
  void make_urgent(Lit goal) { slots_[code(goal)].flags |= urgent; }

 private:
  enum Flag : std::uint8_t {
    is_goal = 1,
    folded = 2,
    watched = 4,
    urgent = 8,
    open = 16,
    stuck = 32,
    root = 64
  };
  /// A clause's position, `binary` plus the other literal of a two-literal clause, or `decided`.
  using Reason = std::uint32_t;
  static constexpr Reason binary = 1U << 31, decided = ~0U;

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
    std::uint16_t flags = 0, doubts = 0;
  };
  struct Variable {
    std::uint32_t level = 0, position = 0;  // On the trail.
    std::uint32_t last_dependent = 0;
    Reason reason = decided;
    float activity = 0;
    std::uint32_t heap_position = 0;  // From 1.
    Lit hint = Lit::no;
    bool last_value = false, basic = false;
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

  std::uint32_t level(Lit lit) const { return variables_[variable(lit)].level; }
  std::uint32_t depth() const { return static_cast<std::uint32_t>(levels_.size()); }
  // A clause is its size, its glue (0: permanent), where the last search for a watch ended, and its literals.
  static constexpr std::uint32_t header = 3;
  std::span<Lit> literals(Reason clause) { return {&clauses_[clause + header], code(clauses_[clause])}; }
  // A requirement is the next one's position, its size (doubled, plus 1 if unordered), and its options.
  Lits options(std::uint32_t at) const { return {&requirements_[at + 2], code(requirements_[at + 1]) >> 1}; }
  bool unordered(std::uint32_t at) const { return code(requirements_[at + 1]) & 1; }
  std::uint32_t next_requirement(std::uint32_t at) const { return code(requirements_[at]); }
  bool unproved(Lit lit) const { return (slots_[code(lit)].flags & is_goal) && !slots_[code(lit)].proof; }

  // solver.cpp: assignment and propagation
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
  void overrule(Lit lit);
  bool overrule_defiant();
  void propagate();
  void propagate_clauses(Lit falsified);
  void backtrack(std::uint32_t target);
  void unassign(Lit lit);
  void open_level();

  // retraction.cpp: undoing one decision among many
  void record_dependence(Lit lit);
  void add_dependent(Lit cause, Lit lit);
  void retract(Lit decision);
  void mend_clauses(Lit undone);
  bool tend();
  void undo_level(std::uint32_t target);
  void compact_trail();
  void begin_lap();

  // learning.cpp: nogoods and activity
  Lits antecedents(Lit lit, Lit& storage);
  void learn();
  bool redundant(Lit lit, int depth_left);
  void extract_core();
  void forget_clauses();
  void bump(std::uint32_t var);
  void heap_insert(std::uint32_t var);
  void heap_raise(std::uint32_t var);
  bool decide_active();

  // goals.cpp: what to decide
  void decide(Lit lit);
  bool advance();
  bool pursue();
  void push_goal(Lit goal);
  void drop_goals();
  void refute_loop(Lit goal);
  void restart();
  void follow_guide();

  LargeVector<Value> values_;
  LargeVector<Slot> slots_;
  LargeVector<Variable> variables_;
  LargeVector<Meaning> meanings_;
  LargeVector<Watch> watches_;
  LargeVector<Lit> clauses_, requirements_;
  std::size_t learnt_count_ = 0, learnt_limit_ = 2000;

  LargeVector<Lit> trail_;
  LargeVector<Level> levels_;
  std::size_t head_ = 0;
  std::size_t defied_ = 0;  // So many of defiant_ are dealt with.
  unsigned doubts_ = 0;
  bool failed_ = false, impossible_ = false;
  std::uint32_t conflict_level_ = 0;
  std::vector<Lit> conflict_, core_;
  std::vector<Lit> defiant_;  // Doubted, yet true when last seen.

  // Roots are swept in a circle that starts where the last search failed.
  std::vector<Lit> roots_, proved_, urgent_;
  std::size_t scanned_ = 0, swept_ = 0, sweep_start_ = 0, sweep_reach_ = 0;
  std::vector<Frame> goals_, stuck_;

  // A retraction can leave clauses unpropagated and proofs unfounded. Nearly all are mended on the spot. To
  // be sure, the search then goes over the whole trail, until a lap needs no retraction.
  bool large_, retracted_ = false, resumable_ = false;
  std::size_t short_way_;
  std::uint32_t lap_depth_ = 0;
  LargeVector<Dependent> dependents_{1};  // Literals that it implied, and goals that it proved.
  std::vector<Lit> undone_, unsettled_;   // Whose clauses to mend; goals and roots to see to again.
  std::size_t live_dependents_ = 0, gaps_ = 0, next_rest_ = 0;
  std::uint64_t fresh_work_ = 0;
  Counters taken_;

  std::vector<std::uint32_t> heap_{0};
  std::vector<Lit> guide_;
  float increment_ = 1;
  bool orders_events_ = false;
  std::uint64_t failures_ = 0;  // Since the last answer.
  std::vector<Lit> scratch_, learnt_;
  bool teaching_ = false;
  Nogoods nogoods_;
  std::vector<std::uint32_t> touched_, unresolved_;
};

}  // namespace boolfit::search
