#pragma once

#include <span>
#include <string_view>

#include "boolfit/analysis/random.hpp"
#include "boolfit/model/problem.hpp"

namespace boolfit {

/// The most treatments of each kind that one experiment may apply.
struct Budget {
  std::size_t stimuli = 2, inhibitors = 1;
};

inline constexpr std::size_t max_conditions = 100'000;

/// The stimuli and inhibitors at hand, and the conditions made from them: experiments with no time points.
/// A treatment is a literal, true for a stimulus and false for an inhibitor.
class Treatments {
 public:
  /// Keeps a reference to `pkn`. With `clamp_unapplied`, unapplied stimuli that have regulators are off too.
  Treatments(const Pkn& pkn, std::vector<Node> stimuli, std::vector<Node> inhibitors, bool clamp_unapplied);

  Experiment condition(std::vector<Literal> applied) const;
  /// From `egf + raf1i`, or `none`. Any node of the PKN may be treated. Throws InputError.
  Experiment parse(std::string_view text) const;
  /// Every condition within the budget that clamps otherwise than each of `measured`, the simplest first.
  /// Throws InputError past `max_conditions`.
  std::vector<Experiment> unmeasured(Budget budget, std::span<const Experiment> measured = {}) const;
  /// Different conditions, in which each stimulus is applied half the time, with at most one inhibitor.
  /// Throws InputError if there are not so many.
  std::vector<Experiment> draw(std::size_t count, Random& random) const;

  /// A data set of `conditions`, whose stimuli and inhibitors are these and any others that they apply.
  Dataset dataset(std::vector<Experiment> conditions, std::vector<Node> readouts) const;

 private:
  std::optional<Literal> treatment(std::string_view word) const;
  bool off_unless_applied(Node node) const;

  const Pkn& pkn_;
  std::vector<Node> stimuli_, inhibitors_;
  bool clamp_unapplied_;
};

/// `given`, ascending; without any, every time point of `data`; without those, 0 to 10. Throws InputError.
std::vector<double> schedule(std::vector<double> given, const Dataset& data);

/// The nodes of these names, sorted. Throws InputError for a name that the PKN lacks.
std::vector<Node> named_nodes(const Pkn& pkn, const std::vector<std::string>& names);

}  // namespace boolfit
