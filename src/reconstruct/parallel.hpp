#pragma once

#include <mutex>

#include "boolfit/reconstruct/ranking.hpp"
#include "parallel/task_pool.hpp"

namespace boolfit::reconstruct {

/// Spreads jobs over the threads, and reports how many of a known total are done.
class JobRunner {
 public:
  JobRunner(std::size_t total, const RankingControl& control)
      : total_(total), pool_(control.threads), control_(control) {}

  unsigned threads() const { return pool_.size(); }
  /// Calls `job` with each number below `count`, and waits. Throws Cancelled.
  void run(std::size_t count, const std::function<void(std::size_t)>& job);

 private:
  std::size_t total_, done_ = 0;
  parallel::TaskPool pool_;
  const RankingControl& control_;
  std::mutex mutex_;
};

/// Throws InputError if `bytes` are more than the limit. `remedy` says what else would need less.
void check_memory(double bytes, const RankingControl& control, std::string_view remedy);

/// The variables that are no inputs.
std::vector<Node> targets_of(const TimeCourses& data);

}  // namespace boolfit::reconstruct
