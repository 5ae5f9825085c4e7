#include "search/optimise/branch_and_bound.hpp"

#include <set>

#include "search/optimise/known_solution.hpp"

namespace boolfit::search {
namespace {

class BranchAndBound {
 public:
  BranchAndBound(const Minimisation& task, Incumbent& incumbent, Context& context)
      : task_(task), incumbent_(incumbent), context_(context) {}

  Optimum run(Forest& forest) {
    std::vector<Open> roots;
    for (auto& subtree : forest) {
      roots.push_back({std::move(subtree), 0, {}});
      open_bounds_.insert(0);
    }
    forest.clear();
    if (task_.known_solution)
      roots[0].known = KnownSolution::find(*roots[0].subtree, *task_.known_solution, most());
    context_.pool.run([&] {
      for (std::size_t i = 1; i < roots.size(); ++i) spawn(std::move(roots[i]));
      if (!roots.empty()) explore(std::move(roots[0]));
    });
    const Optimum result{bound(), open_bounds_.empty()};
    if (!result.finished || (!task_.forced && incumbent_.cost() > task_.ceiling)) return result;
    for (Open& leaf : leaves_) {
      Solver& solver = leaf.subtree->solver();
      if (objective_of(leaf).bound() > most()) continue;
      follow_known(leaf);
      objective_of(leaf).cap(solver, most());
      solver.on_clause = nullptr;
      solver.set_target_phases({});
      forest.push_back(std::move(leaf.subtree));
    }
    return result;
  }

 private:
  static constexpr Weight endless = Incumbent::none;

  struct Open {
    std::unique_ptr<Subtree> subtree;
    Weight bound;
    std::optional<KnownSolution> known;
  };

  Objective& objective_of(const Open& open) const { return (*open.subtree).*task_.objective; }
  Weight most() const {
    return std::min({task_.forced.value_or(incumbent_.cost()), task_.ceiling, endless}) +
           std::min(task_.tolerance, endless);
  }
  Weight bound() const {
    const Weight least =
        std::min<Weight>(incumbent_.cost(), open_bounds_.empty() ? endless : *open_bounds_.begin());
    return least < endless ? std::min(least - 1, task_.ceiling) + 1 : 0;
  }

  void spawn(Open open) {
    context_.pool.spawn(
        [this, held = std::make_shared<Open>(std::move(open))] { explore(std::move(*held)); });
  }

  void raise(Open& open, Weight reached) {
    const std::lock_guard lock(mutex_);
    open_bounds_.erase(open_bounds_.find(open.bound));
    open_bounds_.insert(open.bound = std::max(open.bound, reached));
    if (std::exchange(last_cost_, incumbent_.cost()) > incumbent_.cost()) context_.budget.note_progress();
    if (task_.on_bound) task_.on_bound(bound());
  }

  static void follow_known(Open& open) {
    if (open.known)
      open.subtree->solver().on_clause = [&](Lits clause) { open.known->check(*open.subtree, clause); };
  }

  void split(Open& open, const Branch& question) {
    Subtree& subtree = *open.subtree;
    Objective& objective = objective_of(open);
    const Lit branch = subtree.literal(question);
    objective.clear(subtree.solver());
    subtree.solver().on_clause = nullptr;
    Open other{std::make_unique<Subtree>(subtree), open.bound, {}};
    if (open.known && open.known->denies(subtree, branch)) std::swap(open.known, other.known);
    if (open.known && !open.known->denies(subtree, ~branch)) open.known.reset();
    follow_known(open);
    other.subtree->take_counters();  // This half reports them.
    other.subtree->solver().add_clause({~branch});
    subtree.solver().add_clause({branch});
    ++subtree.encoding.counters.splits;
    objective.begin(subtree.solver());
    {
      const std::lock_guard lock(mutex_);
      open_bounds_.insert(open.bound);
    }
    spawn(std::move(other));
  }

  // Cores that come slowly are compromises between rival networks. Each rival alone has simple ones.
  static bool cores_come_slowly(const Subtree& subtree, Counters& before) {
    // Conflicts between thoughts of splitting, and the fewest cores that they should give.
    const std::uint64_t patience = subtree.instance().tuning().slice_work * 3 / 50 + 1, enough_cores = 6;
    const Counters since = subtree.counters() - before;
    if (since.conflicts < patience) return false;
    before = subtree.counters();
    return since.cores * patience <= enough_cores * since.conflicts;
  }

  // The half that waits keeps the bound where it is, which is the worse the longer it must wait.
  bool far_from_proof(const Objective& objective) const {
    return task_.heuristics && objective.bound() < incumbent_.cost() / 4 * 3;
  }

  // While size is still free, a stratum may have only huge models, which are hard to find and of no use.
  void skip_hard_stratum(Subtree& subtree, Counters& before) {
    const Counters since = subtree.counters() - before;
    if (since.cores + since.models == 0 && since.conflicts <= subtree.instance().tuning().stratum_conflicts)
      return;
    before = subtree.counters();
    Objective& objective = subtree.*task_.objective;
    if (since.cores + since.models == 0 && objective.has_lower_stratum()) objective.widen(subtree.solver());
  }

  void offer(Subtree& subtree, Weight cost) {
    if (cost < incumbent_.cost()) suggest(subtree);
    incumbent_.offer(subtree, cost);
  }

  void suggest(const Subtree& subtree) const {
    if (task_.heuristics)
      task_.heuristics->suggest(subtree.functions().network(), subtree.encoding.traces.shared_start());
  }

  // Without local search, the first network comes from ignoring the cost.
  void find_any(Subtree& subtree) {
    Solver& solver = subtree.solver();
    solver.reset();
    if (subtree.solve({}, 0, solver.work() + subtree.slice()) == Status::satisfiable)
      incumbent_.offer(subtree, (subtree.*task_.objective).value(solver));
    solver.reset();
  }

  // A better network tightens the bound on each soft literal, and shows the solver where to look.
  void search_locally(Subtree& subtree, std::uint64_t ticks, Weight& followed) {
    Heuristics& heuristics = *task_.heuristics;
    heuristics.take_turn(ticks, subtree.score.bound());
    const Tuning& tuning = subtree.instance().tuning();
    while (heuristics.due() && tuning.annealing_share && context_.pool.idle() &&
           serving_ + 1 < context_.pool.size()) {
      ++serving_;
      context_.pool.spawn([this] {
        task_.heuristics->serve([&] { return wanted_beside(serving_); });
        --serving_;
      });
    }
    if (incumbent_.cost() >= followed || subtree.instance().large()) return;
    followed = incumbent_.cost();
    (subtree.*task_.objective).harden(subtree.solver(), most());
    if (tuning.target_phases)
      subtree.solver().set_target_phases(subtree.functions().phases(incumbent_.copy().terms));
  }

  // Whether so many local searches leave a thread for each open subtree.
  bool wanted_beside(unsigned searches) {
    const std::lock_guard lock(mutex_);
    return !failed_ && !open_bounds_.empty() && open_bounds_.size() + searches <= context_.pool.size();
  }

  void explore(Open open) {
    try {
      prove(open);
    } catch (...) {
      failed_ = true;
      throw;
    }
  }

  void prove(Open& open) {
    Subtree& subtree = *open.subtree;
    Solver& solver = subtree.solver();
    Objective& objective = objective_of(open);
    const Subtree::Target target{[&] { return most(); }, [&](Weight cost) { offer(subtree, cost); }, nullptr,
                                 &incumbent_.cost()};
    follow_known(open);
    objective.harden(solver, most());
    objective.begin(solver);
    const bool splits = subtree.instance().tuning().splitting && !subtree.instance().large();
    Counters before = subtree.counters(), stratum = before;
    // Where local search leads, it must not wait long for its turn, and the solver's tables outgrow the
    // caches.
    const bool led = task_.heuristics && Heuristics::leads(subtree.instance());
    const std::uint64_t tick_cost = led ? 4 : 1;
    std::uint64_t longest_turn = led ? 40 * subtree.instance().tuning().slice_work : unlimited / 2;
    Weight followed = endless;
    Status status = open.bound > most() ? Status::unsatisfiable : Status::unknown;
    while (status == Status::unknown && !context_.cancelled()) {
      const std::uint64_t earlier = solver.ticks();
      status = subtree.minimise(objective, {}, target,
                                solver.work() + std::min(3 * subtree.slice(), ++longest_turn));
      const std::uint64_t ticks = (solver.ticks() - earlier) * tick_cost;
      context_.budget.spend(ticks);
      raise(open, objective.bound());
      if (status != Status::unknown || context_.cancelled()) break;
      if (task_.heuristics)
        search_locally(subtree, ticks, followed);
      else if (incumbent_.cost() == endless)
        find_any(subtree);
      skip_hard_stratum(subtree, stratum);
      if (!splits || !cores_come_slowly(subtree, before) || far_from_proof(objective)) continue;
      if (const std::optional<Branch> question = subtree.branch({})) split(open, *question);
    }
    if (open.known && status == Status::unsatisfiable) open.known->check(subtree, {});
    solver.on_clause = nullptr;
    context_.count(subtree.take_counters());
    if (status == Status::unknown) return;
    const std::lock_guard lock(mutex_);
    open_bounds_.erase(open_bounds_.find(open.bound));
    std::erase_if(leaves_, [&](const Open& leaf) { return objective_of(leaf).bound() > most(); });
    if (status == Status::satisfiable) leaves_.push_back(std::move(open));
  }

  const Minimisation& task_;
  Incumbent& incumbent_;
  Context& context_;
  std::mutex mutex_;
  std::multiset<Weight> open_bounds_;
  Weight last_cost_ = endless;
  std::atomic<unsigned> serving_ = 0;
  std::atomic<bool> failed_ = false;
  std::vector<Open> leaves_;
};

}  // namespace

Optimum optimise(Forest& forest, const Minimisation& task, Incumbent& incumbent, Context& context) {
  return BranchAndBound(task, incumbent, context).run(forest);
}

}  // namespace boolfit::search
