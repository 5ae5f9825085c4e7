#pragma once

#include <bitset>

#include "analysis/plate.hpp"
#include "boolfit/analysis/ensemble.hpp"

namespace boolfit {

/// How far a panel of networks disagrees on whether each readout ends changed, summed over the conditions. To
/// see a readout under one condition settles it under others too, as far as the panel's answers go together.
/// That is reckoned by linear regression, so it needs no guess at what the experiment will show.
class Disagreement {
 public:
  /// The panel is a sample of both ensembles.
  Disagreement(const Ensemble& listed, const Ensemble& rivals, const std::vector<Plate>& plates,
               const std::vector<Node>& readouts, const FitOptions& options);

  /// By condition, the share that remains after it and those performed so far, to four decimals.
  std::vector<double> remaining(const FitOptions& options) const;
  void perform(std::size_t condition);
  /// Adds the readouts on which the panel disagrees most there. `readouts` stays sorted.
  void add_disputed(std::size_t condition, std::vector<Node>& readouts) const;

 private:
  static constexpr std::size_t seats = 128;

  struct Readout {
    Node node = 0;
    std::vector<std::bitset<seats>> changed;  ///< By condition and member.
    std::vector<float> share;                 ///< Of the members, by condition.
    /// Columns of a Cholesky factor: by performed condition, what it explains of each condition.
    std::vector<std::vector<float>> explained;
  };

  /// Given the conditions performed.
  double covariance(const Readout& readout, std::size_t first, std::size_t second) const;
  double gain(const Readout& readout, std::size_t condition) const;

  std::size_t members_ = 0, conditions_ = 0;
  std::vector<Readout> readouts_;
  std::vector<std::size_t> targets_;  ///< The conditions summed over: all, or a sample.
  std::vector<bool> performed_;
  double initial_ = 0, settled_ = 0;
};

}  // namespace boolfit
