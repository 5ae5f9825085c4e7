#include "boolfit/analysis/control.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <map>
#include <mutex>

#include "analysis/fate.hpp"
#include "boolfit/model/error.hpp"
#include "io/names.hpp"
#include "parallel/task_pool.hpp"

namespace boolfit::fate {
namespace {

// The state graphs of one size of set share so many steps. With fewer each, none is worth starting.
constexpr std::uint64_t exploration_steps = 4'000'000, least_steps = 200;
// Their random walks share so many updates for each of `max_states`.
constexpr std::uint64_t updates_per_state = 16;
constexpr std::size_t sets_per_task = 8 * batch_size;

/// Numbers the sets of each size in colexicographic order, so that a set's parts are found by arithmetic.
class Combinations {
 public:
  using Set = std::vector<std::size_t>;

  Combinations(std::size_t items, std::size_t most) : choose_(most + 1, Set(items + 1)) {
    std::ranges::fill(choose_[0], 1);
    for (std::size_t k = 1; k <= most; ++k)
      for (std::size_t n = 1; n <= items; ++n)
        choose_[k][n] = std::min(choose_[k][n - 1] + choose_[k - 1][n - 1], max_control_sets + 1);
  }

  std::size_t count(std::size_t size) const { return choose_[size].back(); }

  /// Fills in `set`, which has the size wanted.
  void find(std::size_t number, Set& set) const {
    for (std::size_t k = set.size(); k > 0; --k) {
      set[k - 1] = std::ranges::upper_bound(choose_[k], number) - choose_[k].begin() - 1;
      number -= choose_[k][set[k - 1]];
    }
  }

  std::size_t number_without(const Set& set, std::size_t dropped) const {
    std::size_t number = 0;
    for (std::size_t i = 0; i < set.size(); ++i)
      if (i != dropped) number += choose_[i + (i < dropped)][set[i]];
    return number;
  }

 private:
  std::vector<Set> choose_;
};

/// The goal, with the values at which the kept nodes end without intervention.
Circuit circuit_for(const Network& network, const State& start, const ControlQuestion& question,
                    Semantics semantics, std::uint64_t steps) {
  const auto nodes = static_cast<Node>(start.size());
  std::vector<Literal> goal = question.goal;
  std::vector<Node> fragile;
  for (const Node node : question.kept) {
    Circuit alone(network, start, question.condition, {{node, false}});
    Batch untreated(nodes);
    untreated.add({});
    const auto ends_at = [&](bool value) {
      alone.goal.front().value = value;
      const Verdicts verdicts = untreated.judge(alone, semantics);
      return verdicts.works[0] || (verdicts.open[0] && explore(alone, {}, nodes, semantics, steps) == true);
    };
    if (ends_at(false) || ends_at(true))
      goal.push_back(alone.goal.front());
    else
      for (const Literal literal : alone.start) fragile.push_back(literal.node);
  }
  Circuit circuit(network, start, question.condition, std::move(goal));
  circuit.fragile = std::move(fragile);
  return circuit;
}

class ControlSearch {
 public:
  using Reporter = std::function<void(std::size_t, std::size_t, std::size_t)>;

  ControlSearch(const Family& networks, const std::vector<State>& starts, const ControlQuestion& question,
                const FitOptions& options)
      : options_(options), nodes_(networks.node_count()), everyone_(networks.size()), pool_(options.threads) {
    std::map<Circuit, std::uint32_t> distinct;
    for (std::size_t row = 0; row < networks.size(); ++row) {
      throw_if_cancelled(options.cancel);
      ++distinct[circuit_for(networks.network(row), starts[row], question, options.semantics,
                             exploration_steps / networks.size())];
    }
    circuits_.assign(distinct.begin(), distinct.end());
    State matters(nodes_);
    for (const auto& [circuit, copies] : circuits_)
      for (const Literal literal : circuit.start) matters.set(literal.node);
    for (const Literal candidate : question.candidates)
      if (matters[candidate.node]) candidates_.push_back(candidate);
    sort_unique(candidates_);
    max_size_ = std::min(question.max_size, candidates_.size());
    combinations_ = Combinations(candidates_.size(), max_size_);
    for (std::size_t size = 0; size <= max_size_; ++size)
      if (combinations_.count(size) > max_control_sets)
        throw InputError(fmt::format(
            "{} interventions make more than {} sets of {}; lower --max-size, or name fewer --candidates",
            candidates_.size(), max_control_sets, size));
  }

  Controls run(const Reporter& progress) && {
    for (size_ = 0; size_ <= max_size_; ++size_) {
      const std::size_t count = combinations_.count(size_);
      parts_ = std::exchange(tallies_, std::vector<Tally>(count));
      doubts_.clear();
      doubt_count_ = 0;
      std::size_t done = 0;
      pool_.for_each((count + sets_per_task - 1) / sets_per_task, [&](std::size_t task) {
        const std::size_t first = task * sets_per_task, last = std::min(count, first + sets_per_task);
        judge_range(first, last);
        const std::lock_guard lock(mutex_);
        if (progress) progress(size_, done += last - first, count);
      });
      explore_doubts();
      collect();
    }
    // Drugs that inhibit are easier to come by.
    std::ranges::stable_sort(found_.sets, {}, [](const ControlSet& set) {
      return std::tuple(~set.networks, set.interventions.size(),
                        std::ranges::count(set.interventions, true, &Literal::value));
    });
    return std::move(found_);
  }

 private:
  /// Counts of networks.
  struct Tally {
    std::uint32_t works = 0, undecided = 0, best_part = 0;
  };
  struct Doubt {
    std::size_t set, circuit;
  };

  std::vector<Literal> interventions(std::size_t number) const {
    Combinations::Set set(size_);
    combinations_.find(number, set);
    std::vector<Literal> literals;
    literals.reserve(size_);
    for (const std::size_t index : set) literals.push_back(candidates_[index]);
    return literals;
  }

  void judge_range(std::size_t first, std::size_t last) {
    Batch batch(nodes_);
    std::vector<std::size_t> members;
    Combinations::Set set(size_);
    std::vector<Literal> clamps(size_);
    // Each task has its share, so that the answer does not depend on the threads.
    std::uint64_t work_left = std::min<std::uint64_t>(options_.max_states, 1ULL << 40) * updates_per_state *
                              (last - first) / tallies_.size();
    for (std::size_t number = first; number < last; ++number) {
      combinations_.find(number, set);
      std::uint32_t& best = tallies_[number].best_part;
      for (std::size_t i = 0; i < size_; ++i) {
        clamps[i] = candidates_[set[i]];
        const Tally& part = parts_[combinations_.number_without(set, i)];
        best = std::max({best, part.works, part.best_part});
        if (i && clamps[i].node == clamps[i - 1].node) best = everyone_;  // No node has both values.
      }
      if (best < everyone_) {
        batch.add(clamps);
        members.push_back(number);
      }
      if (batch.size() < batch_size && (number + 1 < last || members.empty())) continue;
      judge_batch(batch, members, work_left);
      batch.clear();
      members.clear();
    }
  }

  void walk_open_sets(Verdicts& verdicts, const Circuit& circuit, const std::vector<std::size_t>& members,
                      std::uint64_t& work_left) const {
    if (verdicts.open.none() || !work_left || options_.semantics == Semantics::synchronous) return;
    Walkers walkers(circuit, nodes_);
    for (std::size_t i = 0; i < members.size() && walkers.work() < work_left; ++i) {
      if (!verdicts.open[i]) continue;
      throw_if_cancelled(options_.cancel);
      const std::optional<bool> works = walkers.decide(interventions(members[i]));
      verdicts.open[i] = !works;
      verdicts.works[i] = works == true;
    }
    work_left -= std::min(work_left, walkers.work());
  }

  void judge_batch(Batch& batch, const std::vector<std::size_t>& members, std::uint64_t& work_left) {
    for (std::size_t c = 0; c < circuits_.size(); ++c) {
      throw_if_cancelled(options_.cancel);
      const auto& [circuit, copies] = circuits_[c];
      Verdicts verdicts = batch.judge(circuit, options_.semantics);
      walk_open_sets(verdicts, circuit, members, work_left);
      const auto& [works, open] = verdicts;
      const Sets unprovable = batch.touching(circuit.fragile);
      const auto for_each = [&](const Sets& sets, const auto& visit) {
        for (std::size_t i = sets._Find_first(); i < batch_size; i = sets._Find_next(i)) visit(members[i]);
      };
      for_each(works & ~unprovable, [&](std::size_t set) { tallies_[set].works += copies; });
      for_each(open | (works & unprovable), [&](std::size_t set) { tallies_[set].undecided += copies; });
      const Sets doubtful = open & ~unprovable;
      if (doubtful.none() || !explorable()) continue;
      doubt_count_ += doubtful.count();
      const std::lock_guard lock(mutex_);
      for_each(doubtful, [&](std::size_t set) { doubts_.push_back({set, c}); });
    }
  }

  bool explorable() const { return doubt_count_ <= exploration_steps / least_steps; }

  // All get the same allowance, so that the answer does not depend on the threads.
  void explore_doubts() {
    if (doubts_.empty() || !explorable()) return;
    const std::uint64_t steps = std::min(options_.max_states, exploration_steps / doubts_.size());
    pool_.for_each(doubts_.size(), [&](std::size_t i) {
      throw_if_cancelled(options_.cancel);
      const auto& [circuit, copies] = circuits_[doubts_[i].circuit];
      const auto works = explore(circuit, interventions(doubts_[i].set), nodes_, options_.semantics, steps);
      if (!works) return;
      const std::lock_guard lock(mutex_);
      tallies_[doubts_[i].set].undecided -= copies;
      if (*works) tallies_[doubts_[i].set].works += copies;
    });
  }

  void collect() {
    for (std::size_t number = 0; number < tallies_.size(); ++number) {
      const auto [works, undecided, best_part] = tallies_[number];
      assert(works + undecided <= everyone_);
      found_.tried += best_part < everyone_;
      found_.undecided += undecided > 0;
      if (works > best_part) found_.sets.push_back({interventions(number), works, undecided});
    }
  }

  const FitOptions& options_;
  Node nodes_;
  std::uint32_t everyone_;
  parallel::TaskPool pool_;
  std::vector<std::pair<Circuit, std::uint32_t>> circuits_;  // Each with the networks that have it.
  std::vector<Literal> candidates_;
  Combinations combinations_{0, 0};
  std::size_t max_size_ = 0, size_ = 0;
  std::vector<Tally> tallies_, parts_;  // By set, of this size and the last.
  std::mutex mutex_;
  std::vector<Doubt> doubts_;
  std::atomic<std::size_t> doubt_count_ = 0;
  Controls found_;
};

}  // namespace
}  // namespace boolfit::fate

namespace boolfit {

Controls find_controls(const Family& networks, const std::vector<State>& starts,
                       const ControlQuestion& question, const FitOptions& options,
                       const std::function<void(std::size_t, std::size_t, std::size_t)>& progress) {
  assert(starts.size() == networks.size());
  return fate::ControlSearch(networks, starts, question, options).run(progress);
}

}  // namespace boolfit
