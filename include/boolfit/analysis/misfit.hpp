#pragma once

#include "boolfit/search/variants.hpp"

/// What one network leaves unexplained, and what another explains of that.
namespace boolfit {

/// Empty if the weight is undecided, or the network has none. Throws Cancelled.
std::optional<Fitted> fit_one(const Problem& problem, const Network& network, const FitOptions& options);

/// The best network that identify() finds, and whether its score is proved least. Unless it is, a local
/// search goes on from there if `polished`. Throws Cancelled.
std::pair<std::optional<Fitted>, bool> fit_best(const Problem& problem, IdentifyOptions options,
                                                bool polished);

/// The measurements that only `before` contradicts, in the time courses that `after` fits clearly better.
std::vector<Suspect> explained(const Fitted& before, const Fitted& after, int factor);

/// The fall in weight that a new edge or a differing function must bring to be worth reporting. Noise, and
/// kinetics that Boolean logic cannot follow, seldom give so much.
Weight default_evidence(const Dataset& data, int factor);

}  // namespace boolfit
