#include "search/sweeper.hpp"

#include <algorithm>

namespace boolfit::search {
namespace {

// A search that has found nothing in so many slices is a hard refutation.
constexpr unsigned barren_slices = 4;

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

void split(std::vector<Cube>& cubes, const Branch& branch) {
  Cube other = cubes.back();
  other.emplace_back(branch, false);
  cubes.back().emplace_back(branch, true);
  cubes.push_back(std::move(other));
}

}  // namespace

Sweeper::Sweeper(Forest forest, const std::vector<Cube>& cubes, Collection& collection, Crew& crew,
                 const Progress& progress)
    : collection_(collection), crew_(crew), progress_(progress) {
  for (auto& subtree : forest) {
    subtree->collecting = true;
    auto exchange = std::make_shared<Exchange>(*subtree);
    workers_.push_back(std::make_unique<Worker>(Searcher{std::move(*subtree), std::move(exchange), {}, {}}));
    workers_.back()->cubes = cubes;
  }
}

bool Sweeper::sweep(std::size_t boxes) {
  universe_ = nullptr;
  most_slices_ = Solver::unlimited;
  most_boxes_ = collection_.box_count() + boxes;
  return run();
}

bool Sweeper::exhaust(const std::vector<NodeTerm>& universe, std::uint64_t slices) {
  universe_ = &universe;
  most_slices_ = slices_ + slices;
  most_boxes_ = std::numeric_limits<std::size_t>::max();
  std::vector<std::vector<Cube>> open;
  open.reserve(workers_.size());
  for (const auto& worker : workers_) open.push_back(worker->cubes);
  const bool finished = run();
  open.resize(workers_.size());
  for (std::size_t i = 0; i < open.size(); ++i) workers_[i]->cubes = std::move(open[i]);
  return finished;
}

bool Sweeper::run() {
  std::vector<Worker*> due;
  for (const auto& worker : workers_)
    if ((worker->busy = !worker->cubes.empty())) due.push_back(worker.get());
  if (due.empty()) return true;
  crew_.run([&] {
    for (Worker* const worker : std::span(due).subspan(1)) start(*worker);
    work(*due[0]);
  });
  return std::all_of(workers_.begin(), workers_.end(),
                     [](const auto& worker) { return worker->cubes.empty(); });
}

void Sweeper::start(Worker& worker) {
  crew_.spawn([this, &worker] { work(worker); });
}

void Sweeper::work(Worker& worker) {
  Subtree& subtree = worker.subtree;
  subtree.reset();
  const std::vector<Lit> exclusions = universe_ ? subtree.assume_only(*universe_) : std::vector<Lit>{};
  for (const Lit lit : exclusions) subtree.doubt(~lit, excluded);
  while (!worker.cubes.empty() && search_cube(worker, exclusions)) subtree.reset();
  subtree.reset();
  for (const Lit lit : exclusions) subtree.doubt(~lit, excluded, false);
  crew_.count(subtree.take_counters());
  const std::lock_guard lock(mutex_);
  worker.busy = !worker.cubes.empty();
}

// Until the worker's cubes change (true), or the sweep is over.
bool Sweeper::search_cube(Worker& worker, const std::vector<Lit>& exclusions) {
  Subtree& subtree = worker.subtree;
  std::vector<Lit> assumptions = exclusions;
  for (const auto& [branch, value] : worker.cubes.back())
    assumptions.push_back(with_value(subtree.literal(branch), value));
  std::vector<NodeTerm> previous;
  std::uint64_t deadline = subtree.work() + subtree.slice();
  for (unsigned barren = 0;
       !crew_.cancelled() && collection_.box_count() < most_boxes_ && slices_ < most_slices_;) {
    // Blocking a box may start the search again, which a long one cannot afford.
    if (!barren || !subtree.large()) collection_.block_new(subtree, worker.blocker, worker.blocked);
    // Not sooner: starting threads takes as long as a small problem does.
    const bool shared = slices_ > 0;
    if (shared && crew_.size() > 1 && !subtree.large()) worker.exchange->trade(subtree, worker.member);
    subtree.pause();
    const Outcome outcome = subtree.search(assumptions, excluded, deadline);
    if (outcome == Outcome::refuted) return worker.cubes.pop_back(), true;
    barren = outcome == Outcome::stopped ? barren + 1 : 0;
    const bool offer = shared && crew_.idle() && !(barren && subtree.large());
    std::optional<Branch> branch = offer && !barren && worker.cubes.size() == 1
                                       ? toggled_term(previous, subtree.network())
                                       : std::nullopt;
    if (!barren) collect(subtree);
    if (subtree.work() > deadline) {
      crew_.report(progress_);
      ++slices_;
      // The halves of a hard refutation are often much easier than the whole, even on one thread.
      const bool hard = barren > barren_slices && !subtree.large();
      if (!branch && (offer ? worker.cubes.size() == 1 : hard)) branch = subtree.branch(assumptions);
      deadline = subtree.work() + subtree.slice();
    }
    if (branch) split(worker.cubes, *branch);
    if (offer && worker.cubes.size() > 1) return share(worker), true;
    if (branch) return true;
  }
  return false;
}

void Sweeper::collect(Subtree& subtree) {
  const BoxKind kind = collection_.kind();
  Box box = box_around(subtree, kind);
  // A box of one network is worth the more the smaller that is.
  if (kind == BoxKind::minimal && !has_boxes(subtree.setting())) {
    if (subtree.find_minimal(subtree.network(), 10 * subtree.slice()) == Outcome::found)
      box = box_around(subtree, kind);
    subtree.reset();
  }
  collection_.add(std::move(box));
}

void Sweeper::share(Worker& worker) {
  std::vector<Cube>& cubes = worker.cubes;
  worker.subtree.reset();
  crew_.count(worker.subtree.take_counters());

  const std::lock_guard lock(mutex_);
  const auto spare = std::find_if(workers_.begin(), workers_.end(), [&](const auto& other) {
    return !other->busy && other->exchange == worker.exchange;
  });
  Worker& helper =
      spare != workers_.end()
          ? **spare
          : *workers_.emplace_back(std::make_unique<Worker>(static_cast<const Searcher&>(worker)));
  const auto half = cubes.begin() + static_cast<std::ptrdiff_t>(cubes.size() / 2);
  helper.cubes.assign(cubes.begin(), half);
  cubes.erase(cubes.begin(), half);
  helper.busy = true;
  start(helper);
}

}  // namespace boolfit::search
