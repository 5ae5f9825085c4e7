#pragma once

#include "boolfit/analysis/control.hpp"
#include "boolfit/workflow/study.hpp"

namespace boolfit::workflow {

/// Without data and networks, `problem.pkn` is a model, whose inputs are the stimuli.
struct ControlRequest : StudyRequest {
  std::vector<std::string> goal;   ///< Such as `erk=0`.
  std::string condition = "none";  ///< Such as `egf+meki`.
  /// Such as `mek`, or `mek=0` for inhibition only. By default, every node that is neither a stimulus nor
  /// named elsewhere in the request.
  std::vector<std::string> candidates;
  std::vector<std::string> keep;
  std::size_t max_size = ControlQuestion().max_size;
  std::size_t sample = 10'000;  ///< The most networks to use; 0: all.
  std::string output_path;      ///< If named, every set is written there as CSV.
};

struct ControlResult : StudyResult {
  ControlQuestion question;
  std::string condition;  ///< Its name.
  std::size_t used = 0;   ///< Of the networks.
  Controls controls;
};

/// Finds the minimal sets of interventions after which a goal holds for good.
ControlResult control(const ControlRequest& request, const Monitor& monitor = {});

std::string summary(const ControlResult& result);
std::string json(const ControlResult& result);

}  // namespace boolfit::workflow
