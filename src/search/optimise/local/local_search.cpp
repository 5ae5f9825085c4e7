#include "search/optimise/local/local_search.hpp"

#include <cmath>

#include "search/optimise/local/synchronous.hpp"

namespace boolfit::search {
namespace {

constexpr std::uint64_t rounds = 16;
// Of the factor: the temperatures at which cycles begin, the one at which they end, and what a series must
// pay to be emphasised. A large problem has too few edits a node to cool down from `hot`.
constexpr double hot = 0.5, warm = 0.2, cool = 0.05, coldest = 0.015, noteworthy = 0.2;
// The part of a cycle in which it cools. The rest only descends.
constexpr double cooling = 0.75;

// 1, 1, 2, 1, 1, 2, 4, ...: the best lengths when it is not known which length is needed (Luby et al. 1993).
std::uint64_t luby(std::uint64_t index) {
  while (!std::has_single_bit(index + 1)) index -= std::bit_floor(index) - 1;
  return (index + 1) / 2;
}

}  // namespace

bool can_simulate(const Problem& problem, const Space& space) {
  constexpr std::size_t most_words = 16'000'000;
  return problem.constraints.partial_functions.empty() && problem.constraints.fixpoints.empty() &&
         !problem.data.experiments.empty() && Schedule::words_for(problem, space) <= most_words;
}

LocalSearch::LocalSearch(const Instance& instance, const Schedule& schedule, Incumbent& incumbent,
                         std::uint64_t seed)
    : instance_(instance),
      incumbent_(incumbent),
      simulator_(instance, schedule),
      annealer_(instance, simulator_, schedule, seed) {
  for (const auto& regulators : instance.space.regulators) shortest_round_ += regulators.size();
  shortest_round_ = shortest_round_ * instance.tuning().annealing_edits / rounds + 1;
  offer();
}

void LocalSearch::suggest(Solution solution) {
  suggestion_ = std::move(solution);
  if (instance_.large() || std::exchange(cycle_progress_, 0) == 0) return;
  constructing_ = false;
  offer();
}

void LocalSearch::load(Solution solution) {
  Witness& witness = solution.witness;
  const bool traced = !witness.trace.empty();
  simulator_.load(solution.terms, traced && witness.rest.empty() ? witness.trace[0][0] : witness.rest);
  if (!traced || !instance_.has_events() || instance_.large()) return;
  settle(witness, instance_.space.network(solution.terms), instance_);
  simulator_.follow(witness);
}

void LocalSearch::begin_cycle() {
  // Most runs have time for only a cycle or two.
  const bool brief = ++cycles_ <= 2 || instance_.large();
  round_edits_ = shortest_round_ * luby(cycles_) * (brief ? 1 : 3);
  heat_ = instance_.large() ? warm : hot;
  if (suggestion_) {
    // A suggestion without a trace has its timing still to find.
    if (!suggestion_->witness.trace.empty()) heat_ = cool;
    load(std::move(*suggestion_));
    suggestion_.reset();
  } else if (cycles_ == 1 || (cycles_ % 3 == 0 && !instance_.large())) {
    simulator_.load({});
    constructing_ = true;
    constructed_ = 0;
  } else {
    if (cycles_ % 2 && !brief) heat_ = cycles_ % 4 == 1 ? cool : warm;
    // Loading a large network loses its timing, so that one a little worse is the better start.
    const Weight margin = instance_.large() ? incumbent_.cost() / 20 : 0;
    if (simulator_.score() > incumbent_.cost() + margin) load(incumbent_.copy());
  }
}

std::uint64_t LocalSearch::run(std::uint64_t ticks) {
  const auto spent = [&] { return simulator_.work() + 40 * annealer_.edits(); };
  const std::uint64_t start = spent();
  while (spent() - start < ticks && !(instance_.options.cancel && *instance_.options.cancel)) {
    constexpr std::uint64_t batch = 256;
    if (cycle_progress_ == 0) begin_cycle();
    const std::uint64_t cycle_edits = rounds * round_edits_;
    if (constructing_) {
      cycle_progress_ = 1;
      constructing_ = annealer_.construct(constructed_++);
      if (!constructing_) offer();
      continue;
    }
    const double progress =
        static_cast<double>(cycle_progress_) / (cooling * static_cast<double>(cycle_edits));
    const double temperature = progress < 1 ? heat_ * std::pow(coldest / heat_, progress) : 0;
    annealer_.run(batch, temperature * instance_.options.factor);
    if ((cycle_progress_ + batch) / round_edits_ != cycle_progress_ / round_edits_) {
      // Every fourth cycle sees the true score only, in case emphasis is what misleads.
      if (progress < 0.9 && heat_ > cool && cycles_ > 1 && cycles_ % 4 != 0)
        simulator_.emphasise(static_cast<Weight>(noteworthy * instance_.options.factor));
      else
        simulator_.drop_emphasis();
      simulator_.reorder();
    }
    cycle_progress_ += batch;
    if (cycle_progress_ < cycle_edits) continue;
    offer();
    cycle_progress_ = 0;
  }
  return spent() - start;
}

void LocalSearch::offer() {
  simulator_.drop_emphasis();
  simulator_.reorder();
  if (simulator_.score() >= incumbent_.cost() || !simulator_.rests() || !annealer_.admissible()) return;
  Solution solution{simulator_.network(), simulator_.witness(), Incumbent::none};
  if (instance_.semantics == Semantics::synchronous && !solution.terms.empty() &&
      !make_synchronous(solution.witness, instance_.space.network(solution.terms), instance_))
    return;
  solution.score = replayed_score(solution, instance_);
  incumbent_.offer(std::move(solution));
}

}  // namespace boolfit::search
