#pragma once

#include "search/diagram.hpp"
#include "search/optimiser.hpp"

namespace boolfit::search {

/// Lists the members of a family that the options ask for.
Family select_members(const Diagram& networks, const Space& space, const IdentifyOptions& options);

/// Searches for `options.limit` members, each avoiding the terms that those before use most. Returns true if
/// they are all that there are.
bool find_diverse(Forest& forest, const IdentifyOptions& options, Crew& crew, Progress progress,
                  Family& found);

}  // namespace boolfit::search
