#pragma once

#include <mutex>

#include "boolfit/reconstruct/ranking.hpp"
#include "parallel/task_pool.hpp"

namespace boolfit::reconstruct {

/// Spreads jobs over the threads, and reports how many of a known total are done.
class JobRunner {
 public:
  JobRunner(std::size_t total, unsigned threads, ShareDone progress)
      : total_(total), pool_(threads), progress_(std::move(progress)) {}

  /// Calls `job` with each number below `count`, and waits.
  void run(std::size_t count, const std::function<void(std::size_t)>& job);

 private:
  std::size_t total_, done_ = 0;
  parallel::TaskPool pool_;
  ShareDone progress_;
  std::mutex mutex_;
};

/// The variables that are no inputs.
std::vector<Node> targets_of(const TimeCourses& data);

}  // namespace boolfit::reconstruct
