#include "search/optimise/race.hpp"

namespace boolfit::search {

Race::Progress Race::progress_of(const Subtree& subtree) const {
  const Objective& objective = subtree.*objective_;
  return {objective.bound(), -objective.stratum()};
}

bool Race::has_room(const Subtree& subtree) const {
  constexpr std::uint64_t most_runners = 8, bytes_per_literal = 300;
  const std::uint64_t copies =
      subtree.instance().options.max_memory / (bytes_per_literal * subtree.solver().literal_count());
  return !over_ && admitted_ + 1 < std::min(most_runners, copies);
}

void Race::replace(std::unique_ptr<Subtree>& subtree, std::unique_ptr<Subtree> other) {
  if (subtree) context_.count(subtree->take_counters());
  subtree = std::move(other);
}

Status Race::meet(Runner& runner, std::unique_ptr<Subtree>& subtree) {
  const auto answers = [&] { return subtree->counters().cores + subtree->counters().models; };
  std::unique_lock lock(mutex_);
  if (winner_ && runner.number_ == 0) return replace(subtree, std::move(winner_)), result_;
  assert(subtree || front_);
  if (!subtree ||
      (front_ && runner.exchange_ != exchange_ && progress_of(*subtree) <= progress_of(*front_))) {
    const std::shared_ptr<const Subtree> front = front_;
    runner.exchange_ = exchange_;
    runner.member_ = {};
    lock.unlock();
    replace(subtree, std::make_unique<Subtree>(*front));
    subtree->take_counters();  // The original reports them.
    subtree->solver().diverge(runner.number_ + 1);
  } else if (!front_ || (progress_of(*subtree) > progress_of(*front_) && answers() == runner.answers_)) {
    subtree->solver().take_nogoods();  // The copy has them already.
    front_ = std::make_shared<Subtree>(*subtree);
    runner.exchange_ = exchange_ = std::make_shared<Exchange>(*subtree);
    runner.member_ = {};
  }
  if (lock) lock.unlock();
  runner.answers_ = answers();
  runner.exchange_->trade(*subtree, runner.member_);
  return Status::unknown;
}

void Race::finish(std::unique_ptr<Subtree> subtree, Status status) {
  context_.count(subtree->take_counters());
  const std::lock_guard lock(mutex_);
  if (status == Status::unknown || over_.exchange(true)) return;
  winner_ = std::move(subtree);
  result_ = status;
}

}  // namespace boolfit::search
