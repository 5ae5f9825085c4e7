#pragma once

#include "search/context.hpp"
#include "search/optimise/subtree.hpp"

namespace boolfit::search {

/// Finds a model that does without as many of these terms as is easy, the earlier ones above all. It gives up
/// if even that is hard.
Status find_avoiding(Subtree& subtree, std::span<const NodeTerm> terms);

/// Finds a model made of some of these terms that contains no other.
Status find_minimal(Subtree& subtree, std::vector<NodeTerm> terms, std::uint64_t effort);

/// The same in a forest: returns the subtree that has the model in hand, or null if there is none or the
/// proof is hard.
Subtree* least_within(Forest& forest, std::vector<NodeTerm> terms, std::uint64_t effort, Context& context);

}  // namespace boolfit::search
