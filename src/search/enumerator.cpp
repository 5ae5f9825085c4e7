#include "search/enumerator.hpp"

#include <algorithm>

namespace boolfit::search {
namespace {

// The work between offers to share.
constexpr std::uint64_t slice = 50'000;
// Small families end within so many boxes. After that each round aims at so many times the members proved.
constexpr std::size_t free_boxes = 64;
constexpr double growth = 8;

// A term that one of two successive solutions has splits what is left more evenly than most.
std::optional<Branch> toggled_term(std::vector<NodeTerm>& previous, std::vector<NodeTerm> network) {
  std::sort(network.begin(), network.end());
  std::vector<NodeTerm> toggled;
  if (!previous.empty())
    std::set_symmetric_difference(previous.begin(), previous.end(), network.begin(), network.end(),
                                  std::back_inserter(toggled));
  previous = std::move(network);
  if (toggled.empty()) return std::nullopt;
  return Branch{*std::min_element(toggled.begin(), toggled.end(), [](NodeTerm a, NodeTerm b) {
    return std::popcount(a.literals) < std::popcount(b.literals);
  })};
}

unsigned share_of_pivot(std::size_t position, unsigned shards) {
  std::mt19937 fixed(position);  // NOLINT(cert-msc51-cpp): every shard must draw the same.
  return position < std::bit_width(shards) ? (1U << position) % shards : fixed() % shards;
}

}  // namespace

Enumerator::Enumerator(Forest forest, BoxKind kind, std::optional<std::size_t> most_size, Shard shard,
                       Crew& crew)
    : space_(forest.front()->setting().space),
      kind_(kind),
      shard_(shard),
      crew_(crew),
      collection_(space_, kind, most_size) {
  for (auto& subtree : forest)
    resting_.emplace_back().push_back(std::make_unique<Worker>(std::move(*subtree)));
  if (shard.count == 1) return;
  // Terms of the best connected nodes, where boxes differ most. Only the problem may decide them.
  std::vector<std::size_t> targets(space_.size());
  for (const auto& regulators : space_.regulators)
    for (const Literal regulator : regulators) ++targets[regulator.node];
  std::vector<Node> hubs = space_.order;
  const auto paths = [&](Node node) { return space_.regulators[node].size() * targets[node]; };
  std::stable_sort(hubs.begin(), hubs.end(), [&](Node a, Node b) { return paths(a) > paths(b); });
  const std::size_t wanted = std::bit_width(shard.count) + 4;
  for (const Node node : hubs)
    for (std::size_t i = 0; i < space_.regulators[node].size() && pivots_.size() < wanted; ++i)
      pivots_.push_back({node, bit(i)});
}

void Enumerator::set_universe(std::optional<std::vector<NodeTerm>> terms) {
  universe_ = std::move(terms);
  ++universe_version_;
}

void Enumerator::catch_up(Worker& worker) {
  Subtree& subtree = worker.subtree;
  collection_.block_new(subtree, worker.blocker, worker.blocked);
  if (std::exchange(worker.universe, universe_version_) == universe_version_) return;
  subtree.reset();
  for (const Lit lit : worker.exclusions) subtree.doubt(~lit, excluded, false);
  worker.exclusions = universe_ ? subtree.assume_only(*universe_) : std::vector<Lit>{};
  for (const Lit lit : worker.exclusions) subtree.doubt(~lit, excluded);
}

std::unique_ptr<Enumerator::Worker> Enumerator::spare_worker(std::size_t tree, const Worker& busy) {
  {
    const std::lock_guard lock(mutex_);
    if (!resting_[tree].empty()) {
      auto worker = std::move(resting_[tree].back());
      resting_[tree].pop_back();
      return worker;
    }
  }
  return std::make_unique<Worker>(busy);
}

void Enumerator::explore(std::size_t tree, std::unique_ptr<Worker> worker, Cube cube) {
  Subtree& subtree = worker->subtree;
  const bool minimal = kind_ == BoxKind::minimal && (quota_.minimal || !has_boxes(subtree.setting()));
  const auto next_deadline = [&] { return subtree.work() + slice + 4 * subtree.literal_count(); };
  bool paused = false;
  std::vector<NodeTerm> previous;

  for (std::uint64_t deadline = next_deadline();;) {
    if (crew_.cancelled() || collection_.box_count() >= quota_.boxes) {
      unfinished_ = true;
      break;
    }
    // Blocking a box starts the search again, which a long one cannot afford.
    if (!paused || !subtree.large()) catch_up(*worker);
    if (!paused) subtree.reset();
    std::vector<Lit> assumptions = worker->exclusions;
    for (const auto& [branch, value] : cube)
      assumptions.push_back(with_value(subtree.literal(branch), value));
    std::optional<Branch> toggled;
    const Outcome outcome = subtree.search(assumptions, excluded, deadline);
    if (outcome == Outcome::refuted) break;
    if ((paused = outcome == Outcome::stopped)) subtree.pause();
    if (outcome == Outcome::found) {
      if (crew_.size() > 1) toggled = toggled_term(previous, subtree.network());
      Box box = box_around(subtree, kind_);
      if (minimal &&
          subtree.find_minimal(subtree.network(), 10 * (next_deadline() - subtree.work())) == Outcome::found)
        box = box_around(subtree, kind_);
      collection_.add(std::move(box));
    }
    const bool overdue = subtree.work() > deadline;
    if (overdue) {
      deadline = next_deadline();
      crew_.report(progress_);
      shared_ = true;  // Not sooner: starting threads takes as long as a small problem does.
    }
    if (!shared_ || !crew_.idle() || quota_.minimal || (paused && subtree.large())) continue;
    const std::optional<Branch> branch = toggled || !overdue ? toggled : subtree.branch(assumptions);
    if (!branch) continue;
    previous.clear();
    subtree.reset();
    cube.emplace_back(*branch, true);
    crew_.count(std::exchange(subtree.counters, {}));
    deadline = next_deadline();
    crew_.spawn(
        [this, tree, cube, held = std::make_shared<std::unique_ptr<Worker>>(spare_worker(tree, *worker))] {
          explore(tree, std::move(*held), cube);
        });
    cube.back().second = false;
  }
  subtree.reset();
  crew_.count(std::exchange(subtree.counters, {}));
  const std::lock_guard lock(mutex_);
  resting_[tree].push_back(std::move(worker));
}

bool Enumerator::sweep_cube(const Cube& cube, Quota quota) {
  quota_ = quota;
  unfinished_ = false;
  const auto start = [&](std::size_t tree) {
    std::unique_lock lock(mutex_);
    auto worker = std::move(resting_[tree].front());
    resting_[tree].erase(resting_[tree].begin());
    lock.unlock();
    explore(tree, std::move(worker), cube);
  };
  crew_.run([&] {
    for (std::size_t tree = 1; tree < resting_.size(); ++tree) crew_.spawn([&start, tree] { start(tree); });
    start(0);
  });
  return !unfinished_;
}

bool Enumerator::sweep(Quota quota) {
  if (quota.boxes != Quota{}.boxes) quota.boxes += collection_.box_count();
  for (Mask pattern = 0; pattern < bit(pivots_.size()); ++pattern) {
    unsigned sum = 0;
    for_each_bit(pattern, [&](std::uint32_t i) { sum += share_of_pivot(i, shard_.count); });
    if (sum % shard_.count != shard_.index) continue;
    Cube cube;
    for (std::size_t i = 0; i < pivots_.size(); ++i) cube.emplace_back(Branch{pivots_[i]}, pattern & bit(i));
    if (!sweep_cube(cube, quota)) return false;
    if (kind_ != BoxKind::minimal || pattern == 0) continue;

    // A member may contain a network of another shard, which has only some of the pivots.
    const Diagram& networks = collection_.networks();
    Diagram::TermSet allowed(networks.terms.size(), 1), wanted(networks.terms.size());
    for (const auto& [branch, used] : cube)
      if (const auto at = std::find(networks.terms.begin(), networks.terms.end(), branch.term);
          at != networks.terms.end())
        allowed[at - networks.terms.begin()] = wanted[at - networks.terms.begin()] = static_cast<char>(used);
    if (networks.restricted(allowed).most_of(wanted) < std::popcount(pattern)) continue;
    std::erase_if(cube, [](const auto& literal) { return literal.second; });
    if (!sweep_cube(cube, quota)) return false;
  }
  return true;
}

Diagram Enumerator::own(const Diagram& networks) const {
  if (shard_.count == 1) return networks;
  std::vector<unsigned> shares;
  for (const NodeTerm term : networks.terms) {
    const auto pivot = std::find(pivots_.begin(), pivots_.end(), term);
    shares.push_back(pivot == pivots_.end() ? 0 : share_of_pivot(pivot - pivots_.begin(), shard_.count));
  }
  return networks.part(shares, shard_.count, shard_.index);
}

Enumerator::Result Enumerator::run(std::size_t wanted, Progress progress) {
  progress_ = std::move(progress);
  const double enough = wanted ? static_cast<double>(wanted) : std::numeric_limits<double>::infinity();
  Result proved;
  std::vector<NodeTerm> universe;
  const auto in_universe = [&](const Diagram& networks) {
    Diagram::TermSet known;
    for (const NodeTerm term : networks.terms)
      known.push_back(std::binary_search(universe.begin(), universe.end(), term));
    return known;
  };
  for (;;) {
    // Unrestricted, for new terms or the end.
    set_universe(std::nullopt);
    const std::size_t boxes = collection_.box_count();
    if (sweep({boxes / 4 + 1, boxes == 0})) return {own(collection_.networks()), true};
    if (kind_ != BoxKind::minimal) proved.networks = own(collection_.networks());
    if (crew_.cancelled()) return proved;
    if (kind_ == BoxKind::minimal && (boxes >= free_boxes || own(collection_.networks()).count() >= enough)) {
      for (bool grown = true; grown && progress_.found < enough;) {
        const Diagram candidates = own(collection_.networks());
        Diagram::TermSet known = in_universe(candidates);
        const double aim = std::min(enough, std::max(growth * progress_.found, 16.0));
        grown = candidates.grow(known);
        if (!grown && candidates.count() < enough) break;
        while (candidates.restricted(known).count() < aim && candidates.grow(known)) {
        }
        for (std::size_t term = 0; term < known.size(); ++term)
          if (known[term]) universe.push_back(candidates.terms[term]);
        std::sort(universe.begin(), universe.end());
        universe.erase(std::unique(universe.begin(), universe.end()), universe.end());
        set_universe(universe);
        if (!sweep({})) return proved;
        const Diagram closed = own(collection_.networks());
        proved.networks = closed.restricted(in_universe(closed));
        progress_.found = proved.networks.count();
      }
    }
    progress_.found = proved.networks.count();
    crew_.report(progress_);
    if (progress_.found >= enough) return proved;
  }
}

}  // namespace boolfit::search
