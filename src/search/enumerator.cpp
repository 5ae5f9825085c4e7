#include "search/enumerator.hpp"

#include <algorithm>

namespace boolfit::search {
namespace {

// Small families end within so many boxes. After that each round aims at so many times the members proved.
constexpr std::size_t free_boxes = 64;
constexpr double growth = 8;
// Without a minimal network to start from, the first members cost far more.
constexpr std::uint64_t seeding_effort = 30'000'000;

}  // namespace

Enumerator::Enumerator(const Space& space, BoxKind kind, std::optional<std::size_t> most_size, Shard shard,
                       std::size_t wanted, Progress progress, Crew& crew)
    : crew_(crew),
      collection_(space, kind, most_size, crew.cancel()),
      partition_(space, shard),
      enough_(wanted ? static_cast<double>(wanted) : std::numeric_limits<double>::infinity()),
      progress_(std::move(progress)) {}

Diagram::TermSet Enumerator::in_universe(const Diagram& networks) const {
  Diagram::TermSet known;
  for (const NodeTerm term : networks.terms)
    known.push_back(std::binary_search(universe_.begin(), universe_.end(), term));
  return known;
}

// Nothing is left within the universe, so its candidates are members.
void Enumerator::close_universe() {
  const Diagram all = candidates();
  proved_ = all.restricted(in_universe(all));
  progress_.found = proved_.count();
}

// The terms of a minimal network are a universe with nothing else in it.
void Enumerator::seed(Forest& forest, const std::vector<NodeTerm>& incumbent) {
  const Space& space = forest.front()->setting().space;
  if (collection_.kind() == BoxKind::smallest) {
    universe_ = incumbent;
    collection_.add(box_of(space, incumbent));
  } else if (Subtree* const holder = least_within(forest, incumbent, seeding_effort, crew_)) {
    universe_ = holder->network();
    collection_.add(enough_ == 1 ? box_of(space, universe_) : box_around(*holder, BoxKind::minimal));
    holder->reset();
  }
  std::sort(universe_.begin(), universe_.end());
  close_universe();
}

// Widens the universe until it has all candidates, or enough members. Returns false if it is cancelled.
bool Enumerator::prove_more(Sweeper& sweeper) {
  for (bool grown = true; grown && !satisfied();) {
    const Diagram all = candidates();
    Diagram::TermSet known = in_universe(all);
    const double aim = std::min(enough_, std::max(growth * progress_.found, 16.0));
    grown = all.grow(known);
    if (!grown && all.count() < enough_) break;
    // A universe may hold far more members than its candidates, so it grows in small steps.
    const auto width = [&] { return std::count(known.begin(), known.end(), 1); };
    const auto widest = width() + width() / 10;
    while (width() < widest && all.restricted(known).count() < aim && all.grow(known)) {
    }
    for (std::size_t term = 0; term < known.size(); ++term)
      if (known[term]) universe_.push_back(all.terms[term]);
    std::sort(universe_.begin(), universe_.end());
    universe_.erase(std::unique(universe_.begin(), universe_.end()), universe_.end());
    if (!sweeper.exhaust(universe_)) return false;
    close_universe();
  }
  return true;
}

// Returns true if the family is complete.
bool Enumerator::enumerate(Forest forest, const std::vector<NodeTerm>& incumbent) {
  const bool minimal = collection_.kind() == BoxKind::minimal;
  if (collection_.kind() != BoxKind::whole) seed(forest, incumbent);
  Sweeper sweeper(std::move(forest), partition_.cubes(minimal), collection_, crew_, progress_);
  while (!satisfied()) {
    const bool due = minimal && (box_count() >= free_boxes || candidates().count() >= enough_);
    if (due && (!prove_more(sweeper) || satisfied())) break;
    // For new terms, or the end.
    const bool complete = sweeper.sweep(box_count() / 4 + 1);
    if (complete || !minimal) progress_.found = (proved_ = candidates()).count();
    if (complete || crew_.cancelled()) return complete;
    crew_.report(progress_);
  }
  return false;
}

Enumerator::Result Enumerator::run(Forest forest, const std::vector<NodeTerm>& incumbent) {
  try {
    const bool complete = enumerate(std::move(forest), incumbent);
    return {std::move(proved_), complete};
  } catch (const DiagramBuilder::Interrupted&) {
    return {std::move(proved_), false};
  }
}

}  // namespace boolfit::search
