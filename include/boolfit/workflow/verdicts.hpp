#pragma once

#include <array>

#include "boolfit/search/fit.hpp"

namespace boolfit::workflow {

enum class Verdict {
  true_positive,   ///< Its two weights agree, and it reaches the optimum.
  false_positive,  ///< Its exact weight is above its permissive one.
  undecided,
  no_steady_state,  ///< It breaks a steady-state constraint, or has no resting state.
  not_optimal,      ///< Its two weights agree, but other networks score less.
};

/// The step that a false positive cannot make.
struct BlockedStep {
  std::string experiment;
  double from = 0;
  std::optional<double> to;  ///< Empty for the step from the last time point to the outcome.
};

/// What `validate` says of one network.
struct Judgement {
  std::size_t row = 0, size = 0;
  Verdict verdict = Verdict::undecided;
  std::optional<Weight> permissive_weight, weight;
  Weight bound = 0;  ///< A lower one on `weight`.
  std::optional<double> rmse;
  std::optional<BlockedStep> obstacle;
};

class Validation {
 public:
  Validation() = default;
  Validation(std::vector<Judgement> judgements, Weight size_price);

  const std::vector<Judgement>& judgements() const { return judgements_; }
  std::size_t count(Verdict verdict) const { return counts_[static_cast<int>(verdict)]; }
  std::optional<Weight> score(const Judgement& judgement) const;
  /// A lower bound on it.
  Weight score_bound(const Judgement& judgement) const;
  /// The smallest network of least known score; null if no weight is known.
  const Judgement* best() const { return best_ ? &judgements_[*best_] : nullptr; }
  std::optional<Weight> best_score() const { return best_ ? score(judgements_[*best_]) : std::nullopt; }
  /// No network of unknown weight can do better.
  bool best_proved() const { return best_proved_; }
  bool is_best(const Judgement& judgement) const { return best_ && score(judgement) == best_score(); }

  /// A line for each network, for the terminal.
  std::string table() const;
  std::string csv() const;
  std::string best_summary() const;
  /// The true-positive rate as caspots words it, for scripts that read it.
  std::string closing_line() const;

 private:
  std::vector<Judgement> judgements_;
  Weight size_price_ = 0;
  std::array<std::size_t, 5> counts_{};
  std::optional<std::size_t> best_;
  bool best_proved_ = false;
};

}  // namespace boolfit::workflow
