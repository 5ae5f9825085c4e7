#include "parallel/task_pool.hpp"

#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <cassert>
#include <list>
#include <thread>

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

// TBB schedules the tasks, but on threads of ours: it aborts when it cannot start one of its own, and their
// number and stack size can be set only for the whole process.
class TaskPool::Helpers {
 public:
  explicit Helpers(unsigned threads) : arena(static_cast<int>(threads), /*reserved_for_masters=*/threads) {
    arena.initialize();
  }

  ~Helpers() {
    for (Thread& thread : threads_) thread.dismissal = {};
    for (const Thread& thread : threads_) pthread_join(thread.id, nullptr);
  }

  std::size_t count() const { return threads_.size(); }

  bool start_another() {
    Thread& thread = threads_.emplace_back(arena);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    const bool started = pthread_create(&thread.id, &attributes, serve, &thread) == 0;
    pthread_attr_destroy(&attributes);
    if (!started) threads_.pop_back();
    return started;
  }

  tbb::task_arena arena;
  tbb::task_group tasks;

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
    try {
      thread.arena.execute([&] { thread.service.wait(); });
    } catch (const std::bad_alloc&) {
      // No memory to join the arena: the other threads do the work.
    }
    return nullptr;
  }

  std::list<Thread> threads_;
};

struct TaskPool::Task {
  TaskPool* pool;

  // The thread sanitizer cannot see into TBB, and learns from this that a task follows its spawning.
  static inline std::atomic<unsigned> handovers;

  void operator()() const {
    ++handovers;
    pool->run_next();
  }
};

TaskPool::TaskPool(unsigned threads)
    : size_(threads == 1 ? 1 : threads_that_fit(threads ? threads : available_cores())), usable_(size_) {}

TaskPool::~TaskPool() = default;

void TaskPool::run(const std::function<void()>& work) {
  assert(busy_ == 0 && "calls of run() do not nest");
  std::exception_ptr failure;
  busy_ = 1;
  try {
    work();
    while (size_ == 1 && !waiting_.empty()) run_next();
  } catch (...) {
    failure = std::current_exception();
    if (helpers_) helpers_->tasks.cancel();
  }
  // From here on this thread counts only while it runs a task.
  --busy_;
  try {
    if (helpers_) helpers_->arena.execute([&] { helpers_->tasks.wait(); });
  } catch (...) {
    if (!failure) failure = std::current_exception();
  }
  [[maybe_unused]] const unsigned unfinished = busy_.exchange(0);
  assert(failure || unfinished == 0);
  if (!failure) return;
  const std::lock_guard lock(mutex_);
  waiting_.clear();
  std::rethrow_exception(failure);
}

void TaskPool::spawn(std::function<void()> work) {
  assert(busy_ > 0 && "spawn() is called from within run()");
  {
    const std::lock_guard lock(mutex_);
    waiting_.push_back(std::move(work));
    const unsigned tasks = ++busy_;
    if (size_ == 1) return;
    if (!helpers_) helpers_ = std::make_unique<Helpers>(size_);
    const auto threads = static_cast<unsigned>(helpers_->count()) + 1;
    if (threads < std::min<unsigned>(tasks, usable_) && !helpers_->start_another()) usable_ = threads;
  }
  ++Task::handovers;
  helpers_->arena.execute([this] { helpers_->tasks.run(Task{this}); });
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

void TaskPool::run_next() {
  {
    std::unique_lock lock(mutex_);
    assert(!waiting_.empty());
    const std::function<void()> next = std::move(waiting_.back());
    waiting_.pop_back();
    lock.unlock();
    next();
  }
  --busy_;
}

}  // namespace boolfit::parallel
