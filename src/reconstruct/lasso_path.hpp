#pragma once

#include "reconstruct/arx.hpp"

namespace boolfit::reconstruct {

/// What one order says of one target. Entries are by variable.
struct PathSummary {
  /// The share of lambdas at which it is in the model. On a path, unless literal, each counts by the size of
  /// its effect. Given lambdas make this 0 or 1.
  Vector frequencies;
  Vector gains;         ///< Summed over the path and the segments; only the sign is of use.
  Matrix chosen_gains;  ///< By segment, in the chosen and reweighted fit. Zero where it is left out.
  std::size_t unconverged = 0;
};

/// `solver` is for the design's own Gram matrix.
PathSummary trace_path(const ArxDesign& design, const GroupLassoSolver& solver, Node target, Index variables,
                       const LassoOptions& options);

}  // namespace boolfit::reconstruct
