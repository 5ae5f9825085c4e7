#pragma once

#include "boolfit/search/identify.hpp"

namespace boolfit::search {

struct Space;
struct Zdd;

/// The family among `options.candidates`. Fills in all of `result` that does not depend on the selection.
Zdd best_candidates(const Problem& problem, const Space& space, const IdentifyOptions& options,
                    Identification& result);

}  // namespace boolfit::search
