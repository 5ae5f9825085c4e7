#include "search/enumerate/selection.hpp"

#include <algorithm>
#include <deque>

#include "search/enumerate/box.hpp"

namespace boolfit::search {
namespace {

// Takes again and again the network that is farthest from the nearest one taken.
Family farthest_first(const Family& pool, std::size_t size) {
  std::vector<boost::dynamic_bitset<>> rows(pool.size(), boost::dynamic_bitset<>(pool.terms().size()));
  for (std::size_t index = 0; index < pool.size(); ++index)
    for (const TermId term : pool.row(index)) rows[index].set(term);
  std::vector<std::size_t> taken, nearest(pool.size(), pool.terms().size() + 1);
  boost::dynamic_bitset<> difference;
  while (taken.size() < size &&
         std::any_of(nearest.begin(), nearest.end(), [](std::size_t gap) { return gap > 0; })) {
    taken.push_back(std::max_element(nearest.begin(), nearest.end()) - nearest.begin());
    for (std::size_t index = 0; index < pool.size(); ++index) {
      difference = rows[index];
      nearest[index] = std::min(nearest[index], (difference ^= rows[taken.back()]).count());
    }
  }
  return pool.select(taken);
}

Forest copy_of(const Forest& forest) {
  Forest copy;
  for (const auto& subtree : forest) copy.push_back(std::make_unique<Subtree>(*subtree));
  return copy;
}

}  // namespace

Family select_members(const Zdd& networks, const Family& unlike, const Space& space,
                      const IdentifyOptions& options) {
  std::mt19937_64 random(options.seed);
  if (options.selection == Selection::first || options.limit == 0)
    return networks.first(space, options.limit);
  if (options.selection == Selection::sample) return networks.sample(space, options.limit, random);
  constexpr std::size_t most_comparisons = 20'000'000, largest_pool = 20'000;
  const Family drawn = networks.sample(
      space, std::max(options.limit, std::min(largest_pool, most_comparisons / options.limit)), random);
  Family pool = unlike;
  for (std::size_t index = 0; index < drawn.size(); ++index) pool.add(drawn.network(index));
  return farthest_first(pool, options.limit);
}

Family find_unlike(const Forest& whole, const IdentifyOptions& options, Context& context, Progress progress) {
  Forest forest = copy_of(whole);
  const Space& space = forest.front()->instance().space;
  const BoxKind kind = options.family == FamilyKind::all ? BoxKind::whole : BoxKind::minimal;
  Family found(space.size());
  std::map<NodeTerm, std::uint64_t> uses;
  std::mt19937_64 random(options.seed);

  constexpr std::uint64_t effort = 500'000;
  std::size_t most_avoided = std::numeric_limits<std::size_t>::max() / 2;
  std::deque<Side> sides;
  std::vector<BoxBlocker> blockers(forest.size());
  std::size_t exhausted = 0;
  // Where most turns fail, choosing among enumerated networks is quicker.
  for (std::size_t turn = 0; turn < 3 * found.size() + 3 && found.size() < options.limit &&
                             exhausted < forest.size() && !context.cancelled();
       ++turn) {
    std::vector<NodeTerm> worn;
    worn.reserve(uses.size());
    for (const auto& [term, count] : uses) worn.push_back(term);
    std::shuffle(worn.begin(), worn.end(), random);
    std::stable_sort(worn.begin(), worn.end(), [&](NodeTerm a, NodeTerm b) {
      return 2 * uses[a] / (found.size() + 1) > 2 * uses[b] / (found.size() + 1);
    });
    // Avoiding every term that was ever used would leave only long ones.
    std::erase_if(worn, [&](NodeTerm term) { return 4 * uses[term] <= found.size(); });
    worn.resize(std::min(worn.size(), most_avoided));
    // Each search has a copy, since the events that one network needs would slow down those for unlike ones.
    Subtree subtree = *forest[turn % forest.size()];
    const Status status = find_avoiding(subtree, worn);
    context.count(subtree.take_counters());
    exhausted = status == Status::unsatisfiable ? exhausted + 1 : 0;
    if (status != Status::satisfiable) continue;
    Forest scratch = copy_of(forest);
    const Subtree* const holder = least_within(scratch, subtree.functions().network(), effort, context);
    // A network that is hard to prove minimal gives way to a less unusual one.
    most_avoided = holder ? most_avoided + 4 : std::max<std::size_t>(worn.size() * 3 / 4, 3);
    if (!holder) continue;

    std::vector<const Side*> kept;
    std::vector<TermId> row;
    for (const Side& side : box_of(space, holder->functions().network())) {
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
    context.report(progress);
  }
  return found;
}

}  // namespace boolfit::search
