#pragma once

// Include this before Highway. A file's kernels are then compiled for each of a few instruction sets, and
// BOOLFIT_WIDEST(kernel) is the best one that the processor has.
//
// Only Highway's headers are used. Its own dispatcher is in a shared library, which in version 1.0.3
// calibrates a timer as it loads; that takes 3 ms, longer than a small problem does.

// The kernels' blocks are 256 bits wide.
#define HWY_DISABLED_TARGETS \
  (HWY_AVX3 | HWY_AVX3_DL | HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)

namespace boolfit::parallel {

#ifdef __x86_64__
// Asked once, since some kernels run for only a few dozen instructions.
inline const bool has_avx2 =
    (__builtin_cpu_init(),
     __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"));
#endif

template <class Kernel>
Kernel* widest(Kernel* baseline, [[maybe_unused]] decltype(baseline) sse4,
               [[maybe_unused]] decltype(baseline) avx2) {
#ifdef __x86_64__
  if (avx2 && has_avx2) return avx2;
  if (sse4 && __builtin_cpu_supports("sse4.2")) return sse4;
#endif
  return baseline;
}

}  // namespace boolfit::parallel

#define BOOLFIT_WIDEST(kernel) \
  boolfit::parallel::widest(&HWY_STATIC_DISPATCH(kernel), HWY_CHOOSE_SSE4(kernel), HWY_CHOOSE_AVX2(kernel))
