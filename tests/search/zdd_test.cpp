#include <catch2/catch.hpp>
#include <set>

#include "oracle/random_case.hpp"
#include "search/enumerate/zdd/builder.hpp"

namespace boolfit::brute {
namespace {

using search::Zdd;

/// Each member is a set of the nine terms that three nodes have: a, b, and a AND b.
using Sets = std::set<unsigned>;
constexpr unsigned term_count = 9;

struct NineTerms {
  static Problem problem() {
    Problem result;
    for (const char* name : {"a", "b", "x", "y", "z"}) result.pkn.add_node(name);
    result.data.readouts = {2, 3, 4};
    for (const Node target : result.data.readouts)
      for (const Node source : {0U, 1U}) result.pkn.add_edge({source, true}, target);
    return result;
  }

  Zdd::Ref add(const Sets& sets) {
    Family family(space.size());
    for (unsigned i = 0; i < term_count; ++i) family.add_term(space.term({2 + i / 3, 1 + i % 3}));
    for (const unsigned set : sets) {
      std::vector<TermId> row;
      search::for_each_bit(set, [&](std::uint32_t i) { row.push_back(i); });
      family.add(row);
    }
    return builder.add(family);
  }

  Sets sets(const Family& family) const {
    Sets result;
    for (std::size_t index = 0; index < family.size(); ++index) {
      unsigned set = 0;
      for (const TermId id : family.row(index)) {
        const auto& [target, term] = family.terms()[id];
        set |= 1U << (3 * search::Mask{target - 2} + space.mask(target, term) - 1);
      }
      REQUIRE(result.insert(set).second);
    }
    return result;
  }
  Sets sets(Zdd::Ref root) const { return sets(builder.zdd(root).first(space, 0)); }

  search::Space space{problem(), 0, false};
  search::ZddBuilder builder{space};
};

Sets random_sets(Dice& dice) {
  Sets sets;
  for (unsigned count = dice.below(25); count--;) sets.insert(dice.below(1U << term_count));
  return sets;
}

template <class Keep>
Sets those(Sets sets, const Keep& keep) {
  std::erase_if(sets, [&](unsigned set) { return !keep(set); });
  return sets;
}

}  // namespace

TEST_CASE("decision diagrams do what plain sets do", "[zdd]") {
  for (const std::uint64_t seed : seeds(200)) {
    CAPTURE(seed);
    Dice dice(seed);
    NineTerms terms;
    const Sets a = random_sets(dice), b = random_sets(dice);
    Zdd::Ref first = terms.add(a), second = terms.add(b);
    REQUIRE(terms.sets(first) == a);

    Sets both = a;
    both.insert(b.begin(), b.end());
    REQUIRE(terms.sets(terms.builder.unite(first, second)) == both);
    const auto parts = [](unsigned set, const Sets& others) {
      return std::ranges::count_if(others, [&](unsigned other) { return search::within(other, set); });
    };
    REQUIRE(terms.sets(terms.builder.without_supersets(first, second)) ==
            those(a, [&](unsigned set) { return parts(set, b) == 0; }));
    REQUIRE(terms.sets(terms.builder.minimal(first)) ==
            those(a, [&](unsigned set) { return parts(set, a) == 1; }));
    const int size = static_cast<int>(dice.below(10));
    REQUIRE(terms.sets(terms.builder.bounded(first, size)) ==
            those(a, [&](unsigned set) { return std::popcount(set) + std::popcount(set & 0444) <= size; }));

    Zdd::Ref* const roots[] = {&second};
    terms.builder.keep_only(roots);
    const Zdd kept = terms.builder.zdd(second);
    REQUIRE(terms.builder.vertex_count() == kept.vertices.size());
    REQUIRE(terms.sets(second) == b);
    REQUIRE(terms.add(b) == second);
    REQUIRE(kept.census(terms.space).networks == b.size());

    std::mt19937_64 random(seed);
    const Sets sample = terms.sets(kept.sample(terms.space, 5, random));
    REQUIRE(sample.size() == std::min<std::size_t>(5, b.size()));
    REQUIRE(std::ranges::includes(b, sample));
  }
}

}  // namespace boolfit::brute
