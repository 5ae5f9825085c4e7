#pragma once

#include "boolfit/model/problem.hpp"

/// What a problem needs when it comes as a value, and no reader has vouched for it.
namespace boolfit::workflow {

/// Throws InputError unless it keeps the promises of model/problem.hpp.
void check_problem(const Problem& problem);

/// A SHA-256 of everything but its rules, to stand in a record where files have theirs.
std::string problem_digest(const Problem& problem);

}  // namespace boolfit::workflow
