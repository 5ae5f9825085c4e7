#pragma once

#include <stdexcept>

#include "boolfit/model/pkn.hpp"
#include "search/cdcl/solver.hpp"

namespace boolfit::search {

using cdcl::LargeVector;
using cdcl::Lit;
using cdcl::Lits;
using cdcl::Solver;
using cdcl::Status;
using cdcl::unlimited;

/// The groups of lazy assumptions.
enum Group : std::uint8_t {
  free_of_cost = 1,   ///< A soft literal is false.
  term_avoided = 2,   ///< A term that may be needless is unused.
  term_inactive = 4,  ///< A term that the enumeration has not come to is unused.
  event_shallow = 8,  ///< A node changes no more often in a step than has been explained.
  term_foreign = 16,  ///< A term outside the network being minimised is unused.
};

/// What a variable stands for. The encoder that owns the kind gives the two fields their meaning.
struct Meaning {
  enum class Kind : std::uint8_t {
    none,
    cover,   // BoxBlocker
    choice,  // FunctionEncoder
    contains,
    firing,
    long_firing,
    silence,
    separable,
    steady,  // SteadyStateEncoder
    value,   // TraceEncoder
    holds,
    yields,
    active,
    tally,  // TurnEncoder
    event,  // EventEncoder
    sees,
    phase,
    precedes,
    start,  // RestEncoder
    outcome,
    gives,
    departure,  // DepartureEncoder
    visit,
    cause,
  };

  Kind kind = Kind::none;
  std::uint32_t a = 0, b = 0;
};

using Kind = Meaning::Kind;

/// When a function is evaluated. Encoding::sees() says what its regulators can be then.
struct Moment {
  enum Kind : std::uint32_t {
    step,       ///< In a step's meta-state.
    corner,     ///< In one state of that.
    fixpoint,   ///< In a given steady state.
    event,      ///< When a node changes.
    ever,       ///< At any time of an experiment.
    departure,  ///< The same, or in its outcome, under the start rule.
    rest,       ///< In the resting state.
    surely,     ///< In every state of an outcome.
    possibly,   ///< In some state of an outcome.
    cofactor,   ///< One of the last two, with some regulators given.
  };

  static Moment unpack(std::uint32_t packed) { return {static_cast<Kind>(packed & 15), packed >> 4}; }
  std::uint32_t pack() const {
    if (index >> 28) throw std::length_error("the search has outgrown its tables");
    return index << 4 | kind;
  }

  Kind kind;
  std::uint32_t index;
};

/// A node at a value as one field of a Meaning.
constexpr std::uint32_t pack(Literal literal) { return 2 * literal.node + literal.value; }
constexpr Literal unpack_literal(std::uint32_t packed) { return {packed >> 1, (packed & 1) != 0}; }
constexpr Literal operator!(Literal literal) { return {literal.node, !literal.value}; }

/// In a table of literals that are made on demand.
constexpr Lit unmade{~0U};

}  // namespace boolfit::search
