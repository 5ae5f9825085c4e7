#include "search/selection.hpp"

#include <algorithm>
#include <deque>

#include "search/box.hpp"

namespace boolfit::search {
namespace {

// Takes again and again the network that is farthest from the nearest one taken.
Family farthest_first(const Family& pool, std::size_t size) {
  std::vector<boost::dynamic_bitset<>> rows(pool.size(), boost::dynamic_bitset<>(pool.terms().size()));
  for (std::size_t index = 0; index < pool.size(); ++index)
    for (const TermId term : pool.row(index)) rows[index].set(term);
  std::vector<std::size_t> taken, nearest(pool.size(), pool.terms().size() + 1);
  boost::dynamic_bitset<> difference;
  while (taken.size() < size) {
    taken.push_back(std::max_element(nearest.begin(), nearest.end()) - nearest.begin());
    for (std::size_t index = 0; index < pool.size(); ++index) {
      difference = rows[index];
      nearest[index] = std::min(nearest[index], (difference ^= rows[taken.back()]).count());
    }
  }
  return pool.select(taken);
}

// The subtrees are disjoint, so the smallest part of a network may lie in any of them.
Box least_within(Forest& forest, std::vector<NodeTerm> terms) {
  Box box;
  for (const auto& subtree : forest) {
    if (subtree->find_minimal(terms) != Outcome::found) continue;
    terms = subtree->network();
    box = box_of(*subtree);
  }
  return box;
}

}  // namespace

Family select_members(const Diagram& networks, const Space& space, const IdentifyOptions& options) {
  std::mt19937_64 random(options.seed);
  if (options.selection == Selection::first || options.limit == 0)
    return networks.first(space, options.limit);
  if (options.selection == Selection::sample) return networks.sample(space, options.limit, random);
  constexpr std::size_t most_comparisons = 20'000'000, largest_pool = 20'000;
  const Family pool = networks.sample(
      space, std::max(options.limit, std::min(largest_pool, most_comparisons / options.limit)), random);
  return pool.size() > options.limit ? farthest_first(pool, options.limit) : pool;
}

bool find_diverse(Forest& forest, const IdentifyOptions& options, Crew& crew, Progress progress,
                  Family& found) {
  const Space& space = forest.front()->setting().space;
  const BoxKind kind = options.family == FamilyKind::all ? BoxKind::whole : BoxKind::minimal;
  std::map<NodeTerm, std::uint64_t> uses;
  std::mt19937_64 random(options.seed);
  std::deque<Side> sides;
  std::vector<BoxBlocker> blockers(forest.size());
  std::size_t exhausted = 0;
  for (std::size_t turn = 0; found.size() < options.limit && exhausted < forest.size() && !crew.cancelled();
       ++turn) {
    std::vector<NodeTerm> worn;
    for (const auto& [term, count] : uses) worn.push_back(term);
    std::shuffle(worn.begin(), worn.end(), random);
    std::stable_sort(worn.begin(), worn.end(), [&](NodeTerm a, NodeTerm b) { return uses[a] > uses[b]; });
    // Avoiding every term that was ever used would leave only long ones.
    std::erase_if(worn, [&](NodeTerm term) { return 4 * uses[term] <= found.size(); });
    Subtree& subtree = *forest[turn % forest.size()];
    const Outcome outcome = subtree.find_avoiding(worn);
    exhausted = outcome == Outcome::refuted ? exhausted + 1 : 0;
    if (outcome != Outcome::found) continue;
    const Box box = least_within(forest, subtree.network());
    if (crew.cancelled()) break;

    std::vector<const Side*> kept;
    std::vector<TermId> row;
    for (const Side& side : box) {
      kept.push_back(&sides.emplace_back(side));
      for (const Mask term : side.fixed) {
        ++uses[{side.node, term}];
        row.push_back(found.add_term(space.term({side.node, term})));
      }
    }
    std::sort(row.begin(), row.end());
    found.add(row);
    for (std::size_t tree = 0; tree < forest.size(); ++tree) blockers[tree].block(*forest[tree], kept, kind);
    progress.found = static_cast<double>(found.size());
    crew.report(progress);
  }
  for (const auto& subtree : forest) crew.count(std::exchange(subtree->counters, {}));
  return exhausted == forest.size();
}

}  // namespace boolfit::search
