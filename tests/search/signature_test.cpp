// On one thread the search repeats exactly. A change that only moves or renames code keeps these figures, and
// a commit that changes them says why.

#include <fmt/core.h>

#include "cases.hpp"
#include "oracle/planted.hpp"

namespace boolfit::brute {
namespace {

std::string signature(const Planting& plan, Semantics semantics, FamilyKind family, Weight price) {
  IdentifyOptions options;
  options.threads = 1;
  options.limit = 200;
  options.semantics = semantics;
  options.family = family;
  options.size_price = price;
  const Identification result = boolfit::identify(plant(plan).problem, options);
  const auto& counters = result.statistics.counters;
  return fmt::format("score {}, {} networks; {} decisions, {} propagations", result.score.value_or(no_weight),
                     result.networks.size(), counters.at(0).second, counters.at(1).second);
}

}  // namespace

TEST_CASE("the work of the search is pinned", "[.][long][signature]") {
  using enum Semantics;
  using enum FamilyKind;
  CHECK(signature({16, 8, 5, 0, Rest::none, 1}, permissive, subset, 0) ==
        "score 0, 200 networks; 81 decisions, 2916 propagations");
  CHECK(signature({16, 8, 5, 0, Rest::none, 2}, general, mincard, 0) ==
        "score 0, 8 networks; 103 decisions, 1284 propagations");
  CHECK(signature({14, 6, 5, 3, Rest::none, 3}, asynchronous, subset, 0) ==
        "score 36, 200 networks; 764 decisions, 16905 propagations");
  CHECK(signature({8, 4, 4, 2, Rest::none, 4}, synchronous, mincard, 0) ==
        "score 0, 1 networks; 162 decisions, 1683 propagations");
  CHECK(signature({12, 6, 12, 1, Rest::none, 5}, general, all, 0) ==
        "score 68, 200 networks; 1214 decisions, 8215 propagations");
  CHECK(signature({200, 12, 5, 0, Rest::none, 6}, permissive, subset, 0) ==
        "score 0, 200 networks; 1335 decisions, 34902 propagations");
  CHECK(signature({20, 10, 5, 2, Rest::both, 7}, general, subset, 5) ==
        "score 468, 2 networks; 9479 decisions, 187283 propagations");
  CHECK(signature({20, 10, 5, 2, Rest::both, 8}, permissive, mincard, 0) ==
        "score 266, 4 networks; 4386 decisions, 43151 propagations");
  CHECK(signature({16, 8, 5, 2, Rest::start, 9}, asynchronous, subset, 3) ==
        "score 349, 4 networks; 1471 decisions, 36750 propagations");
  CHECK(signature({12, 6, 5, 2, Rest::end, 10}, general, all, 8) ==
        "score 90, 3 networks; 2525 decisions, 35662 propagations");
  CHECK(signature({8, 4, 4, 2, Rest::both, 11}, synchronous, subset, 2) ==
        "score 93, 3 networks; 1271 decisions, 14664 propagations");
  CHECK(signature({40, 12, 6, 1, Rest::both, 12}, general, subset, 1) ==
        "score 494, 32 networks; 56818 decisions, 1503455 propagations");
}

}  // namespace boolfit::brute
