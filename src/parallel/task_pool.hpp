#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace boolfit::parallel {

class Scheduler;

/// The cores that this process may run on, which a scheduler such as Slurm limits.
unsigned available_cores();

/// Shares tasks among threads. Most problems are over before a thread could start, so none starts, and TBB is
/// not loaded, until there is work to share. If the system refuses a thread, the others do its work.
class TaskPool {
 public:
  /// `threads` includes the caller's; 0 means one for each available core.
  explicit TaskPool(unsigned threads);
  ~TaskPool();

  /// The most threads that work at once.
  unsigned size() const { return size_; }
  /// Whether a thread has nothing to do while the caller works.
  bool idle() const { return busy_ < usable_; }

  /// Runs `work` and all that it spawns. If any of them throws, the tasks that have not begun are dropped,
  /// and the exception is thrown here once the others have ended. Calls do not nest.
  void run(const std::function<void()>& work);
  /// From within run(): has another thread do `work`, or this one later. The newest task begins first.
  void spawn(std::function<void()> work);
  /// Calls `job` with each number below `count`, and waits. Takes the place of run().
  void for_each(std::size_t count, const std::function<void(std::size_t)>& job);

 private:
  void attempt(const std::function<void()>& work) noexcept;
  /// False if no task waits.
  bool run_next() noexcept;

  unsigned size_, started_ = 1;
  std::atomic<unsigned> usable_;    // Less than size_ once a thread has failed to start.
  std::atomic<unsigned> busy_ = 0;  // Tasks that wait or run, the caller's own work included.
  std::mutex mutex_;
  std::vector<std::function<void()>> waiting_;
  std::exception_ptr failure_;  // The first.
  std::unique_ptr<Scheduler> scheduler_;
};

}  // namespace boolfit::parallel
