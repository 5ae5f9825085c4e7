#include "reconstruct/parallel.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace boolfit::reconstruct {

void JobRunner::run(std::size_t count, const std::function<void(std::size_t)>& job) {
  const auto run_one = [&](std::size_t index) {
    job(index);
    const std::lock_guard lock(mutex_);
    ++done_;
    if (progress_) progress_(static_cast<double>(done_) / static_cast<double>(total_));
  };
  const int cores = tbb::this_task_arena::max_concurrency();
  tbb::task_arena arena(threads_ ? std::min<int>(threads_, cores) : cores);
  arena.execute([&] { tbb::parallel_for(std::size_t{0}, count, run_one); });
}

std::vector<Node> targets_of(const TimeCourses& data) {
  std::vector<Node> targets;
  for (Node variable = 0; variable < data.variables.size(); ++variable)
    if (!data.variables[variable].is_input) targets.push_back(variable);
  return targets;
}

}  // namespace boolfit::reconstruct
