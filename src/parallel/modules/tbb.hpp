#pragma once

#include <cstddef>

namespace boolfit::parallel {

/// Has one callback called on several threads, once for each call of schedule().
class Scheduler {
 public:
  using Callback = void (*)(void* context);

  virtual ~Scheduler() = default;
  /// False if the system refuses. Not to be called from two threads at once.
  virtual bool start_thread() noexcept = 0;
  /// Does nothing if memory has run out.
  virtual void schedule() noexcept = 0;
  /// Takes part in the calls until all have ended.
  virtual void wait() noexcept = 0;
};

}  // namespace boolfit::parallel

/// `threads` is the most that take part, the caller's included. Null if memory has run out.
extern "C" boolfit::parallel::Scheduler* boolfit_new_scheduler(
    unsigned threads, std::size_t stack_bytes, boolfit::parallel::Scheduler::Callback callback,
    void* context);
