#pragma once

#include "boolfit/model/pkn.hpp"
#include "reconstruct/smoothing.hpp"

namespace boolfit::reconstruct {

/// One way in which a source may show in a target's courses. It rises with the source's activity.
struct Form {
  Node source;
  float share;              ///< Of the source's prior odds.
  bool is_measured;         ///< It follows a measured level, and not a treatment.
  Eigen::VectorXf courses;  ///< By condition, then time.
};

/// A level acts through a response curve and then a first-order lag, which is solved exactly over uneven
/// steps. A treatment acts as a step or a pulse. An inhibited variable has no activity, and the inhibition
/// itself is a form of that variable: what moves with it lies downstream.
std::vector<Form> forms_of(Node source, const Screen& screen, const Smoothed& smoothed);

/// How a target may move without a cause, if it is not at rest at the start: it drifts, or forgets its start.
std::vector<Form> own_forms(Node target, const Screen& screen, const Smoothed& smoothed);

/// No source has more.
inline constexpr std::size_t max_forms = 25;

}  // namespace boolfit::reconstruct
