#include "search/optimise/heuristics.hpp"

namespace boolfit::search {

Heuristics::Heuristics(const Problem& problem, const Space& space, const FitOptions& options,
                       Incumbent& incumbent, Context& context)
    : problem_(problem),
      space_(space),
      options_(options),
      incumbent_(incumbent),
      context_(context),
      delay_(options.tuning.annealing_delay * (problem.constraints.rest == Rest::none ? 30 : 1)) {}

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

std::uint64_t Heuristics::run(Worker& worker, std::uint64_t ticks) {
  if (const std::lock_guard lock(mutex_); suggestion_) {
    worker.local.suggest(std::move(suggestion_->first), std::move(suggestion_->second));
    suggestion_.reset();
  }
  Counters counted;
  // Annealing makes the first gains far more cheaply.
  const std::uint64_t head_start = options_.tuning.neighbourhood_delay;
  const std::uint64_t share =
      options_.semantics == Semantics::synchronous ? 0 : options_.tuning.neighbourhood_share;
  const std::uint64_t before = worker.local_ticks + worker.neighbourhood_ticks;
  std::uint64_t used = 0;
  if (100 * worker.neighbourhood_ticks < share * before &&
      worker.local_ticks > head_start * timeline_->cells.size() && incumbent_.cost() < Incumbent::none) {
    worker.neighbourhood_ticks += used = worker.neighbourhoods.run();
    counted.neighbourhoods = 1;
  } else {
    const std::uint64_t edits = worker.local.edits();
    worker.local_ticks += used = worker.local.run(ticks);
    counted.edits = worker.local.edits() - edits;
  }
  context_.count(counted);
  own_ticks_ += used;
  return used;
}

void Heuristics::take_turn(std::uint64_t ticks, Weight bound) {
  // While a proof is far off, the network is all that the run may end with.
  const bool hopeless =
      solver_ticks_ > 30 * options_.tuning.annealing_delay && 5 * bound < 4 * incumbent_.cost();
  solver_ticks_ += ticks;
  const std::uint64_t used = own_ticks_,
                      earned = earned_ += ticks * options_.tuning.annealing_share / (hopeless ? 25 : 100);
  if (!due() || earned <= used) return;
  std::unique_ptr<Worker> worker = borrow();
  for (std::uint64_t spent = 0; spent < earned - used && !context_.cancelled();) {
    const std::uint64_t more = run(*worker, earned - used - spent);
    context_.budget.spend(more);
    spent += more;
  }
  give_back(std::move(worker));
}

// A spare thread's work is not taken from the budget, which thus lasts as long on any number of threads.
void Heuristics::serve(const std::function<bool()>& wanted) {
  constexpr std::uint64_t ticks = 200'000;
  std::unique_ptr<Worker> worker = borrow();
  while (wanted() && !context_.cancelled()) run(*worker, ticks);
  give_back(std::move(worker));
}

void Heuristics::suggest(std::vector<NodeTerm> terms, State start) {
  const std::lock_guard lock(mutex_);
  suggestion_.emplace(std::move(terms), std::move(start));
}

void Heuristics::finish() {
  give_back(borrow());
  for (const auto& worker : idle_) worker->local.offer();
}

}  // namespace boolfit::search
