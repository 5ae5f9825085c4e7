#include <catch2/catch.hpp>

#include "boolfit/dynamics/closure.hpp"
#include "boolfit/dynamics/reachability.hpp"

using namespace boolfit;
using Verdict = Reachability::Verdict;

namespace {

Journey from_to(std::vector<Journey::Member> members, std::vector<Literal> start,
                std::vector<Literal> target) {
  return {std::move(members), std::move(start), {{std::move(target), {}}}};
}

// Each switches the other off.
std::vector<Journey::Member> toggle() { return {{0, {{{1, false}}}}, {1, {{{0, false}}}}}; }

}  // namespace

TEST_CASE("only a simultaneous update turns both sides of a toggle on") {
  const Journey journey = from_to(toggle(), {{0, false}, {1, false}}, {{0, true}, {1, true}});
  CHECK(reach(journey, Semantics::asynchronous, {}).verdict == Verdict::unreachable);
  for (const Semantics semantics : {Semantics::general, Semantics::synchronous}) {
    const Reachability found = reach(journey, semantics, {});
    REQUIRE(found.verdict == Verdict::reachable);
    CHECK(found.updates == std::vector<std::vector<std::vector<Node>>>{{{0, 1}}});
  }
}

TEST_CASE("a regulator outside the journey may have any value") {
  Journey journey = from_to(toggle(), {{0, false}, {1, true}}, {{0, true}});
  CHECK(reach(journey, Semantics::general, {}).verdict == Verdict::unreachable);
  journey.members.pop_back();
  CHECK(reach(journey, Semantics::general, {}).verdict == Verdict::reachable);
}

TEST_CASE("states of several words, and the limit on their number") {
  constexpr Node length = 150;
  Journey chain = from_to({{0, {}}}, {{0, true}}, {{length - 1, true}});
  for (Node node = 1; node < length; ++node) {
    chain.members.push_back({node, {{{node - 1, true}}}});
    chain.start.push_back({node, false});
  }
  CHECK(reach(chain, Semantics::asynchronous, {}).updates.at(0).size() == length - 1);
  CHECK(reach(chain, Semantics::asynchronous, {100}).verdict == Verdict::undecided);
  CHECK(reach(chain, Semantics::asynchronous, {1000, 2000}).verdict == Verdict::undecided);
}

TEST_CASE("narrowing keeps only what the refutation needs") {
  Journey journey = from_to(toggle(), {{0, false}, {1, true}, {2, false}}, {{0, true}, {2, true}});
  journey.members.push_back({2, {{{1, true}}}});
  const Journey core = narrow(journey, Semantics::general, {});
  CHECK(core.members.size() == 2);
  CHECK(core.start == std::vector<Literal>{{0, false}, {1, true}});
  CHECK(core.legs[0].target == std::vector<Literal>{{0, true}});
}

TEST_CASE("the closure freezes a node that could not return") {
  // 0 -> 1 -> 2, with 0 held at 1. Node 1 ends at 1 in the first step, and at 0 in the second.
  const Steps none(2), both(2, 3), first(2, 1), second(2, 2);
  const MetaStates starts{{none, both}, {both, none}, {both, none}},
      ends{{none, both}, {second, first}, {both, both}};
  const MetaStates moves = possible_moves({{}, {{0, true}}, {{1, true}}}, starts, ends, {both, none, none});
  CHECK(moves[1][true] == first);
  CHECK(moves[2][true] == first);
  CHECK(moves[1][false] == none);
}
