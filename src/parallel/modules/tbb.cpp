#include "parallel/modules/tbb.hpp"

#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#include <pthread.h>

#include <atomic>
#include <list>

namespace boolfit::parallel {
namespace {

/// False if memory ran out.
bool within_memory(const auto& step) {
  try {
    step();
    return true;
  } catch (const std::bad_alloc&) {
    return false;
  }
}

// TBB schedules the tasks, but on threads of ours: it aborts when it cannot start one of its own, and their
// number and stack size can be set only for the whole process.
class TbbScheduler final : public Scheduler {
 public:
  TbbScheduler(unsigned threads, std::size_t stack_bytes, Callback callback, void* context)
      : stack_bytes_(stack_bytes),
        callback_(callback),
        context_(context),
        arena_(static_cast<int>(threads), /*reserved_for_masters=*/threads) {
    // The caller joins once now, so that wait() needs no more memory.
    arena_.execute([] {});
  }

  ~TbbScheduler() noexcept override {
    for (Thread& thread : threads_) thread.dismissal = {};
    for (const Thread& thread : threads_) pthread_join(thread.id, nullptr);
  }

  bool start_thread() noexcept override {
    if (!within_memory([&] { threads_.emplace_back(arena_); })) return false;
    Thread& thread = threads_.back();
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes_);
    const bool started = pthread_create(&thread.id, &attributes, serve, &thread) == 0;
    pthread_attr_destroy(&attributes);
    if (!started) threads_.pop_back();
    return started;
  }

  void schedule() noexcept override {
    const auto task = [this] {
      ++handovers_;
      callback_(context_);
    };
    ++handovers_;
    within_memory([&] { arena_.execute([&] { tasks_.run(task); }); });
  }

  void wait() noexcept override {
    arena_.execute([&] { tasks_.wait(); });
  }

 private:
  // A thread that waits in an arena runs the arena's tasks meanwhile. These wait for a task that never runs.
  struct Thread {
    explicit Thread(tbb::task_arena& served) : arena(served), dismissal(service.defer([] {})) {}

    tbb::task_arena& arena;
    tbb::task_group service;
    tbb::task_handle dismissal;
    pthread_t id{};
  };

  static void* serve(void* argument) {
    Thread& thread = *static_cast<Thread*>(argument);
    // Without the memory to join the arena, the other threads do the work.
    within_memory([&] { thread.arena.execute([&] { thread.service.wait(); }); });
    return nullptr;
  }

  // The thread sanitizer cannot see into TBB, and learns from this that a task follows its scheduling.
  static inline std::atomic<unsigned> handovers_;

  std::size_t stack_bytes_;
  Callback callback_;
  void* context_;
  tbb::task_arena arena_;
  tbb::task_group tasks_;
  std::list<Thread> threads_;
};

}  // namespace
}  // namespace boolfit::parallel

boolfit::parallel::Scheduler* boolfit_new_scheduler(unsigned threads, std::size_t stack_bytes,
                                                    boolfit::parallel::Scheduler::Callback callback,
                                                    void* context) {
  using namespace boolfit::parallel;
  Scheduler* scheduler = nullptr;
  within_memory([&] { scheduler = new TbbScheduler(threads, stack_bytes, callback, context); });
  return scheduler;
}
