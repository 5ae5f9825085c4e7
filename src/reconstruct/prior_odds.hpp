#pragma once

#include <Eigen/Core>

#include "boolfit/reconstruct/prior.hpp"

namespace boolfit::reconstruct {

/// A prior, trusted as far as the data bear it out.
class PriorOdds {
 public:
  PriorOdds() = default;
  /// `found` has the scores without the prior, by source and target. Models that often miss true edges agree
  /// with a prior less than it deserves, and `gain` makes up for that. `prior` must outlive this.
  PriorOdds(const EdgePrior& prior, const Eigen::ArrayXXf& found, double gain);

  const PriorTrust& trust() const { return trust_; }
  /// What the odds of an edge are multiplied by. It is 1 on average, and where the prior says nothing.
  float operator()(Node source, Node target) const;

 private:
  const EdgePrior* prior_ = nullptr;
  PriorTrust trust_;
  double mean_odds_ = 1;
};

}  // namespace boolfit::reconstruct
