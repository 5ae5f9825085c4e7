#pragma once

#include <span>

#include "dynamics/landscape.hpp"

/// Landscape's inner loops, on the widest vectors that the processor has.
namespace boolfit::landscape {

/// A row's length is a multiple of this.
inline constexpr std::size_t block_lanes = 8;
inline constexpr Landscape::Cost boundless = 1 << 30;

/// Adds each term's target to the image of every state that makes it true. `images` has a multiple of 16
/// states.
void tabulate_images(std::span<const SmallNetwork::Term> terms, std::span<std::uint16_t> images);

/// A set of mutually reachable states, with the tables that give their costs.
struct Component {
  std::span<const Landscape::Open> states;
  std::span<const Landscape::Packed> successors;
  const std::int32_t* marks;
  const Landscape::Cost *rows, *low, *high;
  std::size_t lanes;
};

/// By lane, the least of the closed successors' rows, and the least of the states' own costs.
void least_costs(const Component& component, Landscape::Cost* ahead, Landscape::Cost* here);

}  // namespace boolfit::landscape
