#pragma once

#include <random>

#include "boolfit/search/identify.hpp"

namespace boolfit::brute {

/// Draws the same numbers with every standard library, which the standard distributions do not.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}
  unsigned below(std::size_t bound) { return static_cast<unsigned>(engine_() % bound); }
  unsigned between(unsigned least, unsigned most) { return least + below(most - least + 1); }
  bool percent(unsigned chance) { return below(100) < chance; }
  template <class Item>
  Item pick(const std::vector<Item>& items) {
    return items[below(items.size())];
  }

 private:
  std::mt19937_64 engine_;
};

/// What a case has besides a PKN, data, a family and a semantics. These are bits of a set.
enum Feature : unsigned {
  tolerances = 1,
  forcing = 2,
  partial_functions = 4,
  fixpoints = 8,
  control_nodes = 16,
  no_experiments = 32,
  wide_node = 64,         ///< One node has 5 to 8 regulators.
  large = 128,            ///< Some thousand networks rather than some hundred.
  false_positives = 256,  ///< The permissive family has one, which few random cases do.
  oscillating = 512,      ///< A readout turns about as often as a network can make it, or more.
  every_constraint = 31,
};

struct Case {
  Problem problem;
  IdentifyOptions options;
  Dice dice;  ///< For the test's own further choices.
};

/// A problem small enough for the brute force.
Case random_case(std::uint64_t seed, unsigned features);

/// Networks over the case's nodes. The unruly ones ignore the PKN and the rules of admissibility.
Family random_networks(Case& test, std::size_t count, bool unruly);

/// `usual` seeds from 1 on, unless BOOLFIT_SEEDS and BOOLFIT_FIRST_SEED give another count or start.
std::vector<std::uint64_t> seeds(std::uint64_t usual);

}  // namespace boolfit::brute
