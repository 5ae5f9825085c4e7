#pragma once

#include <cstdint>
#include <span>

namespace boolfit::cdcl {

/// A variable of the search, or its negation. The first variable is always true.
enum class Lit : std::uint32_t { yes = 0, no = 1 };

constexpr std::uint32_t code(Lit lit) { return static_cast<std::uint32_t>(lit); }
constexpr std::uint32_t variable(Lit lit) { return code(lit) >> 1; }
constexpr Lit operator~(Lit lit) { return Lit{code(lit) ^ 1}; }
constexpr bool positive(Lit lit) { return (code(lit) & 1) == 0; }
/// The literal that says that `lit` has `value`.
constexpr Lit with_value(Lit lit, bool value) { return value ? lit : ~lit; }

using Lits = std::span<const Lit>;

}  // namespace boolfit::cdcl
