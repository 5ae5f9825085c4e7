#pragma once

#include <mutex>

#include "boolfit/search/identify.hpp"
#include "parallel/task_pool.hpp"
#include "search/budget.hpp"
#include "search/counters.hpp"

namespace boolfit::search {

/// The threads of one run, and what they report.
class Context {
 public:
  explicit Context(const FitOptions& options, std::function<void(const Progress&)> progress = {})
      : pool(options.threads), cancel_(options.cancel), progress_(std::move(progress)) {
    check_ranges(options.tuning);
  }

  const std::atomic<bool>* cancel() const { return cancel_; }
  /// Whether the caller or the budget asks for a stop.
  bool cancelled() const { return (cancel_ && cancel_->load(std::memory_order_relaxed)) || budget.spent(); }

  void report(const Progress& progress) {
    if (!progress_) return;
    const std::lock_guard lock(mutex_);
    progress_(progress);
  }
  void count(const Counters& counters) {
    const std::lock_guard lock(mutex_);
    counters_ += counters;
  }
  /// Not while tasks run.
  const Counters& counters() const { return counters_; }

  parallel::TaskPool pool;
  Budget budget;

 private:
  const std::atomic<bool>* cancel_;
  std::function<void(const Progress&)> progress_;
  std::mutex mutex_;
  Counters counters_;
};

}  // namespace boolfit::search
