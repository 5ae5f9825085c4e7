#include "analysis/kernels.hpp"

#include <type_traits>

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

/// Calls `work` for each stretch of `size` floats, with its start and, as a type, its number of packs.
template <class Work>
HWY_INLINE void in_stretches(std::size_t size, Work work) {
  std::size_t i = 0;
  for (; i + 3 * width <= size; i += 3 * width) work(i, std::integral_constant<std::size_t, 3>());
  if (i + 2 * width == size) work(i, std::integral_constant<std::size_t, 2>());
  if (i + width == size) work(i, std::integral_constant<std::size_t, 1>());
}

template <std::size_t count>
HWY_INLINE void drive_stretch(const Law& law, const float* levels, std::size_t stride, float* goals) {
  if (law.exponent > 0) [[unlikely]]
    for (std::size_t i = 0; i < count * width; i += width)
      drive_packs<1, true>(law, levels + i, stride, goals + i);
  else
    drive_packs<count, false>(law, levels, stride, goals);
}

void drive(const Law& law, const float* levels, std::size_t stride, std::size_t size, float* goals) {
  in_stretches(size, [&](std::size_t i, auto count)
                         HWY_ATTR { drive_stretch<count>(law, levels + i, stride, goals + i); });
}

HWY_INLINE Pack stepped(Pack level, Pack before, Pack after, Pack free, Pace pace) {
  const Pack pull = hn::MulAdd(all(pace.before), before, all(pace.after) * after);
  return hn::MulAdd(hn::NegMulAdd(free, all(pace.before + pace.after), all(1)), level, free * pull);
}

void relax(float* course, const float* goals, const float* free, std::span<const Pace> paces,
           std::size_t lanes) {
  // Each step waits for the one before it, so several packs go side by side.
  in_stretches(lanes, [&](std::size_t at, auto count) HWY_ATTR {
    Pack unclamped[count], level[count], before[count];
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) {
      unclamped[i] = load(free + at + i * width);
      level[i] = load(course + at + i * width);
      before[i] = load(goals + at + i * width);
    }
    for (const Pace pace : paces) {
      at += lanes;
#pragma GCC unroll 4
      for (std::size_t i = 0; i < count; ++i) {
        const Pack after = load(goals + at + i * width);
        level[i] = stepped(level[i], before[i], after, unclamped[i], pace);
        before[i] = after;
        store(level[i], course + at + i * width);
      }
    }
  });
}

void rest_loop(std::span<const LoopNode> loop, const float* rests, std::size_t stride, int passes) {
  float goal[width];
  for (int pass = 0; pass < passes; ++pass) {
    for (const LoopNode& node : loop) {
      if (node.stimulus) continue;
      drive_stretch<1>(*node.law, rests, stride, goal);
      const Pack level = (load(node.course - block) + load(goal)) * all(0.5);
      for (std::size_t i = 0; i < block; i += width) store(level, node.course - block + i);
    }
  }
}

void step_loop(std::span<const LoopNode> loop, const float* courses, std::size_t stride, std::size_t steps,
               std::size_t lanes, float* goals) {
  in_stretches(lanes, [=](std::size_t lane, auto count) HWY_ATTR {
    const auto move = [&](std::size_t n, std::size_t step, const float* after) HWY_ATTR {
      const Pace pace = loop[n].paces[step];
      const float* free = loop[n].free + lane;
      float *row = loop[n].course + step * lanes + lane, *before = goals + n * lanes;
#pragma GCC unroll 4
      for (std::size_t i = 0; i < count * width; i += width) {
        const Pack goal = load(after + i);
        store(stepped(load(row + i), load(before + i), goal, load(free + i), pace), row + lanes + i);
        store(goal, before + i);
      }
    };
    for (std::size_t n = 0; n < loop.size(); ++n)
      drive_stretch<count>(*loop[n].law, courses + lane, stride, goals + n * lanes);
    for (std::size_t step = 0; step < steps; ++step) {
      // Predict as if the goals stayed, then correct each node with the newest levels.
      for (std::size_t n = 0; n < loop.size(); ++n) move(n, step, goals + n * lanes);
      for (std::size_t n = 0; n < loop.size(); ++n) {
        float fresh[count * width];
        drive_stretch<count>(*loop[n].law, courses + (step + 1) * lanes + lane, stride, fresh);
        move(n, step, fresh);
      }
    }
  });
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

void rest_loop(std::span<const LoopNode> loop, const float* rests, std::size_t stride, int passes) {
  BOOLFIT_WIDEST(rest_loop)(loop, rests, stride, passes);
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
