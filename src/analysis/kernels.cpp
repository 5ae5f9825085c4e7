#include "analysis/kernels.hpp"

#include "parallel/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "analysis/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "parallel/floats-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boolfit::kinetics::HWY_NAMESPACE {

using namespace parallel::HWY_NAMESPACE;
static_assert(block % width == 0);

HWY_NOINLINE Pack any_power(const Law& law, const float* levels) {
  float powers[width];
  // Spare lanes repeat their neighbour.
  for (std::size_t i = 0; i < width; ++i)
    powers[i] = i && levels[i] == levels[i - 1] ? powers[i - 1] : law.power(levels[i]);
  return load(powers);
}

/// `count` packs at once, which share the work of reading the law.
template <std::size_t count, bool general>
HWY_INLINE void drive_packs(const Law& law, const float* levels, std::size_t stride, float* goals) {
  const Pack one = all(1), slack = all(law.slack), tension = one - slack;
  Pack silent[count], term[count];
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) silent[i] = term[i] = one;
  for (const Factor& factor : law.factors) {
    const float* regulator = levels + factor.literal.node * stride;
    const Pack half = all(factor.half);
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) {
      const Pack level = load(regulator + i * width), bent = hn::MulAdd(tension, level, slack);
      const Pack on = general ? any_power(law, regulator + i * width) : (level * bent) * (bent * bent);
      const Pack off = hn::NegMulAdd(half, on, half);
      term[i] = term[i] * ((factor.literal.value ? on : off) / (on + off));
    }
    if (!factor.ends_term) continue;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) {
      const Pack open = general && law.exclusive ? one : silent[i];
      silent[i] = hn::NegMulAdd(all(factor.strength) * open, term[i], silent[i]);
      term[i] = one;
    }
  }
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i)
    store(hn::NegMulAdd(all(1 - law.basal), silent[i], one), goals + i * width);
}

HWY_INLINE void drive_row(const Law& law, const float* levels, std::size_t stride, std::size_t size,
                          float* goals) {
  std::size_t i = 0;
  if (law.exponent > 0)
    for (; i < size; i += width) drive_packs<1, true>(law, levels + i, stride, goals + i);
  for (; i + 3 * width <= size; i += 3 * width) drive_packs<3, false>(law, levels + i, stride, goals + i);
  for (; i < size; i += width) drive_packs<1, false>(law, levels + i, stride, goals + i);
}

void drive(const Law& law, const float* levels, std::size_t stride, std::size_t size, float* goals) {
  drive_row(law, levels, stride, size, goals);
}

HWY_INLINE Pack stepped(Pack level, Pack before, Pack after, Pack free, Pace pace) {
  const Pack pull = hn::MulAdd(all(pace.before), before, all(pace.after) * after);
  return hn::MulAdd(hn::NegMulAdd(free, all(pace.before + pace.after), all(1)), level, free * pull);
}

void relax(float* course, const float* goals, const float* free, std::span<const Pace> paces,
           std::size_t lanes) {
  for (std::size_t lane = 0; lane < lanes; lane += width) {
    const Pack unclamped = load(free + lane);
    Pack level = load(course + lane), before = load(goals + lane);
    std::size_t at = lane;
    for (const Pace pace : paces) {
      at += lanes;
      const Pack after = load(goals + at);
      level = stepped(level, before, after, unclamped, pace);
      store(level, course + at);
      before = after;
    }
  }
}

void step_loop(std::span<const LoopNode> loop, const float* courses, std::size_t stride, std::size_t steps,
               std::size_t lanes, float* goals) {
  float* const fresh = goals + loop.size() * lanes;
  for (std::size_t n = 0; n < loop.size(); ++n)
    drive_row(*loop[n].law, courses, stride, lanes, goals + n * lanes);
  for (std::size_t step = 0; step < steps; ++step) {
    const auto move = [&](std::size_t n, const float* after) HWY_ATTR {
      const Pace pace = loop[n].paces[step];
      float *row = loop[n].course + step * lanes, *before = goals + n * lanes;
      for (std::size_t i = 0; i < lanes; i += width) {
        const Pack goal = load(after + i);
        store(stepped(load(row + i), load(before + i), goal, load(loop[n].free + i), pace), row + lanes + i);
        store(goal, before + i);
      }
    };
    // Predict as if the goals stayed, then correct each node with the newest levels.
    for (std::size_t n = 0; n < loop.size(); ++n) move(n, goals + n * lanes);
    for (std::size_t n = 0; n < loop.size(); ++n) {
      drive_row(*loop[n].law, courses + (step + 1) * lanes, stride, lanes, fresh);
      move(n, fresh);
    }
  }
}

Moments gather(const float* course, const std::int32_t* places, const float* values, const float* weights,
               std::size_t size, float* picked) {
  Pack levels = all(0), squares = levels, products = levels;
  for (std::size_t i = 0; i < size; i += width) {
    const Pack level = load(weights + i) * load(course + places[i / block] + i % block);
    store(level, picked + i);
    levels = levels + level;
    squares = hn::MulAdd(level, level, squares);
    products = hn::MulAdd(level, load(values + i), products);
  }
  return {total(levels), total(squares), total(products)};
}

float misfit(float* levels, const float* values, const float* weights, std::size_t size, float floor,
             float span, float scale) {
  Pack squares = all(0);
  for (std::size_t i = 0; i < size; i += width) {
    const Pack error = (hn::MulAdd(all(span), load(levels + i), all(floor)) - load(values + i)) *
                       (all(scale) * load(weights + i));
    store(error, levels + i);
    squares = hn::MulAdd(error, error, squares);
  }
  return total(squares);
}

void differentiate(float* nudged, const float* base, std::size_t size, float nudge) {
  for (std::size_t i = 0; i < size; i += width)
    store((load(nudged + i) - load(base + i)) * all(1 / nudge), nudged + i);
}

float dot(const float* a, const float* b, std::size_t size) {
  // Several sums at once, since each addition waits for the one before it.
  Pack sums[4] = {all(0), all(0), all(0), all(0)};
  std::size_t i = 0;
  for (; i + 4 * width <= size; i += 4 * width)
#pragma GCC unroll 4
    for (std::size_t k = 0; k < 4; ++k)
      sums[k] = hn::MulAdd(load(a + i + k * width), load(b + i + k * width), sums[k]);
  for (; i < size; i += width) sums[0] = hn::MulAdd(load(a + i), load(b + i), sums[0]);
  return total(sums[0] + sums[1] + (sums[2] + sums[3]));
}

}  // namespace boolfit::kinetics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boolfit::kinetics {

void drive(const Law& law, const float* levels, std::size_t stride, std::size_t size, float* goals) {
  BOOLFIT_WIDEST(drive)(law, levels, stride, size, goals);
}

void relax(float* course, const float* goals, const float* free, std::span<const Pace> paces,
           std::size_t lanes) {
  BOOLFIT_WIDEST(relax)(course, goals, free, paces, lanes);
}

void step_loop(std::span<const LoopNode> loop, const float* courses, std::size_t stride, std::size_t steps,
               std::size_t lanes, float* goals) {
  BOOLFIT_WIDEST(step_loop)(loop, courses, stride, steps, lanes, goals);
}

Moments gather(const float* course, const std::int32_t* places, const float* values, const float* weights,
               std::size_t size, float* picked) {
  return BOOLFIT_WIDEST(gather)(course, places, values, weights, size, picked);
}

float misfit(float* levels, const float* values, const float* weights, std::size_t size, float floor,
             float span, float scale) {
  return BOOLFIT_WIDEST(misfit)(levels, values, weights, size, floor, span, scale);
}

void differentiate(float* nudged, const float* base, std::size_t size, float nudge) {
  BOOLFIT_WIDEST(differentiate)(nudged, base, size, nudge);
}

float dot(const float* a, const float* b, std::size_t size) { return BOOLFIT_WIDEST(dot)(a, b, size); }

}  // namespace boolfit::kinetics
#endif
