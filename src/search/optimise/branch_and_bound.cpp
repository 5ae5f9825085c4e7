#include "search/optimise/branch_and_bound.hpp"

#include <set>

#include "search/optimise/known_solution.hpp"
#include "search/optimise/race.hpp"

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
    std::shared_ptr<Race> race{};
    Race::Runner runner{0};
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
    end_race(open);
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
  static bool cores_come_slowly(const Instance& instance, Counters& work) {
    // Conflicts between thoughts of splitting, and the fewest cores that they should give.
    const std::uint64_t patience = instance.tuning().slice_work * 3 / 50 + 1, enough_cores = 6;
    if (work.conflicts < patience) return false;
    const Counters since = std::exchange(work, {});
    return since.cores * patience <= enough_cores * since.conflicts;
  }

  // The half that waits keeps the bound where it is, which is the worse the longer it must wait.
  bool far_from_proof(const Objective& objective) const {
    return task_.heuristics && objective.bound() < incumbent_.cost() / 4 * 3;
  }

  // While size is still free, a stratum may have only huge models, which are hard to find and of no use.
  void skip_hard_stratum(Subtree& subtree, Counters& work) const {
    const bool barren = work.cores + work.models == 0;
    if (barren && work.conflicts <= subtree.instance().tuning().stratum_conflicts) return;
    work = {};
    Objective& objective = subtree.*task_.objective;
    if (barren && objective.has_lower_stratum()) objective.widen(subtree.solver());
  }

  // A model that fits the data with needless terms is soon polished into a good one.
  void offer(Subtree& subtree, Weight cost) {
    if (task_.heuristics && task_.heuristics->due() && cost / 4 < incumbent_.cost())
      task_.heuristics->suggest(solution_of(subtree));
    incumbent_.offer(subtree, cost);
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
    heuristics.take_turn(ticks, subtree.score.bound(), Heuristics::leads(subtree.instance()));
    const Tuning& tuning = subtree.instance().tuning();
    while (heuristics.due() && tuning.annealing_share && context_.pool.idle() &&
           wanted_beside(serving_ + 1, subtree.instance())) {
      ++serving_;
      context_.pool.spawn([this, &instance = subtree.instance()] {
        attempt([&] { task_.heuristics->serve([&] { return wanted_beside(serving_, instance); }); });
        --serving_;
      });
    }
    if (incumbent_.cost() >= followed || subtree.instance().large()) return;
    followed = incumbent_.cost();
    (subtree.*task_.objective).harden(subtree.solver(), most());
    if (tuning.target_phases)
      subtree.solver().set_target_phases(subtree.functions().phases(incumbent_.copy().terms));
  }

  static bool can_race(const Instance& instance) { return instance.tuning().racing && !instance.large(); }

  // Whether so many local searches leave a thread for each open subtree, and half of the rest for races.
  bool wanted_beside(unsigned searches, const Instance& instance) {
    const std::lock_guard lock(mutex_);
    const std::size_t racers = can_race(instance) ? searches - !task_.heuristics->stalled() : 0;
    return !failed_ && !open_bounds_.empty() &&
           open_bounds_.size() + searches + racers <= context_.pool.size();
  }

  // The other tasks must learn of a failure, or they would wait for this one's subtree.
  void attempt(const std::function<void()>& work) {
    try {
      work();
    } catch (...) {
      failed_ = true;
      throw;
    }
  }

  void explore(Open open) {
    attempt([&] { prove(open); });
  }

  Status minimise(Subtree& subtree, std::uint64_t work) {
    const Subtree::Target target{[&] { return most(); }, [&](Weight cost) { offer(subtree, cost); }, nullptr,
                                 &incumbent_.cost()};
    return subtree.minimise(subtree.*task_.objective, {}, target, subtree.solver().work() + work);
  }

  // Runners must meet often, to be of use to each other.
  static std::uint64_t lap(Subtree& subtree) { return subtree.slice() / 4 + 1; }

  // A spare thread's work is not taken from the budget.
  void run_beside(Race& race, Race::Runner runner) {
    std::unique_ptr<Subtree> subtree;
    Status status = Status::unknown;
    while (status == Status::unknown && !race.over() && !failed_ && !context_.cancelled()) {
      race.meet(runner, subtree);
      status = minimise(*subtree, lap(*subtree));
    }
    if (subtree) race.finish(std::move(subtree), status);
  }

  // Gives the idle threads a part in the subtree's race. The subtree may be replaced by one that is further
  // on.
  Status race_on(Open& open) {
    if (!open.race) {
      // Local search has the first pick of the threads.
      const bool spare = context_.pool.idle() && (!task_.heuristics || task_.heuristics->due());
      if (!spare || open.known || !can_race(open.subtree->instance())) return Status::unknown;
      auto race = std::make_shared<Race>(task_.objective, context_);
      if (!race->has_room(*open.subtree)) return Status::unknown;
      open.race = std::move(race);
      open.runner = Race::Runner(0);
    }
    const Status status = open.race->meet(open.runner, open.subtree);
    while (context_.pool.idle() && open.race->has_room(*open.subtree))
      context_.pool.spawn([this, race = open.race, runner = open.race->admit()] {
        attempt([&] { run_beside(*race, runner); });
      });
    return status;
  }

  static void end_race(Open& open) {
    if (open.race) std::exchange(open.race, nullptr)->call_off();
  }

  void prove(Open& open) {
    const Instance& instance = open.subtree->instance();
    follow_known(open);
    objective_of(open).harden(open.subtree->solver(), most());
    objective_of(open).begin(open.subtree->solver());
    const bool splits = instance.tuning().splitting && !instance.large();
    Counters for_split, for_stratum;  // The work since each was last thought of.
    // Where local search leads, it must not wait long for its turn, and the solver's tables outgrow the
    // caches.
    const bool led = task_.heuristics && Heuristics::leads(instance);
    const std::uint64_t tick_cost = led ? 4 : 1;
    std::uint64_t longest_turn = led ? 40 * instance.tuning().slice_work : unlimited / 2;
    Weight followed = endless;
    Status status = open.bound > most() ? Status::unsatisfiable : Status::unknown;
    while (status == Status::unknown && !context_.cancelled()) {
      Subtree& subtree = *open.subtree;
      const Counters before = subtree.counters();
      const std::uint64_t earlier = subtree.solver().ticks();
      status = minimise(subtree, open.race ? lap(subtree) : std::min(3 * subtree.slice(), ++longest_turn));
      const std::uint64_t ticks = (subtree.solver().ticks() - earlier) * tick_cost;
      context_.budget.spend(ticks);
      raise(open, objective_of(open).bound());
      if (status != Status::unknown || context_.cancelled()) break;
      if (task_.heuristics)
        search_locally(subtree, ticks, followed);
      else if (incumbent_.cost() == endless)
        find_any(subtree);
      for (Counters* const since : {&for_split, &for_stratum}) *since += subtree.counters() - before;
      skip_hard_stratum(subtree, for_stratum);
      if (splits && cores_come_slowly(instance, for_split) && !far_from_proof(objective_of(open)))
        if (const std::optional<Branch> question = subtree.branch({})) split(open, *question);
      status = race_on(open);
    }
    end_race(open);
    Subtree& subtree = *open.subtree;
    if (open.known && status == Status::unsatisfiable) open.known->check(subtree, {});
    subtree.solver().on_clause = nullptr;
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
