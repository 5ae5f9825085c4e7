#pragma once

#include "boolfit/search/fit.hpp"

namespace boolfit::search {

struct Reweighing {
  Weight weight;
  bool proved;
  std::optional<double> rmse;  ///< Of a better trace, if one was found.
};

/// Looks for a trace of the one network that pays less than `known`, and no less than `least`. It is meant
/// for a run that has been stopped, so it takes a fixed, small amount of work and ignores `options.cancel`.
Reweighing reweigh(const Problem& problem, const Family& network, FitOptions options, Weight known,
                   Weight least);

}  // namespace boolfit::search
