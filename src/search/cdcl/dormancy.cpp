// Most goals were unfolded for some network that the search has long left. Setting them all false, again and
// again, would be nearly all of its work. So their clauses are put away until they are wanted.

#include <algorithm>

#include "search/cdcl/solver.hpp"

namespace boolfit::cdcl {

bool Solver::time_to_sleep() const {
  // It starts the search afresh, which a large problem cannot afford. The gaps grow, so that the search ends.
  return !options_.retracts && options_.dormancy_work &&
         work() > last_sleep_ + options_.dormancy_work * variables_.size() + last_sleep_ / 256;
}

void Solver::sleep_unwanted_goals() {
  last_sleep_ = work();
  for (Slot& slot : slots_) {
    const auto begin = watches_.begin() + slot.watches;
    const auto is_requirement = [](Watch watch) { return watch.clause == (binary | of_goal); };
    slot.watch_count =
        static_cast<std::uint32_t>(std::remove_if(begin, begin + slot.watch_count, is_requirement) - begin);
  }
  filter_clauses([](std::uint32_t& glue) { return glue != of_goal; });
  for (std::uint32_t at = 0; at < slots_.size(); ++at) {
    const Lit goal{at};
    const bool awake = (slots_[at].flags & wanted) || is_true(goal);
    slots_[at].flags &= ~wanted;
    if (!slots_[at].last_requirement || is_false(goal)) continue;
    slots_[at].flags |= dormant;
    if (awake) wake(goal);
    counters_.dormant_goals += !awake;
  }
}

void Solver::wake(Lit goal) {
  slots_[code(goal)].flags &= ~dormant;
  const std::uint32_t last = slots_[code(goal)].last_requirement;
  for (std::uint32_t at = next_requirement(last);; at = next_requirement(at)) {
    // The goal takes the place of the size for a moment, to make a clause with the options.
    const std::size_t size = options(at).size();
    const Lit stored = std::exchange(requirements_[at + 1], ~goal);
    add_nogood(Lits(&requirements_[at + 1], size + 1), of_goal);
    requirements_[at + 1] = stored;
    ticks_ += 10;
    if (at == last) break;
  }
}

}  // namespace boolfit::cdcl
