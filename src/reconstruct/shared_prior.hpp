#pragma once

#include <array>

#include "boolfit/model/pkn.hpp"
#include "reconstruct/chain.hpp"
#include "reconstruct/prior_odds.hpp"

namespace boolfit::reconstruct {

/// What a target's recent chains found; older ones fade.
struct Findings {
  void absorb(const ChainSummary& summary);

  Node target = 0;
  std::vector<float> sources;  ///< The share of models that use each. Empty before the first chain.
  std::vector<std::pair<Factor, float>> factors;  ///< Likewise, but for those that are rare.
};

/// What targets learn from each other: a regulator of some is likely to regulate more, and after the same
/// delay; response curves and the rate of unknown perturbations are common to all.
class SharedPrior {
 public:
  SharedPrior(const TimeCourses& data, const Dictionary& dictionary, const std::vector<Findings>& all,
              const PriorOdds& known);

  /// Leaves out the target's own findings, which must be as they were at construction.
  ModelPrior for_target(const Findings& own) const;

 private:
  using DelayCounts = std::array<double, Dictionary::delays>;

  bool is_regulator(std::size_t source, Node target) const;
  void count_delays(const Findings& findings, double weight, std::vector<DelayCounts>& counts) const;
  double edge_probability(std::size_t source, const Findings& own) const;

  const TimeCourses& data_;
  const Dictionary& dictionary_;
  const PriorOdds& known_;
  double targets_;
  std::vector<double> out_degrees_;
  std::vector<DelayCounts> delay_counts_;  // By variable.
  DelayCounts delay_shares_;
  std::array<double, Dictionary::curves> curve_shares_;
  double perturbed_share_;
};

/// Half for what the prior allows and half for what has been found, both flattened. Sums to 1.
std::vector<float> make_proposal(const Dictionary& dictionary, const ModelPrior& prior, const Findings& own);

}  // namespace boolfit::reconstruct
