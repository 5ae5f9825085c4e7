#include "search/enumerator.hpp"

#include <algorithm>

namespace boolfit::search {
namespace {

// Small families end within so many boxes. After that each round aims at so many times the members proved.
constexpr std::size_t free_boxes = 64;
constexpr double growth = 8;
// Without a minimal network to start from, the first members cost far more.
constexpr std::uint64_t seeding_effort = 30'000'000;
// Slices, after which a round is given up.
constexpr std::uint64_t first_patience = 4;

Diagram::TermSet among(const std::vector<NodeTerm>& sorted, const Diagram& networks, bool inside = true) {
  Diagram::TermSet result;
  for (const NodeTerm term : networks.terms)
    result.push_back(std::binary_search(sorted.begin(), sorted.end(), term) == inside);
  return result;
}

std::vector<NodeTerm> joined(std::vector<NodeTerm> terms, const std::vector<NodeTerm>& more) {
  terms.insert(terms.end(), more.begin(), more.end());
  std::sort(terms.begin(), terms.end());
  return terms;
}

}  // namespace

Enumerator::Enumerator(const Space& space, BoxKind kind, std::optional<std::size_t> most_size, Shard shard,
                       std::size_t wanted, Progress progress, Crew& crew)
    : crew_(crew),
      collection_(space, kind, most_size, crew.cancel()),
      partition_(space, shard),
      enough_(wanted ? static_cast<double>(wanted) : std::numeric_limits<double>::infinity()),
      progress_(std::move(progress)),
      patience_(first_patience) {}

void Enumerator::update_candidates() { candidates_ = partition_.own(collection_.networks()); }

// Nothing is left within the universe, so its candidates are members.
void Enumerator::close_universe() {
  update_candidates();
  proved_ = candidates_.restricted(among(universe_, candidates_));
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

// A universe may hold far more members than its candidates, so it grows in small steps.
std::vector<NodeTerm> Enumerator::next_terms() const {
  const Diagram welcome = candidates_.restricted(among(shunned_, candidates_, false));
  const Diagram::TermSet before = among(universe_, welcome);
  Diagram::TermSet known = before;
  const double aim = std::min(enough_, std::max(growth * progress_.found, 16.0));
  const auto width = [&] { return std::count(known.begin(), known.end(), 1); };
  welcome.grow(known);
  const auto widest = width() + (wary_ ? 0 : width() / 30);
  while (width() < widest && welcome.restricted(known).count() < aim && welcome.grow(known)) {
  }
  std::vector<NodeTerm> terms;
  for (std::size_t term = 0; term < known.size(); ++term)
    if (known[term] && !before[term]) terms.push_back(welcome.terms[term]);
  return terms;
}

// Widens the universe until it has all candidates that are not shunned, or enough members.
void Enumerator::prove_more(Sweeper& sweeper) {
  while (!satisfied() && !crew_.cancelled()) {
    const std::vector<NodeTerm> terms = next_terms();
    if (terms.empty()) break;
    std::vector<NodeTerm> wider = joined(universe_, terms);
    const std::uint64_t start = sweeper.slices();
    if (sweeper.exhaust(wider, patience_ + spent_ / 4)) {
      spent_ += sweeper.slices() - start;
      universe_ = std::move(wider);
      close_universe();
    } else {
      if (std::exchange(wary_, true)) shunned_ = joined(shunned_, terms);
      update_candidates();
    }
  }
}

// Returns true if the family is complete.
bool Enumerator::enumerate(Forest forest, const std::vector<NodeTerm>& incumbent) {
  const bool minimal = collection_.kind() == BoxKind::minimal;
  if (collection_.kind() != BoxKind::whole) seed(forest, incumbent);
  Sweeper sweeper(std::move(forest), partition_.cubes(minimal), collection_, crew_, progress_);
  while (!satisfied()) {
    if (minimal && (box_count() >= free_boxes || candidates_.count() >= enough_)) prove_more(sweeper);
    if (satisfied() || crew_.cancelled()) break;
    // For new terms, or the end. Boxes from everywhere swell the diagram, so shunned terms soon get another
    // turn.
    const bool retry = !std::exchange(shunned_, {}).empty();
    if (retry) patience_ *= 2;
    const bool complete = sweeper.sweep(retry ? free_boxes : box_count() / 4 + 1);
    update_candidates();
    if (complete || !minimal) progress_.found = (proved_ = candidates_).count();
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
