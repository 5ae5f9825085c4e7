#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "boolfit/search/identify.hpp"
#include "search/solver.hpp"

namespace boolfit::search {

/// The threads of one run, and what they report. Most problems are over before a thread could start, so TBB
/// is not touched until there is work to share.
class Crew {
 public:
  explicit Crew(const FitOptions& options, std::function<void(const Progress&)> progress = {});

  unsigned size() const { return size_; }
  const std::atomic<bool>* cancel() const { return cancel_; }
  bool cancelled() const { return cancel_ && cancel_->load(std::memory_order_relaxed); }
  /// Whether a thread has nothing to do while the caller works.
  bool idle() const { return busy_ < size_; }
  /// Runs `work` and all that it spawns.
  void run(const std::function<void()>& work);
  /// From within run(): has another thread do `work`, or this one later.
  void spawn(std::function<void()> work);

  void report(const Progress& progress);
  void count(const Counters& counters);
  Counters counters() const { return counters_; }

 private:
  struct Task;

  void run_next();

  unsigned size_;
  const std::atomic<bool>* cancel_;
  std::function<void(const Progress&)> progress_;
  std::vector<std::function<void()>> later_;
  struct Pool;
  std::shared_ptr<Pool> pool_;
  std::atomic<unsigned> busy_ = 1;
  std::mutex mutex_;
  Counters counters_;
};

}  // namespace boolfit::search
