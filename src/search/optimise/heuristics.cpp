#include "search/optimise/heuristics.hpp"

namespace boolfit::search {

Heuristics::Heuristics(const Problem& problem, const Space& space, const FitOptions& options,
                       Incumbent& incumbent, Context& context)
    : problem_(problem),
      space_(space),
      options_(options),
      incumbent_(incumbent),
      context_(context),
      delay_(options.tuning.annealing_delay * (problem.constraints.rest == Rest::none ? 10 : 1)) {}

const Schedule& Heuristics::schedule() {
  std::call_once(prepared_, [&] {
    FitOptions plain = options_;
    plain.tuning.move_closure = 0;
    timeline_ = std::make_unique<Timeline>(problem_, space_, plain, Leniency::all);
    instance_ = std::make_unique<Instance>(problem_, space_, *timeline_, options_, options_.semantics);
    instance_->size_price = options_.size_price;
    schedule_ = std::make_unique<Schedule>(*instance_);
  });
  return *schedule_;
}

std::unique_ptr<Heuristics::Worker> Heuristics::borrow() {
  const Schedule& shared = schedule();
  if (const std::lock_guard lock(mutex_); !idle_.empty()) {
    std::unique_ptr<Worker> worker = std::move(idle_.back());
    idle_.pop_back();
    return worker;
  }
  return std::make_unique<Worker>(*instance_, shared, incumbent_, options_.seed + (made_++ << 32));
}

void Heuristics::give_back(std::unique_ptr<Worker> worker) {
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(worker));
}

bool Heuristics::time_to_rewire(const Worker& worker) const {
  // Annealing makes the first gains far more cheaply.
  const std::uint64_t head_start = options_.tuning.neighbourhood_delay * timeline_->cells.size();
  const std::uint64_t share =
      options_.semantics == Semantics::synchronous ? 0 : options_.tuning.neighbourhood_share;
  return 100 * worker.neighbourhood_ticks < share * (worker.local_ticks + worker.neighbourhood_ticks) &&
         worker.local_ticks > head_start && incumbent_.cost() < Incumbent::none;
}

std::uint64_t Heuristics::run(Worker& worker, std::uint64_t ticks, bool rewires) {
  if (const std::lock_guard lock(mutex_); suggestion_) {
    worker.local.suggest(std::move(*suggestion_));
    suggestion_.reset();
  }
  const Weight best = incumbent_.cost();
  const std::uint64_t edits = worker.local.edits();
  const std::uint64_t used = rewires ? worker.neighbourhoods.run() : worker.local.run(ticks);
  (rewires ? worker.neighbourhood_ticks : worker.local_ticks) += used;
  if (incumbent_.cost() < best) last_gain_ = own_ticks_.load();
  own_ticks_ += used;
  Counters counted;
  counted.edits = worker.local.edits() - edits;
  counted.neighbourhoods = rewires;
  context_.count(counted);
  return used;
}

// It ends once the later half of its time has gained less than a fiftieth.
void Heuristics::lead(const std::function<void()>& on_gain) {
  if (!options_.tuning.annealing_share) return;
  constexpr std::uint64_t batch = 20'000, trial_cycles = 3;
  std::unique_ptr<Worker> worker = borrow();
  Weight milestone = incumbent_.cost();
  for (std::uint64_t reached = 0;
       (worker->local.cycles() <= trial_cycles || own_ticks_ < 2 * reached) && !context_.cancelled();) {
    context_.budget.spend(run(*worker, batch, false));
    if (incumbent_.cost() >= milestone - milestone / 50) continue;
    milestone = incumbent_.cost();
    last_gain_ = reached = own_ticks_;
    context_.budget.note_progress();
    on_gain();
  }
  give_back(std::move(worker));
}

// As a percentage of the solver's time.
std::uint64_t Heuristics::share(Weight bound, bool leading) const {
  const std::uint64_t usual = options_.tuning.annealing_share;
  // While a proof is far off, the network is all that the run may end with.
  const bool far = solver_ticks_ > 3 * delay_ && 5 * bound < 4 * incumbent_.cost();
  // Gains come ever further apart, so a search has run dry only once it has gone on far past its last.
  if (own_ticks_ > 2 * last_gain_ + patience()) return far ? usual : usual / 2;
  return usual * (!far ? 1 : leading ? 20 : 4);
}

void Heuristics::take_turn(std::uint64_t ticks, Weight bound, bool leading) {
  const std::uint64_t used = own_ticks_, earned = earned_ += ticks * share(bound, leading) / 100;
  solver_ticks_ += ticks;
  if (!due() || earned <= used) return;
  std::unique_ptr<Worker> worker = borrow();
  for (std::uint64_t spent = 0; spent < earned - used && !context_.cancelled();) {
    const std::uint64_t more = run(*worker, earned - used - spent, time_to_rewire(*worker));
    context_.budget.spend(more);
    spent += more;
  }
  give_back(std::move(worker));
}

// A spare thread's work is not taken from the budget, which thus lasts as long on any number of threads.
void Heuristics::serve(const std::function<bool()>& wanted) {
  constexpr std::uint64_t ticks = 200'000;
  std::unique_ptr<Worker> worker = borrow();
  while (wanted() && !context_.cancelled()) run(*worker, ticks, time_to_rewire(*worker));
  earned_ = std::max<std::uint64_t>(earned_, own_ticks_);  // The solver's thread owes nothing for this.
  give_back(std::move(worker));
}

void Heuristics::suggest(Solution solution) {
  const std::lock_guard lock(mutex_);
  suggestion_ = std::move(solution);
}

void Heuristics::finish() {
  give_back(borrow());
  for (const auto& worker : idle_) worker->local.offer();
}

}  // namespace boolfit::search
