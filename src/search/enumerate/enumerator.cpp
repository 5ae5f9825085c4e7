#include "search/enumerate/enumerator.hpp"

#include <algorithm>

namespace boolfit::search {
namespace {

// Each round aims at so many times the members proved.
constexpr double growth = 8;
// Without a minimal network to start from, the first members cost far more.
constexpr std::uint64_t seeding_effort = 30'000'000;
// Slices, after which a round is given up.
constexpr std::uint64_t first_patience = 4;

Zdd::TermSet among(const std::vector<NodeTerm>& sorted, const Zdd& networks, bool inside = true) {
  Zdd::TermSet result;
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

Enumerator::Enumerator(const Instance& instance, BoxKind kind, std::optional<std::size_t> most_size,
                       Shard shard, std::size_t wanted, Progress progress, Context& context)
    : instance_(instance),
      context_(context),
      collection_(instance, kind, most_size),
      partition_(instance.space, shard),
      enough_(wanted ? static_cast<double>(wanted) : std::numeric_limits<double>::infinity()),
      progress_(std::move(progress)),
      patience_(first_patience) {}

void Enumerator::update_candidates() { candidates_ = partition_.own(collection_.networks()); }

// Nothing is left within the active terms, so the candidates there are members.
void Enumerator::accept_active_candidates() {
  update_candidates();
  proved_ = candidates_.restricted(among(active_terms_, candidates_));
  progress_.found = proved_.count();
}

// The terms of a minimal network make no other network that fits.
void Enumerator::seed(Forest& forest, const std::vector<NodeTerm>& incumbent) {
  const Space& space = instance_.space;
  if (collection_.kind() == BoxKind::smallest) {
    active_terms_ = incumbent;
    collection_.add(box_of(space, incumbent));
  } else if (Subtree* const holder = least_within(forest, incumbent, seeding_effort, context_)) {
    active_terms_ = holder->functions().network();
    collection_.add(enough_ == 1 ? box_of(space, active_terms_) : box_around(*holder, BoxKind::minimal));
    holder->solver().reset();
  }
  std::sort(active_terms_.begin(), active_terms_.end());
  accept_active_candidates();
}

// The active terms may make far more members than the candidates show, so they grow in small steps.
std::vector<NodeTerm> Enumerator::next_terms() const {
  const Zdd welcome = candidates_.restricted(among(deferred_terms_, candidates_, false));
  const Zdd::TermSet before = among(active_terms_, welcome);
  Zdd::TermSet known = before;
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

// Activates terms until they make all candidates that have no deferred term, or enough members.
void Enumerator::prove_more(CubeEnumerator& cubes) {
  while (!satisfied() && !context_.cancelled()) {
    const std::vector<NodeTerm> terms = next_terms();
    if (terms.empty()) break;
    std::vector<NodeTerm> wider = joined(active_terms_, terms);
    const std::uint64_t start = cubes.slices();
    if (cubes.exhaust(wider, patience_ + spent_ / 4)) {
      spent_ += cubes.slices() - start;
      active_terms_ = std::move(wider);
      accept_active_candidates();
    } else {
      if (std::exchange(wary_, true)) deferred_terms_ = joined(deferred_terms_, terms);
      update_candidates();
    }
  }
}

// Returns true if the family is complete.
bool Enumerator::enumerate(Forest forest, const std::vector<NodeTerm>& incumbent) {
  // Small families end within so many boxes.
  const std::size_t free_boxes = instance_.tuning().free_boxes;
  const bool minimal = collection_.kind() == BoxKind::minimal;
  if (collection_.kind() != BoxKind::whole) seed(forest, incumbent);
  CubeEnumerator cubes(std::move(forest), partition_.cubes(minimal), collection_, context_, progress_);
  while (!satisfied()) {
    if (minimal && (box_count() >= free_boxes || candidates_.count() >= enough_)) prove_more(cubes);
    if (satisfied() || context_.cancelled()) break;
    // For new terms, or the end. Boxes from everywhere swell the diagram, so deferred terms soon get another
    // turn.
    const bool retry = !std::exchange(deferred_terms_, {}).empty();
    if (retry) patience_ *= 2;
    const bool complete = cubes.sweep(retry ? free_boxes : box_count() / 4 + 1);
    update_candidates();
    if (complete || !minimal) progress_.found = (proved_ = candidates_).count();
    if (complete || context_.cancelled()) return complete;
    context_.report(progress_);
  }
  return false;
}

Enumerator::Result Enumerator::run(Forest forest, const std::vector<NodeTerm>& incumbent) {
  Counters counters;
  bool complete = false;
  try {
    complete = enumerate(std::move(forest), incumbent);
  } catch (const ZddBuilder::Interrupted&) {
    counters.undecided = !context_.cancelled();  // What was proved before stands.
  }
  counters.boxes = box_count();
  counters.zdd_collections = collection_.garbage_collections();
  context_.count(counters);
  return {std::move(proved_), complete};
}

}  // namespace boolfit::search
