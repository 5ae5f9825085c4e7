#pragma once

#include <stdexcept>

namespace boolfit {

/// A fault in what the user gave. The message names the cause and the way out.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace boolfit
