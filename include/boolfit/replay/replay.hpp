#pragma once

#include <stdexcept>

#include "boolfit/search/fit.hpp"

namespace boolfit {

/// A witness that proves nothing. The message names the first fault.
class InvalidWitness : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Checks a witness by plain simulation and returns what its trace pays. Throws InvalidWitness.
/// It takes types from the search but no code, so that a fault there cannot hide itself here.
Weight replay(const Problem& problem, const Network& network, const Witness& witness, Semantics semantics,
              int factor);

}  // namespace boolfit
