#pragma once

#include <span>

#include "reconstruct/smoothing.hpp"

namespace boolfit::reconstruct {

/// Compares conditions that differ in one treatment only, which shows without any model what that treatment
/// moves. Gives what this adds to the log odds of each edge, by source and target.
Eigen::ArrayXXf contrast_log_odds(const Screen& screen, std::span<const Smoothed> smoothed);

}  // namespace boolfit::reconstruct
