#include "boolfit/search/fit.hpp"

#include <algorithm>
#include <numeric>

#include "boolfit/dynamics/readout_bound.hpp"
#include "search/context.hpp"
#include "search/evaluate/evaluator.hpp"

namespace boolfit {

namespace search {
namespace {

// The networks that cannot be the best get this fraction of `max_work` between them.
constexpr std::uint64_t losers_divisor = 50;

std::shared_ptr<const Trace> trace_of(const Evaluator::Verdict& verdict) {
  return {verdict.best, &verdict.best->witness.trace};
}

// Networks that agree upstream share most cached results and tables, so one thread should have them in a row.
std::vector<std::size_t> by_upstream_terms(const Family& networks, const Space& space) {
  std::vector<TermId> order(networks.terms().size());
  std::iota(order.begin(), order.end(), 0);
  const auto rank = [&](TermId id) { return space.rank[networks.terms()[id].target]; };
  std::stable_sort(order.begin(), order.end(), [&](TermId a, TermId b) { return rank(a) < rank(b); });
  std::vector<std::uint64_t> bits(order.size()), keys(networks.size());
  for (std::size_t place = 0; place < order.size() && place < 64; ++place)
    bits[order[place]] = bit(63 - place);
  for (std::size_t index = 0; index < networks.size(); ++index)
    for (const TermId id : networks.row(index)) keys[index] |= bits[id];
  std::vector<std::size_t> indices(networks.size());
  std::iota(indices.begin(), indices.end(), 0);
  std::stable_sort(indices.begin(), indices.end(),
                   [&](std::size_t a, std::size_t b) { return keys[a] < keys[b]; });
  return indices;
}

ReachabilityLimits table_limits(const FitOptions& options) {
  return {std::min(options.max_states, std::uint64_t{1} << options.tuning.tabulated_nodes),
          options.max_memory, options.cancel};
}

// What one thread needs to weigh networks.
class NetworkWeigher {
 public:
  NetworkWeigher(std::span<const Instance, 4> instances, const Tabulator& tabulator, const Family& networks,
                 std::uint64_t allowance)
      : instance_(instances[3]),
        networks_(networks),
        permissive_(instances[0], instances[1]),
        exact_(instances[2], instances[3]),
        tabulator_(tabulator),
        readouts_(instance_.problem, instance_.semantics, instance_.options.factor,
                  table_limits(instance_.options)),
        masks_(instance_.space.size()),
        allowance_(allowance) {
    for (const auto& [target, term] : networks.terms())
      terms_.push_back({target, instance_.space.mask(target, term)});
  }

  // A weight that is known to pass `rival`, or else the permissive weight, may be left open.
  Fit weigh(std::size_t index, std::optional<Weight> rival, const WitnessSink& sink) {
    for (auto& function : masks_) function.clear();
    for (const TermId id : networks_.row(index))
      if (terms_[id].literals) masks_[terms_[id].node].push_back(terms_[id].literals);

    Fit result;
    const Evaluator::Verdict relaxed =
        permissive_.weigh(masks_, permissive_.recall(masks_), no_rival, allowance_);
    result.bound = relaxed.bound;
    if (!relaxed.proved()) return result;
    result.permissive_weight = relaxed.bound;
    Evaluator::Verdict real = instance_.semantics == Semantics::permissive ? relaxed : exact_.recall(masks_);
    const Weight enough = sink ? no_rival : instance_.options.ceiling.value_or(rival.value_or(relaxed.bound));
    if (!real.proved()) {
      const Network network = networks_.network(index);
      if (tabulate(index, network, relaxed, sink, result)) return result;
      const Tabulator::Result apart = readouts_.weigh(network, trace_of(relaxed), enough);
      real.bound = std::max(real.bound, apart.weight);
      result.obstacle = apart.obstacle;
    }
    real = exact_.weigh(masks_, real, enough, allowance_);
    result.bound = std::max(result.bound, real.bound);
    if (!result.false_positive() || instance_.options.ceiling)
      result.obstacle.reset();
    else if (!result.obstacle)
      result.obstacle = exact_.obstacle(masks_, *relaxed.best);
    if (!real.proved()) return result;
    result.weight = real.bound;
    result.rmse = real.best->rmse;
    if (sink && real.best->witness.endings.empty()) {
      sink(index, real.best->witness);
    } else if (sink) {
      Witness settled = real.best->witness;
      settle(settled, networks_.network(index), instance_);
      sink(index, settled);
    }
    return result;
  }

  static constexpr Weight no_rival = std::numeric_limits<Weight>::max();

 private:
  // A perfect fit is left to the search, whose scenario settles many more networks.
  bool tabulate(std::size_t index, const Network& network, const Evaluator::Verdict& relaxed,
                const WitnessSink& sink, Fit& result) {
    const auto table = tabulator_.weigh(network, trace_of(relaxed), bool(sink));
    if (!table || (table->weight == 0 && instance_.semantics != Semantics::synchronous)) return false;
    result.weight = result.bound = table->weight;
    result.rmse = table->rmse;
    if (result.false_positive()) result.obstacle = table->obstacle;
    if (table->witness) sink(index, *table->witness);
    return true;
  }

  const Instance& instance_;
  const Family& networks_;
  Evaluator permissive_, exact_;
  Tabulator tabulator_;
  ReadoutBound readouts_;
  std::vector<NodeTerm> terms_;
  Masks masks_;
  std::uint64_t allowance_;
};

}  // namespace
}  // namespace search

std::vector<Fit> fit(const Problem& problem, const Family& networks, const FitOptions& options,
                     const WitnessSink& sink) {
  using namespace search;
  const Space space(problem, networks);
  const Timeline strict(problem, space, options, Leniency::none),
      lenient(problem, space, options, Leniency::all);
  const Instance instances[] = {{problem, space, strict, options, Semantics::permissive},
                                {problem, space, lenient, options, Semantics::permissive},
                                {problem, space, strict, options, options.semantics},
                                {problem, space, lenient, options, options.semantics}};
  const Tabulator tabulator(problem, options.semantics, options.factor, table_limits(options));
  Context context(options);
  std::mutex mutex;
  WitnessSink one_at_a_time;
  if (sink) {
    one_at_a_time = [&](std::size_t index, const Witness& witness) {
      const std::lock_guard lock(mutex);
      sink(index, witness);
    };
  }

  std::vector<Fit> fits(networks.size());
  std::vector<std::size_t> pending = by_upstream_terms(networks, space);
  std::atomic<Weight> best = NetworkWeigher::no_rival;
  const auto price_of = [&](std::size_t index) {
    return options.size_price * static_cast<Weight>(networks.network_size(index));
  };
  const auto weigh_pending = [&](bool for_best) {
    const std::size_t threads = std::clamp<std::size_t>(pending.size(), 1, context.pool.size());
    const std::size_t batch = pending.size() / threads / 32 + 1;
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
      NetworkWeigher weigher(instances, tabulator, networks,
                             for_best || options.ceiling ? 0 : options.max_work / losers_divisor / threads);
      for (std::size_t first = 0; (first = next.fetch_add(batch)) < pending.size();) {
        for (std::size_t i = first; i < std::min(first + batch, pending.size()) && !context.cancelled();
             ++i) {
          Fit& own = fits[pending[i]];
          const Weight price = price_of(pending[i]);
          own = weigher.weigh(pending[i], for_best ? std::optional<Weight>(best - price) : std::nullopt,
                              one_at_a_time);
          for (Weight known = best; own.weight && *own.weight + price < known;)
            best.compare_exchange_weak(known, *own.weight + price);
        }
      }
    };
    context.pool.run([&] {
      for (std::size_t helper = 1; helper < threads; ++helper) context.pool.spawn(work);
      work();
    });
  };
  weigh_pending(false);
  std::erase_if(pending, [&](std::size_t i) {
    return fits[i].weight || !fits[i].false_positive() || fits[i].bound + price_of(i) > best;
  });
  if (!pending.empty() && !sink && !options.ceiling) weigh_pending(true);
  return fits;
}

}  // namespace boolfit
