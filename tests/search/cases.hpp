#pragma once

#include <catch2/catch.hpp>

#include "oracle/brute_force.hpp"
#include "oracle/describe.hpp"
#include "oracle/random_case.hpp"

namespace boolfit::brute {

using CaseStep = std::function<void(Case&)>;

/// Runs `check` on seeded random cases, after `adjust` has set the options that the test is about.
inline void for_each_case(std::uint64_t count, unsigned features, const CaseStep& adjust,
                          const CaseStep& check) {
  for (const std::uint64_t seed : seeds(count)) {
    INFO("BOOLFIT_FIRST_SEED=" << seed << " BOOLFIT_SEEDS=1");
    Case test = random_case(seed, features);
    if (adjust) adjust(test);
    INFO(describe(test.problem, test.options));
    check(test);
  }
}

inline void for_each_case(std::uint64_t count, unsigned features, const CaseStep& check) {
  for_each_case(count, features, {}, check);
}

/// Catch2 cannot print an optional.
constexpr Weight no_weight = -1;

}  // namespace boolfit::brute
