#include "search/optimiser.hpp"

#include <set>

namespace boolfit::search {
namespace {

class BranchAndBound {
 public:
  BranchAndBound(const Goal& goal, Crew& crew) : goal_(goal), crew_(crew) {}

  Optimum run(Forest& forest) {
    for (std::size_t i = 0; i < forest.size(); ++i) open_bounds_.insert(0);
    crew_.run([&] {
      for (std::size_t i = 1; i < forest.size(); ++i) spawn(std::move(forest[i]), 0);
      if (!forest.empty()) explore(std::move(forest[0]), 0);
    });
    forest.clear();
    Optimum result{best_ < endless ? std::optional<Weight>(best_) : std::nullopt, bound(),
                   open_bounds_.empty()};
    if (!result.finished || (!goal_.forced && best_ > goal_.ceiling)) return result;
    for (auto& leaf : leaves_) {
      Objective& objective = (*leaf).*goal_.objective;
      if (objective.bound() > most()) continue;
      objective.cap(*leaf, most());
      leaf->drop_guide();
      forest.push_back(std::move(leaf));
    }
    return result;
  }

 private:
  static constexpr Weight endless = Weight{1} << 60;

  Weight most() const {
    return std::min({goal_.forced.value_or(best_), goal_.ceiling, endless}) +
           std::min(goal_.tolerance, endless);
  }
  Weight bound() const {
    const Weight least = std::min<Weight>(best_, open_bounds_.empty() ? endless : *open_bounds_.begin());
    return least < endless ? std::min(least - 1, goal_.ceiling) + 1 : 0;
  }

  void spawn(std::unique_ptr<Subtree> subtree, Weight bound) {
    crew_.spawn([this, bound, held = std::make_shared<std::unique_ptr<Subtree>>(std::move(subtree))] {
      explore(std::move(*held), bound);
    });
  }

  void raise(Weight& known, Weight reached) {
    const std::lock_guard lock(mutex_);
    open_bounds_.erase(open_bounds_.find(known));
    open_bounds_.insert(known = std::max(known, reached));
    if (goal_.on_bound) goal_.on_bound(bound());
  }

  void explore(std::unique_ptr<Subtree> subtree, Weight known) {
    Objective& objective = (*subtree).*goal_.objective;
    const Subtree::Target target{[&] { return most(); },
                                 [&](Weight sum) {
                                   const std::lock_guard lock(mutex_);
                                   if (sum >= best_) return;
                                   best_ = sum;
                                   if (goal_.on_improvement) goal_.on_improvement(*subtree, sum);
                                 },
                                 nullptr, &best_};
    objective.harden(*subtree, most());
    objective.begin(*subtree);
    // Conflicts between thoughts of splitting, and the fewest cores that they should give.
    const std::uint64_t patience = subtree->setting().options.patience * 2 / 5, enough_cores = 20;
    Counters before = subtree->counters;
    Outcome outcome = known > most() ? Outcome::refuted : Outcome::stopped;
    while (outcome == Outcome::stopped && !crew_.cancelled()) {
      outcome = subtree->minimise(objective, {}, target, subtree->work() + 3 * subtree->slice());
      raise(known, objective.bound());
      if (outcome != Outcome::stopped || crew_.cancelled()) break;
      // Cores that come slowly are compromises between rival networks. Each rival alone has simple ones.
      const std::uint64_t conflicts = subtree->counters.conflicts - before.conflicts;
      if (conflicts < patience || subtree->large()) continue;
      const std::uint64_t cores = subtree->counters.cores - std::exchange(before, subtree->counters).cores;
      if (cores * patience > enough_cores * conflicts) continue;
      const std::optional<Branch> question = subtree->branch({});
      if (!question) continue;
      const Lit branch = subtree->literal(*question);
      objective.clear(*subtree);
      auto other = std::make_unique<Subtree>(*subtree);
      other->take_counters();  // This half reports them.
      other->add_clause({~branch});
      subtree->add_clause({branch});
      objective.begin(*subtree);
      {
        const std::lock_guard lock(mutex_);
        open_bounds_.insert(known);
      }
      spawn(std::move(other), known);
    }
    crew_.count(subtree->take_counters());
    if (outcome == Outcome::stopped) return;
    const std::lock_guard lock(mutex_);
    open_bounds_.erase(open_bounds_.find(known));
    std::erase_if(leaves_, [&](const auto& leaf) { return ((*leaf).*goal_.objective).bound() > most(); });
    if (outcome == Outcome::found) leaves_.push_back(std::move(subtree));
  }

  const Goal& goal_;
  Crew& crew_;
  std::mutex mutex_;
  std::atomic<Weight> best_ = endless;
  std::multiset<Weight> open_bounds_;
  Forest leaves_;
};

}  // namespace

Optimum optimise(Forest& forest, const Goal& goal, Crew& crew) {
  return BranchAndBound(goal, crew).run(forest);
}

// The subtrees are disjoint, so the smallest part of a network may lie in any of them.
Subtree* least_within(Forest& forest, std::vector<NodeTerm> terms, std::uint64_t effort, Crew& crew) {
  Subtree* holder = nullptr;
  for (const auto& subtree : forest) {
    const Outcome outcome =
        subtree->find_minimal(terms, effort + 40 * std::uint64_t{subtree->literal_count()});
    crew.count(subtree->take_counters());
    if (outcome == Outcome::stopped) return nullptr;
    if (outcome == Outcome::refuted) continue;
    holder = subtree.get();
    terms = holder->network();
  }
  return holder;
}

}  // namespace boolfit::search
