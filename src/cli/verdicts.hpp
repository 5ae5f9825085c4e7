#pragma once

#include <array>

#include "boolfit/search/fit.hpp"

namespace boolfit::cli {

enum class Verdict { true_positive, false_positive, undecided, no_steady_state };

inline constexpr std::array verdict_names{"true positive", "false positive", "undecided", "no steady state"};

/// The step that a false positive cannot make.
struct BlockedStep {
  std::string experiment;
  double from = 0, to = 0;
};

/// What `validate` says of one network.
struct Judgement {
  std::size_t row = 0, size = 0;
  Verdict verdict = Verdict::undecided;
  std::optional<Weight> permissive_weight, weight;
  Weight bound = 0;
  std::optional<double> rmse;
  std::optional<BlockedStep> obstacle;
};

class Validation {
 public:
  explicit Validation(std::vector<Judgement> judgements);

  const std::vector<Judgement>& judgements() const { return judgements_; }
  std::size_t count(Verdict verdict) const { return counts_[static_cast<int>(verdict)]; }
  std::optional<Weight> best_weight() const { return best_weight_; }
  /// No network of unknown weight can do better.
  bool best_proved() const { return best_proved_; }
  bool is_best(const Judgement& judgement) const { return best_weight_ && judgement.weight == best_weight_; }

  /// A line for each network, for the terminal.
  std::string table() const;
  std::string csv() const;
  std::string best_summary() const;
  std::string closing_line() const;

 private:
  std::vector<Judgement> judgements_;
  std::array<std::size_t, verdict_names.size()> counts_{};
  std::optional<Weight> best_weight_;
  bool best_proved_ = false;
};

/// The true-positive rate as caspots words it, for scripts that read it.
std::string rate_line(std::size_t true_positives, std::size_t checked, std::size_t undecided);

/// `stopped` says that the work was cancelled, which explains any missing permissive weight.
Validation judge(const Problem& problem, const Family& networks, const std::vector<Fit>& fits,
                 std::size_t first_row, bool stopped);

}  // namespace boolfit::cli
