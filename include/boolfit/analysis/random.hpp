#pragma once

#include <cstdint>
#include <random>
#include <utility>
#include <vector>

namespace boolfit {

/// Draws that repeat with any standard library, which the standard distributions do not promise.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }
  /// In [0, bound), for a bound of at most 2^32.
  std::size_t below(std::size_t bound) { return ((bits() >> 32) * bound) >> 32; }
  /// In [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  bool chance(double probability) { return uniform() < probability; }
  double normal();
  std::uint64_t poisson(double mean);

  template <class Item>
  void shuffle(std::vector<Item>& items) {
    for (std::size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }
  /// `count` different numbers below `bound`, or all of them, ascending.
  std::vector<std::size_t> choose(std::size_t count, std::size_t bound);

 private:
  std::mt19937_64 engine_;
};

}  // namespace boolfit
