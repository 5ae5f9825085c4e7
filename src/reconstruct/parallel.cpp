#include "reconstruct/parallel.hpp"

#include <fmt/core.h>

#include "boolfit/model/error.hpp"

namespace boolfit::reconstruct {

void JobRunner::run(std::size_t count, const std::function<void(std::size_t)>& job) {
  pool_.for_each(count, [&](std::size_t index) {
    throw_if_cancelled(control_.cancel);
    job(index);
    const std::lock_guard lock(mutex_);
    ++done_;
    if (control_.progress) control_.progress(static_cast<double>(done_) / static_cast<double>(total_));
  });
}

void check_memory(double bytes, const RankingControl& control, std::string_view remedy) {
  if (control.max_memory && bytes > static_cast<double>(control.max_memory))
    throw InputError(fmt::format("this needs about {:.0f} MB, more than --max-memory {}; raise that, or {}",
                                 std::ceil(bytes / (1 << 20)), control.max_memory >> 20, remedy));
}

std::vector<Node> targets_of(const TimeCourses& data) {
  std::vector<Node> targets;
  for (Node variable = 0; variable < data.variables.size(); ++variable)
    if (!data.variables[variable].is_input) targets.push_back(variable);
  return targets;
}

}  // namespace boolfit::reconstruct
