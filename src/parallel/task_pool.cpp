#include "parallel/task_pool.hpp"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <cassert>
#include <thread>
#include <utility>

#include "parallel/modules/tbb.hpp"
#include "runtime/module.hpp"

namespace boolfit::parallel {
namespace {

// Decision diagrams recurse once for each term.
constexpr std::size_t stack_bytes = std::size_t{64} << 20;

// A thread reserves its stack, and as much again for malloc. Under `ulimit -v`, three quarters of the address
// space are left to the data.
unsigned threads_that_fit(unsigned wanted) {
  rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &address_space);
  return static_cast<unsigned>(std::min<rlim_t>(wanted, 1 + address_space.rlim_cur / (8 * stack_bytes)));
}

}  // namespace

unsigned available_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return static_cast<unsigned>(CPU_COUNT(&cores));
  return std::max(1U, std::thread::hardware_concurrency());  // More cores than a cpu_set_t holds.
}

TaskPool::TaskPool(unsigned threads)
    : size_(threads == 1 ? 1 : threads_that_fit(threads ? threads : available_cores())), usable_(size_) {}

TaskPool::~TaskPool() = default;

void TaskPool::run(const std::function<void()>& work) {
  assert(busy_ == 0 && "calls of run() do not nest");
  busy_ = 1;
  attempt(work);
  // From here on this thread counts only while it runs a task.
  --busy_;
  if (scheduler_) scheduler_->wait();
  // All of them with one thread, and otherwise those that the scheduler had no memory for.
  while (run_next()) {
    if (scheduler_) scheduler_->wait();
  }
  [[maybe_unused]] const unsigned unfinished = busy_;
  assert(unfinished == 0);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void TaskPool::spawn(std::function<void()> work) {
  assert(busy_ > 0 && "spawn() is called from within run()");
  {
    const std::lock_guard lock(mutex_);
    if (size_ > 1 && !scheduler_) {
      scheduler_.reset(module_function<decltype(boolfit_new_scheduler)>("tbb", "boolfit_new_scheduler")(
          size_, stack_bytes, [](void* pool) { static_cast<TaskPool*>(pool)->run_next(); }, this));
      if (!scheduler_) throw std::bad_alloc();
    }
    waiting_.push_back(std::move(work));
    const unsigned tasks = ++busy_;
    if (size_ == 1) return;
    if (started_ < std::min<unsigned>(tasks, usable_)) {
      if (scheduler_->start_thread())
        ++started_;
      else
        usable_ = started_;
    }
  }
  scheduler_->schedule();
}

void TaskPool::for_each(std::size_t count, const std::function<void(std::size_t)>& job) {
  std::atomic<std::size_t> next = 0;
  const auto take_jobs = [&] {
    try {
      for (std::size_t index = next++; index < count; index = next++) job(index);
    } catch (...) {
      next = count;
      throw;
    }
  };
  run([&] {
    for (std::size_t helper = 1; helper < std::min<std::size_t>(size_, count); ++helper) spawn(take_jobs);
    take_jobs();
  });
}

void TaskPool::attempt(const std::function<void()>& work) noexcept {
  try {
    work();
  } catch (...) {
    const std::lock_guard lock(mutex_);
    if (!failure_) failure_ = std::current_exception();
  }
}

bool TaskPool::run_next() noexcept {
  {
    std::unique_lock lock(mutex_);
    if (waiting_.empty()) return false;
    const std::function<void()> next = std::move(waiting_.back());
    waiting_.pop_back();
    const bool dropped = failure_ != nullptr;
    lock.unlock();
    if (!dropped) attempt(next);
  }
  --busy_;
  return true;
}

}  // namespace boolfit::parallel
