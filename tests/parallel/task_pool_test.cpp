#include "parallel/task_pool.hpp"

#include <pthread.h>
#include <sched.h>

#include <catch2/catch.hpp>
#include <latch>

using boolfit::parallel::TaskPool;

TEST_CASE("run waits for tasks that tasks spawn, time after time") {
  TaskPool pool(GENERATE(1U, 2U, 7U));
  std::atomic<int> leaves = 0;
  const std::function<void(int)> split = [&](int depth) {
    if (depth == 0) ++leaves;
    for (int half = 0; depth > 0 && half < 2; ++half) pool.spawn([&, depth] { split(depth - 1); });
  };
  for (int round = 1; round <= 50; ++round) {
    pool.run([&] { split(6); });
    REQUIRE(leaves == 64 * round);
  }
}

TEST_CASE("all threads work at once, also more than there are cores, and helpers have deep stacks") {
  TaskPool pool(5);
  for (int round = 0; round < 3; ++round) {
    std::latch meeting(pool.size());
    std::atomic<unsigned> deep = 0;
    pool.run([&] {
      for (unsigned helper = 1; helper < pool.size(); ++helper) {
        CHECK(pool.idle());
        pool.spawn([&] {
          pthread_attr_t attributes;
          std::size_t bytes = 0;
          pthread_getattr_np(pthread_self(), &attributes);
          pthread_attr_getstacksize(&attributes, &bytes);
          pthread_attr_destroy(&attributes);
          deep += bytes >= std::size_t{60} << 20;
          meeting.arrive_and_wait();
        });
      }
      CHECK_FALSE(pool.idle());
      meeting.arrive_and_wait();
    });
    CHECK(deep == pool.size() - 1);
  }
}

TEST_CASE("an exception reaches the caller, and the pool still works") {
  TaskPool pool(GENERATE(1U, 3U));
  CHECK_THROWS_AS(pool.run([&] { pool.spawn([] { throw std::range_error("task"); }); }), std::range_error);
  CHECK_THROWS_AS(pool.for_each(100, [](std::size_t index) { std::vector<int>(50).at(index) = 1; }),
                  std::out_of_range);
  std::vector<int> calls(1000);
  pool.for_each(calls.size(), [&](std::size_t index) { ++calls[index]; });
  CHECK(calls == std::vector<int>(1000, 1));
}

TEST_CASE("the default size follows the CPU affinity") {
  cpu_set_t all, one;
  REQUIRE(sched_getaffinity(0, sizeof all, &all) == 0);
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  REQUIRE(sched_setaffinity(0, sizeof one, &one) == 0);
  const unsigned confined = TaskPool(0).size();
  REQUIRE(sched_setaffinity(0, sizeof all, &all) == 0);
  CHECK(confined == 1);
}
