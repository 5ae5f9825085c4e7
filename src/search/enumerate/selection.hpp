#pragma once

#include "search/enumerate/minimality.hpp"
#include "search/enumerate/zdd/zdd.hpp"

namespace boolfit::search {

/// Lists the members of a family that the options ask for. `unlike` are further members to choose diverse
/// ones from.
Family select_members(const Zdd& networks, const Family& unlike, const Space& space,
                      const IdentifyOptions& options);

/// Searches for up to `options.limit` members, each avoiding the terms that those before use most. It gives
/// up on those that are hard to prove, so it may find fewer than there are.
Family find_unlike(const Forest& forest, const IdentifyOptions& options, Context& context, Progress progress);

}  // namespace boolfit::search
