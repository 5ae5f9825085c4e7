#include "boolfit/search/fit.hpp"

#include <algorithm>

#include "search/crew.hpp"
#include "search/weigher.hpp"

namespace boolfit {

std::vector<Fit> fit(const Problem& problem, const Family& networks, const FitOptions& options,
                     const WitnessSink& sink) {
  using namespace search;
  const Space space(problem, networks);
  const Timeline strict(problem, space, options.factor, true), lenient(problem, space, options.factor, false);
  const Setting settings[] = {{problem, space, strict, options, Semantics::permissive},
                              {problem, space, lenient, options, Semantics::permissive},
                              {problem, space, strict, options, options.semantics},
                              {problem, space, lenient, options, options.semantics}};
  std::vector<NodeTerm> terms;
  for (const auto& [target, term] : networks.terms()) terms.push_back({target, space.mask(target, term)});

  std::vector<Fit> fits(networks.size());
  Crew crew(options);
  std::atomic<std::size_t> next = 0;
  std::mutex sink_mutex;
  const std::size_t batch = std::clamp<std::size_t>(networks.size() / crew.size() / 16, 1, 1024);

  const auto decide = [&](std::size_t index, const Masks& network, Weigher& permissive, Weigher& exact) {
    const Weigher::Verdict relaxed = permissive.weigh(network);
    Fit& own = fits[index];
    own.bound = relaxed.bound;
    if (!relaxed.best) return;
    own.permissive_weight = relaxed.best->weight;
    const Weigher::Verdict real = options.semantics == Semantics::permissive ? relaxed : exact.weigh(network);
    own.bound = std::max(own.bound, real.bound);
    if (own.false_positive()) own.obstacle = exact.obstacle(network, *relaxed.best);
    if (!real.best) return;
    own.weight = real.best->weight;
    own.rmse = real.best->rmse;
    if (!sink) return;
    const std::lock_guard lock(sink_mutex);
    sink(index, real.best->witness);
  };
  const auto work = [&] {
    Weigher permissive(settings[0], settings[1]), exact(settings[2], settings[3]);
    Masks network(space.size());
    for (std::size_t first = 0; (first = next.fetch_add(batch)) < networks.size();) {
      for (std::size_t index = first; index < std::min(first + batch, networks.size()) && !crew.cancelled();
           ++index) {
        for (auto& function : network) function.clear();
        for (const TermId id : networks.row(index))
          if (terms[id].literals) network[terms[id].node].push_back(terms[id].literals);
        decide(index, network, permissive, exact);
      }
    }
  };
  crew.run([&] {
    for (std::size_t helper = 1; helper < std::min<std::size_t>(crew.size(), networks.size()); ++helper)
      crew.spawn(work);
    work();
  });
  return fits;
}

}  // namespace boolfit
