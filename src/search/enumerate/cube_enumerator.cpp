#include "search/enumerate/cube_enumerator.hpp"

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

CubeEnumerator::CubeEnumerator(Forest forest, const std::vector<Cube>& cubes, Collection& collection,
                               Context& context, const Progress& progress)
    : collection_(collection), context_(context), progress_(progress) {
  for (auto& subtree : forest) {
    subtree->solver().enumerating = true;
    auto exchange = std::make_shared<Exchange>(*subtree);
    workers_.push_back(std::make_unique<Worker>(Searcher{std::move(subtree), std::move(exchange), {}, {}}));
    workers_.back()->cubes = cubes;
  }
}

bool CubeEnumerator::sweep(std::size_t boxes) {
  active_terms_ = nullptr;
  most_slices_ = unlimited;
  most_boxes_ = collection_.box_count() + boxes;
  return run();
}

bool CubeEnumerator::exhaust(const std::vector<NodeTerm>& terms, std::uint64_t slices) {
  active_terms_ = &terms;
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

bool CubeEnumerator::run() {
  std::vector<Worker*> due;
  for (const auto& worker : workers_) {
    worker->busy = !worker->cubes.empty();
    if (worker->busy) due.push_back(worker.get());
  }
  if (due.empty()) return true;
  context_.pool.run([&] {
    for (Worker* const worker : std::span(due).subspan(1)) start(*worker);
    work(*due[0]);
  });
  return std::all_of(workers_.begin(), workers_.end(),
                     [](const auto& worker) { return worker->cubes.empty(); });
}

void CubeEnumerator::start(Worker& worker) {
  context_.pool.spawn([this, &worker] { work(worker); });
}

void CubeEnumerator::work(Worker& worker) {
  Subtree& subtree = *worker.subtree;
  subtree.solver().reset();
  const std::vector<Lit> exclusions =
      active_terms_ ? subtree.functions().assume_only(*active_terms_) : std::vector<Lit>{};
  for (const Lit lit : exclusions) subtree.solver().assume_lazily(lit, term_inactive);
  while (!worker.cubes.empty() && search_cube(worker, exclusions)) subtree.solver().reset();
  subtree.solver().reset();
  for (const Lit lit : exclusions) subtree.solver().assume_lazily(lit, term_inactive, false);
  context_.count(subtree.take_counters());
  const std::lock_guard lock(mutex_);
  worker.busy = !worker.cubes.empty();
}

// Until the worker's cubes change (true), or the sweep is over.
bool CubeEnumerator::search_cube(Worker& worker, const std::vector<Lit>& exclusions) {
  Subtree& subtree = *worker.subtree;
  std::vector<Lit> assumptions = exclusions;
  for (const auto& [branch, value] : worker.cubes.back())
    assumptions.push_back(with_value(subtree.literal(branch), value));
  std::vector<NodeTerm> previous;
  std::uint64_t deadline = subtree.solver().work() + subtree.slice();
  for (unsigned barren = 0;
       !context_.cancelled() && collection_.box_count() < most_boxes_ && slices_ < most_slices_;) {
    // Blocking a box may start the search again, which a long one cannot afford.
    if (!barren || !subtree.instance().large())
      collection_.block_new(subtree, worker.blocker, worker.blocked);
    // Not sooner: starting threads takes as long as a small problem does.
    const bool shared = slices_ > 0;
    if (shared && context_.pool.size() > 1 && !subtree.instance().large())
      worker.exchange->trade(subtree, worker.member);
    subtree.solver().pause();
    const std::uint64_t ticks = subtree.solver().ticks();
    const Status status = subtree.solve(assumptions, term_inactive, deadline);
    context_.budget.spend(subtree.solver().ticks() - ticks);
    if (status == Status::satisfiable) context_.budget.note_progress();
    if (status == Status::unsatisfiable) return worker.cubes.pop_back(), true;
    barren = status == Status::unknown ? barren + 1 : 0;
    const bool offer = shared && context_.pool.idle() && !(barren && subtree.instance().large());
    std::optional<Branch> branch = offer && !barren && worker.cubes.size() == 1
                                       ? toggled_term(previous, subtree.functions().network())
                                       : std::nullopt;
    if (!barren) collect(subtree);
    if (subtree.solver().work() > deadline) {
      context_.report(progress_);
      ++slices_;
      // The halves of a hard refutation are often much easier than the whole, even on one thread.
      const bool hard =
          barren > barren_slices && subtree.instance().tuning().splitting && !subtree.instance().large();
      if (!branch && (offer ? worker.cubes.size() == 1 : hard)) branch = subtree.branch(assumptions);
      deadline = subtree.solver().work() + subtree.slice();
    }
    if (branch) split(worker.cubes, *branch);
    subtree.encoding.counters.splits += branch.has_value();
    if (offer && worker.cubes.size() > 1) return share(worker), true;
    if (branch) return true;
  }
  return false;
}

void CubeEnumerator::collect(Subtree& subtree) {
  const BoxKind kind = collection_.kind();
  Box box = box_around(subtree, kind);
  // A box of one network is worth the more the smaller that is.
  if (kind == BoxKind::minimal && !has_boxes(subtree.instance())) {
    if (find_minimal(subtree, subtree.functions().network(), 10 * subtree.slice()) == Status::satisfiable)
      box = box_around(subtree, kind);
    subtree.solver().reset();
  }
  collection_.add(std::move(box));
}

void CubeEnumerator::share(Worker& worker) {
  std::vector<Cube>& cubes = worker.cubes;
  worker.subtree->solver().reset();
  context_.count(worker.subtree->take_counters());

  const std::lock_guard lock(mutex_);
  const auto spare = std::find_if(workers_.begin(), workers_.end(), [&](const auto& other) {
    return !other->busy && other->exchange == worker.exchange;
  });
  Worker& helper = spare != workers_.end() ? **spare
                                           : *workers_.emplace_back(std::make_unique<Worker>(Searcher{
                                                 std::make_unique<Subtree>(*worker.subtree), worker.exchange,
                                                 worker.member, worker.blocker, worker.blocked}));
  const auto half = cubes.begin() + static_cast<std::ptrdiff_t>(cubes.size() / 2);
  helper.cubes.assign(cubes.begin(), half);
  cubes.erase(cubes.begin(), half);
  helper.busy = true;
  start(helper);
}

}  // namespace boolfit::search
