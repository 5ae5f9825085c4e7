#pragma once

#include <atomic>

#include "reconstruct/course_fit.hpp"

namespace boolfit::reconstruct {

/// Sums over models, by influence.
struct Inclusion {
  Eigen::ArrayXf shares;   ///< Of all models' posterior, that of those which use it.
  Eigen::ArrayXf effects;  ///< Its mean coefficient.
};

/// Sums over the models of one target, without random draws. Each influence is added in turn to each of the
/// `width` likeliest models of one size, which gives those of the next. `odds` are by influence.
Inclusion sum_course_models(CourseFit& fit, const Eigen::ArrayXf& odds, std::size_t width,
                            const std::atomic<bool>* cancel = nullptr);

}  // namespace boolfit::reconstruct
