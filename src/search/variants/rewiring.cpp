// One network for each of several data sets, with as few differences as the data allow.

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <mutex>

#include "boolfit/model/error.hpp"
#include "parallel/task_pool.hpp"
#include "search/variants/workbench.hpp"

namespace boolfit::search {
namespace {

struct Rewired {
  Weight cost;
  std::vector<Fitted> networks;
};
/// By the nodes that differ.
using Rewirings = std::map<std::vector<Node>, Rewired>;

/// Each data set's own annealer proposes the edits. One that it accepts goes to all data sets, or stays a
/// difference, or is taken back.
class JointAnnealer {
 public:
  JointAnnealer(const std::deque<Specimen>& specimens, const Space& space,
                const std::vector<boolfit::Draft>& drafts, const IdentifyOptions& options, Weight penalty,
                std::uint64_t seed)
      : options_(options),
        nodes_(space.size()),
        from_rest_(starts_at_rest(specimens.front().timeline.rest)),
        own_price_(options.size_price / std::ssize(specimens)),
        penalty_(penalty),
        random_(seed) {
    for (std::size_t k = 0; k < specimens.size(); ++k) {
      benches_.emplace_back(specimens[k], space, own_price_, random_()).load(drafts[k]);
      accepted_.emplace_back(nodes_);
    }
    remember();
  }

  /// Gives all data sets the function that the k-th has for `node`, however badly that fits at first.
  void undo_difference(std::size_t k, Node node) {
    copy_to_others(k, node, std::numeric_limits<Weight>::max() / 4);
  }

  /// The penalty rises from `first_penalty`, so that differences can form before they have to pay.
  Rewirings run(std::uint64_t edits, double heat, double first_penalty) && {
    constexpr std::uint64_t batch = 256, edits_per_copy = 16;
    for (std::uint64_t edit = 0; edit < edits; ++edit) {
      if (edit % batch == 0) {
        throw_if_cancelled(options_.cancel);
        const double progress = static_cast<double>(edit) / static_cast<double>(edits);
        temperature_ = temperature_at(progress, heat, options_.factor);
        present_penalty_ =
            std::llround(static_cast<double>(penalty_) * std::min(1.0, first_penalty + 2 * progress));
        record();
      }
      const std::size_t k = random_() % benches_.size();
      const Weight most = allowance();
      if (edit % edits_per_copy)
        propose(k, most);
      else if (!differing_.empty())
        copy_to_others(k, differing_[random_() % differing_.size()], most);
    }
    record();
    return std::move(found_);
  }

 private:
  struct Tally {
    Weight score = 0, differences = 0;
  };

  /// A node without a function is a constant, which could otherwise switch between wirings at no cost.
  struct Behaviour {
    Terms function;
    bool always_on = false;
  };

  Simulator& simulator(std::size_t k) { return benches_[k].simulator; }

  bool always_on(std::size_t k, Node node) {
    return from_rest_ && simulator(k).function(node).empty() && simulator(k).starts_on(node) &&
           !benches_[k].instance.space.input[node];
  }
  Behaviour behaviour(std::size_t k, Node node) { return {simulator(k).function(node), always_on(k, node)}; }
  bool behaves_so(std::size_t k, Node node, const Terms& function, bool on) {
    return simulator(k).function(node) == function && always_on(k, node) == on;
  }
  void set(std::size_t k, Node node, const Behaviour& wanted) {
    simulator(k).set_function(node, wanted.function);
    if (always_on(k, node) != wanted.always_on) simulator(k).flip_start(node, std::nullopt);
  }

  Tally tally(std::vector<Node>* differing = nullptr) {
    Tally sum;
    for (const Workbench& bench : benches_) sum.score += bench.simulator.score();
    for (Node node = 0; node < nodes_; ++node) {
      Weight distinct = 0;
      for (std::size_t k = 0; k < benches_.size(); ++k) {
        if (!simulator(k).live(node)) continue;
        const Terms& terms = simulator(k).function(node);
        bool first = true;
        for (std::size_t j = 0; j < k; ++j)
          first &= !simulator(j).live(node) || !behaves_so(j, node, terms, always_on(k, node));
        distinct += first;
        for (const Mask term : terms)
          sum.score += std::popcount(term) * (first * options_.size_price - own_price_);
      }
      if (distinct < 2) continue;
      sum.differences += distinct - 1;
      if (differing) differing->push_back(node);
    }
    return sum;
  }

  Weight cost() {
    const Tally sum = tally();
    return sum.score + present_penalty_ * sum.differences;
  }

  void remember() {
    for (std::size_t k = 0; k < benches_.size(); ++k) {
      simulator(k).commit();
      for (Node node = 0; node < nodes_; ++node) accepted_[k][node] = behaviour(k, node);
    }
    differing_.clear();
    const Tally sum = tally(&differing_);
    differences_ = sum.differences;
    shared_size_ = sum.score - scores();
  }

  Weight scores() const {
    Weight sum = 0;
    for (const Workbench& bench : benches_) sum += bench.simulator.score();
    return sum;
  }

  /// The most that the next edit may make the cost.
  Weight allowance() {
    const double chance = (static_cast<double>(random_() >> 11) + 1) * 0x1p-53;
    return scores() + shared_size_ + present_penalty_ * differences_ -
           static_cast<Weight>(temperature_ * std::log(chance));
  }

  /// Gives the others data set k's functions for `nodes`, and keeps that if the cost allows.
  bool share(std::size_t k, const std::vector<Node>& nodes, Weight most, bool unused_only) {
    bool hopeful = true;
    for (std::size_t j = 0; j < benches_.size() && hopeful; ++j) {
      if (j == k) continue;
      const Weight room = most - scores() + 2 * present_penalty_;
      for (const Node node : nodes)
        if (!unused_only || !simulator(j).live(node)) set(j, node, behaviour(k, node));
      hopeful = simulator(j).update(simulator(j).committed_score() + room);
    }
    if (hopeful && cost() <= most &&
        std::ranges::all_of(benches_, [](Workbench& bench) { return bench.annealer.admissible(); }))
      return remember(), true;
    for (Workbench& bench : benches_) bench.simulator.undo();
    return false;
  }

  void propose(std::size_t k, Weight most) {
    benches_[k].annealer.run(1, temperature_);
    changed_.clear();
    for (Node node = 0; node < nodes_; ++node)
      if (!behaves_so(k, node, accepted_[k][node].function, accepted_[k][node].always_on))
        changed_.push_back(node);
    if (changed_.empty() || share(k, changed_, most, false) || share(k, changed_, most, true)) return;
    for (const Node node : changed_) set(k, node, accepted_[k][node]);
    simulator(k).update(std::numeric_limits<Weight>::max() / 2);
    simulator(k).commit();
    remember();
  }

  // With the functions upstream that the others are not using.
  void copy_to_others(std::size_t k, Node differing, Weight most) {
    changed_.assign(1, differing);
    for (Node node = 0; node < nodes_; ++node)
      if (node != differing && simulator(k).live(node) &&
          std::ranges::any_of(benches_, [&](const Workbench& bench) { return !bench.simulator.live(node); }))
        changed_.push_back(node);
    share(k, changed_, most, false);
  }

  void record() {
    bool sound = true;
    for (Workbench& bench : benches_) sound &= bench.sound();
    remember();
    Rewired rewired{scores() + shared_size_ + penalty_ * differences_, {}};
    const auto known = found_.find(differing_);
    const Weight to_beat = known != found_.end() ? known->second.cost : std::numeric_limits<Weight>::max();
    if (!sound || rewired.cost >= to_beat || (differences_ && rewired.cost - penalty_ > least_cost_)) return;
    for (const Workbench& bench : benches_) {
      const Fitted& fitted = rewired.networks.emplace_back(bench.fitted());
      // The simulator only estimates what the outcomes pay.
      rewired.cost += fitted.weight + own_price_ * static_cast<Weight>(fitted.draft.network.size()) -
                      bench.simulator.score();
    }
    least_cost_ = std::min(least_cost_, rewired.cost);
    if (rewired.cost < to_beat) found_[differing_] = std::move(rewired);
  }

  const IdentifyOptions& options_;
  Node nodes_;
  bool from_rest_;
  Weight own_price_, penalty_, present_penalty_ = 0;
  double temperature_ = 0;
  std::mt19937_64 random_;
  std::deque<Workbench> benches_;
  // As last accepted.
  std::vector<std::vector<Behaviour>> accepted_;
  std::vector<Node> differing_;
  Weight differences_ = 0, shared_size_ = 0;  // The latter corrects the simulators' own prices.
  std::vector<Node> changed_;
  Rewirings found_;
  Weight least_cost_ = std::numeric_limits<Weight>::max();
};

}  // namespace
}  // namespace boolfit::search

namespace boolfit {

Problem pooled(const std::vector<Problem>& problems) {
  Problem all = problems.front();
  for (std::size_t k = 1; k < problems.size(); ++k)
    all.data.experiments.append_range(problems[k].data.experiments);
  return all;
}

std::vector<std::vector<Fitted>> try_rewirings(
    const std::vector<Problem>& problems, const std::vector<std::vector<boolfit::Draft>>& starts,
    Weight penalty, const IdentifyOptions& options,
    const std::function<void(std::size_t, std::size_t)>& progress) {
  using namespace search;
  constexpr std::size_t first_runs = 12, later_runs = 8, most_challenges = 4;
  constexpr std::size_t edits_per_edge = 400, most_proposals = 12;
  constexpr double warm = 0.15, hot = 0.4;
  const Space space(pooled(problems), options.max_clause_length, options.fully_controllable);
  std::deque<Specimen> specimens;
  for (const Problem& problem : problems) specimens.emplace_back(problem, space, options);
  const std::uint64_t edits = edits_per_edge * problems.size() * problems.front().pkn.edge_count();

  Rewirings best;
  std::mutex mutex;
  std::size_t done = 0;
  // `anneal` is given the number of a run, and a seed.
  const auto run_round = [&](std::size_t runs, const auto& anneal) {
    std::vector<Rewirings> found(runs);
    const std::size_t before = done;
    parallel::TaskPool(options.threads).for_each(runs, [&](std::size_t run) {
      found[run] = anneal(run, options.seed + before + run);
      const std::lock_guard lock(mutex);
      progress(++done, before + runs);
    });
    for (Rewirings& some : found)
      for (auto& [nodes, rewired] : some)
        if (!best.contains(nodes) || rewired.cost < best[nodes].cost) best[nodes] = std::move(rewired);
  };
  run_round(first_runs, [&](std::size_t run, std::uint64_t seed) {
    const std::size_t repeat = run / starts.size();
    return JointAnnealer(specimens, space, starts[run % starts.size()], options, penalty, seed)
        .run(edits, repeat % 2 ? hot : warm, repeat / 2 % 2 ? 1 : 0.1);
  });

  // A difference may only make up for a flaw that the search left elsewhere. So each of the best rewiring's
  // is undone in turn, and has to come back by itself.
  Weight challenged = std::numeric_limits<Weight>::max();
  for (std::size_t round = 0; round < most_challenges && !best.empty(); ++round) {
    const auto& [nodes, rewired] =
        *std::ranges::min_element(best, {}, [](const auto& entry) { return entry.second.cost; });
    if (nodes.empty() || rewired.cost > challenged - penalty / 2) break;
    challenged = rewired.cost;
    std::vector<boolfit::Draft> drafts;
    for (const Fitted& fitted : rewired.networks) drafts.push_back(fitted.draft);
    run_round(later_runs, [&](std::size_t run, std::uint64_t seed) {
      const std::size_t turn = round * later_runs + run;
      JointAnnealer annealer(specimens, space, drafts, options, penalty, seed);
      annealer.undo_difference(turn / nodes.size() % problems.size(), nodes[turn % nodes.size()]);
      return std::move(annealer).run(edits, turn / nodes.size() / problems.size() % 2 ? hot : warm, 1);
    });
  }

  std::vector<std::vector<Fitted>> proposals;
  if (auto shared = best.extract(std::vector<Node>()))
    proposals.push_back(std::move(shared.mapped().networks));
  std::multimap<Weight, std::vector<Fitted>> by_cost;
  for (auto& [nodes, rewired] : best) by_cost.emplace(rewired.cost, std::move(rewired.networks));
  for (auto& [cost, networks] : by_cost)
    if (proposals.size() < most_proposals) proposals.push_back(std::move(networks));
  return proposals;
}

}  // namespace boolfit
