// Packs of floats for kernels. Include this after <hwy/highway.h>. It is read once for each instruction set,
// hence Highway's toggle in place of `#pragma once`.
#if defined(BOOLFIT_FLOATS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BOOLFIT_FLOATS_INL
#undef BOOLFIT_FLOATS_INL
#else
#define BOOLFIT_FLOATS_INL
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace boolfit::parallel::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// At most 256 bits, so that arrays padded to eight floats suit every instruction set.
inline constexpr hn::CappedTag<float, 8> floats;
inline constexpr std::size_t width = hn::MaxLanes(floats);
using Pack = hn::Vec<decltype(floats)>;

HWY_INLINE Pack all(float value) { return hn::Set(floats, value); }
HWY_INLINE Pack load(const float* at) { return hn::LoadU(floats, at); }
HWY_INLINE void store(Pack pack, float* at) { hn::StoreU(pack, floats, at); }
HWY_INLINE float total(Pack pack) { return hn::GetLane(hn::SumOfLanes(floats, pack)); }

}  // namespace boolfit::parallel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
