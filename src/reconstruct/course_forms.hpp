#pragma once

#include <array>

#include "boolfit/model/pkn.hpp"
#include "reconstruct/smoothing.hpp"

namespace boolfit::reconstruct {

/// Lags, in median steps. None is 0, since an effect would then explain its cause as well as the reverse.
using Pace = std::array<double, 3>;
/// Courses are explained at each of these in turn, since fast and slow models err in different ways.
inline constexpr std::array<Pace, 3> paces{{{0.06, 0.22, 0.8}, {0.25, 0.9, 3}, {0.7, 2.6, 10}}};
inline constexpr std::size_t middle_pace = 1;

/// How a source may show in a target's courses.
struct Influence {
  enum Kind : std::uint8_t { level, inhibition, treatment, drift };

  Node source;
  Kind kind;
  /// By pace: a column for each shape that it may take, by condition and then time. Each rises with the
  /// source's activity.
  std::array<Eigen::MatrixXf, paces.size()> forms;
};

/// A level acts through a response curve and then a first-order lag, which is solved exactly over uneven
/// steps. A treatment acts as a step or a pulse. An inhibited variable has little activity, and the
/// inhibition itself is a treatment of that variable: what moves with it lies downstream.
std::vector<Influence> influences_of(Node source, const Screen& screen, const Smoothed& smoothed);

/// How a target may move without a cause, if it is not at rest at the start: it drifts, or forgets its start.
Influence drift_of(Node target, const Screen& screen, const Smoothed& smoothed);

/// No influence has more at one pace.
inline constexpr std::size_t max_forms = 15;

}  // namespace boolfit::reconstruct
