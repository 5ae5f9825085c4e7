#include "search/crew.hpp"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <thread>

namespace boolfit::search {

struct Crew::Pool {
  // Decision diagrams recurse once for each term.
  static constexpr std::size_t stack_bytes = std::size_t{64} << 20;

  explicit Pool(unsigned threads)
      : parallelism(tbb::global_control::max_allowed_parallelism, threads),
        arena(static_cast<int>(threads)) {}

  tbb::global_control parallelism, stack{tbb::global_control::thread_stack_size, stack_bytes};
  tbb::task_arena arena;
  tbb::task_group group;
};

struct Crew::Task {
  Crew* crew;

  // The thread sanitizer cannot see into TBB, and learns from this that a task follows its spawning.
  static inline std::atomic<unsigned> handovers;

  void operator()() const {
    ++handovers;
    crew->run_next();
  }
};

Crew::Crew(const FitOptions& options, std::function<void(const Progress&)> progress)
    : size_(options.threads ? options.threads : std::max(1U, std::thread::hardware_concurrency())),
      cancel_(options.cancel),
      progress_(std::move(progress)) {}

void Crew::run(const std::function<void()>& work) {
  const auto wait = [&] {
    if (pool_) pool_->arena.execute([&] { pool_->group.wait(); });
  };
  try {
    work();
    while (size_ == 1 && !later_.empty()) run_next();
  } catch (...) {
    if (pool_) pool_->group.cancel();
    wait();
    throw;
  }
  // From here on this thread counts only while it runs a task.
  --busy_;
  wait();
  ++busy_;
}

void Crew::spawn(std::function<void()> work) {
  {
    const std::lock_guard lock(mutex_);
    later_.push_back(std::move(work));
    ++busy_;
  }
  if (size_ == 1) return;
  if (!pool_) pool_ = std::make_shared<Pool>(size_);
  ++Task::handovers;
  pool_->arena.execute([this] { pool_->group.run(Task{this}); });
}

void Crew::run_next() {
  {
    std::unique_lock lock(mutex_);
    const std::function<void()> next = std::move(later_.back());
    later_.pop_back();
    lock.unlock();
    next();
  }
  --busy_;
}

void Crew::report(const Progress& progress) {
  if (!progress_) return;
  const std::lock_guard lock(mutex_);
  progress_(progress);
}

void Crew::count(const Counters& counters) {
  const std::lock_guard lock(mutex_);
  counters_ += counters;
}

}  // namespace boolfit::search
