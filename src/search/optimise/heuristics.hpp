#pragma once

#include "search/context.hpp"
#include "search/optimise/local/local_search.hpp"
#include "search/optimise/neighbourhood_search.hpp"

namespace boolfit::search {

/// The local searches of one run, and their share of its time. Nothing is made until it is needed, since most
/// small problems are over before that. Any thread may call it.
class Heuristics {
 public:
  Heuristics(const Problem& problem, const Space& space, const FitOptions& options, Incumbent& incumbent,
             Context& context);

  /// Whether the solver would keep the user waiting for a good network.
  static bool leads(const Instance& instance) {
    return instance.large() && instance.timeline.rest != Rest::none;
  }
  /// Searches alone, for as long as that gains much.
  void lead(const std::function<void()>& on_gain);
  /// The solver has worked for so many ticks. Gives local search its turn, unless other threads are at it.
  void take_turn(std::uint64_t ticks, Weight bound, bool leading);
  /// Searches on this thread for as long as `wanted` says.
  void serve(const std::function<bool()>& wanted);
  /// A network that the solver has found.
  void suggest(Solution solution);
  /// After a stop: makes sure that the incumbent has the best network at hand, if only the empty one.
  void finish();
  /// It has gained nothing for a while.
  bool stalled() const { return own_ticks_ > last_gain_ + patience(); }
  bool due() const { return solver_ticks_ >= delay_; }

 private:
  struct Worker {
    Worker(const Instance& instance, const Schedule& schedule, Incumbent& incumbent, std::uint64_t seed)
        : local(instance, schedule, incumbent, seed), neighbourhoods(instance, incumbent, seed) {}

    LocalSearch local;
    NeighbourhoodSearch neighbourhoods;
    std::uint64_t local_ticks = 0, neighbourhood_ticks = 0;
  };

  std::uint64_t patience() const { return 20 * options_.tuning.annealing_delay; }
  const Schedule& schedule();
  std::uint64_t share(Weight bound, bool leading) const;
  std::unique_ptr<Worker> borrow();
  bool time_to_rewire(const Worker& worker) const;
  /// Searches one neighbourhood if it `rewires`, and else anneals for so many ticks. Returns those used.
  std::uint64_t run(Worker& worker, std::uint64_t ticks, bool rewires);
  void give_back(std::unique_ptr<Worker> worker);

  const Problem& problem_;
  const Space& space_;
  const FitOptions& options_;
  Incumbent& incumbent_;
  Context& context_;
  std::uint64_t delay_;

  std::once_flag prepared_;
  std::unique_ptr<Timeline> timeline_;
  std::unique_ptr<Instance> instance_;
  std::unique_ptr<Schedule> schedule_;

  std::mutex mutex_;
  std::vector<std::unique_ptr<Worker>> idle_;
  std::optional<Solution> suggestion_;
  std::atomic<std::uint64_t> made_ = 0, solver_ticks_ = 0, own_ticks_ = 0, earned_ = 0;
  std::atomic<std::uint64_t> last_gain_ = 0;  // In own ticks.
};

}  // namespace boolfit::search
