#pragma once

#include <atomic>
#include <stdexcept>

namespace boolfit {

/// A fault in what the user gave. The message names the cause and the way out.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Thrown once a `cancel` flag is set, by work whose partial result would be of no use.
struct Cancelled : std::exception {
  const char* what() const noexcept override { return "cancelled"; }
};

inline void throw_if_cancelled(const std::atomic<bool>* cancel) {
  if (cancel && cancel->load(std::memory_order_relaxed)) throw Cancelled();
}

}  // namespace boolfit
