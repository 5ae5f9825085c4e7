#include "reconstruct/parallel.hpp"

namespace boolfit::reconstruct {

void JobRunner::run(std::size_t count, const std::function<void(std::size_t)>& job) {
  pool_.for_each(count, [&](std::size_t index) {
    job(index);
    const std::lock_guard lock(mutex_);
    ++done_;
    if (progress_) progress_(static_cast<double>(done_) / static_cast<double>(total_));
  });
}

std::vector<Node> targets_of(const TimeCourses& data) {
  std::vector<Node> targets;
  for (Node variable = 0; variable < data.variables.size(); ++variable)
    if (!data.variables[variable].is_input) targets.push_back(variable);
  return targets;
}

}  // namespace boolfit::reconstruct
