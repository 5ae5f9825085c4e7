#include "dynamics/landscape_kernels.hpp"

#include "parallel/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/landscape_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace boolfit::landscape::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void tabulate_images(std::span<const SmallNetwork::Term> terms, std::span<std::uint16_t> images) {
  constexpr hn::CappedTag<std::uint16_t, 16> words;
  const auto step = hn::Set(words, hn::MaxLanes(words));
  for (const SmallNetwork::Term& term : terms) {
    const auto target = hn::Set(words, static_cast<std::uint16_t>(term.target)),
               tested = hn::Set(words, static_cast<std::uint16_t>(term.tested)),
               values = hn::Set(words, static_cast<std::uint16_t>(term.values));
    auto states = hn::Iota(words, 0);
    for (std::size_t i = 0; i < images.size(); i += hn::MaxLanes(words), states += step)
      hn::StoreU(hn::LoadU(words, &images[i]) | hn::IfThenElseZero((states & tested) == values, target),
                 words, &images[i]);
  }
}

void least_costs(const Component& component, Landscape::Cost* ahead, Landscape::Cost* here) {
  constexpr hn::CappedTag<Landscape::Cost, block_lanes> costs;
  const auto [states, successors, marks, rows, low, high, lanes] = component;
  for (std::size_t lane = 0; lane < lanes; lane += hn::MaxLanes(costs)) {
    auto later = hn::Set(costs, boundless), own = later;
    for (const Landscape::Packed next : successors)
      if (const std::int32_t mark = marks[next]; mark < 0)
        later = hn::Min(later, hn::LoadU(costs, rows + ~mark + lane));
    for (const Landscape::Open& open : states)
      own = hn::Min(own, hn::LoadU(costs, low + (open.state & 255) * lanes + lane) +
                             hn::LoadU(costs, high + (open.state >> 8) * lanes + lane));
    hn::StoreU(later, costs, ahead + lane);
    hn::StoreU(own, costs, here + lane);
  }
}

}  // namespace boolfit::landscape::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boolfit::landscape {

void tabulate_images(std::span<const SmallNetwork::Term> terms, std::span<std::uint16_t> images) {
  BOOLFIT_WIDEST(tabulate_images)(terms, images);
}

void least_costs(const Component& component, Landscape::Cost* ahead, Landscape::Cost* here) {
  BOOLFIT_WIDEST(least_costs)(component, ahead, here);
}

}  // namespace boolfit::landscape
#endif
