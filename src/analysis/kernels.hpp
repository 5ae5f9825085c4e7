#pragma once

#include "analysis/integrator.hpp"

/// The inner loops of the integrator and of the kinetic fit. Sizes are whole blocks.
namespace boolfit::kinetics {

/// The levels that a node moves towards. Regulator `u`'s own are at `levels + u * stride`.
void drive(const Law& law, const float* levels, std::size_t stride, std::size_t size, float* goals);

/// Fills rows 1 to `paces.size()` of `course` from its row 0, and from as many rows of `goals`.
void relax(float* course, const float* goals, const float* free, std::span<const Pace> paces,
           std::size_t lanes);

/// One node of a feedback loop, as `step_loop` needs it.
struct LoopNode {
  const Law* law;
  float* course;  ///< Its resting level fills the block before this.
  const float* free;
  const Pace* paces;
  bool stimulus;
};

/// Moves each resting level but a stimulus's half way to its goal, `passes` times over.
void rest_loop(std::span<const LoopNode> loop, const float* rests, std::size_t stride, int passes);

/// Runs a loop from row 0 of its courses. `goals` is room for a row for each node.
void step_loop(std::span<const LoopNode> loop, const float* courses, std::size_t stride, std::size_t steps,
               std::size_t lanes, float* goals);

/// Sums over a readout's measurements.
struct Moments {
  float levels, squares, products;
};

/// Picks the blocks at `places` out of `course`. `weights` are 1, or 0 where nothing was measured.
Moments gather(const float* course, const std::int32_t* places, const float* values, const float* weights,
               std::size_t size, float* picked);

/// Replaces each level by `scale * (floor + span * level - value)`, and returns the sum of their squares.
float misfit(float* levels, const float* values, const float* weights, std::size_t size, float floor,
             float span, float scale);

/// Replaces `nudged` by the slope that leads to it from `base`.
void differentiate(float* nudged, const float* base, std::size_t size, float nudge);

float dot(const float* a, const float* b, std::size_t size);

}  // namespace boolfit::kinetics
