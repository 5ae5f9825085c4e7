#include "workflow/variants.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "boolfit/analysis/misfit.hpp"
#include "io/text.hpp"
#include "workflow/options.hpp"

namespace boolfit::workflow {

void check_variants(const VariantRequest& request) {
  check_fit(request);
  check_range("--max-clause-length", request.max_clause_length, 0, 1e9);
  check_range("--effort", request.effort, 0, 1e6);
  check_range("--evidence", request.evidence, 1, 1e9);
}

IdentifyOptions variant_options(const VariantRequest& request, VariantResult& result, Job& job) {
  // Of identify's budget, for a problem of the usual size. These commands make several searches, and go on to
  // improve on them.
  constexpr double usual_effort = 0.0167, usual_edges = 70;
  const Problem& problem = result.inputs.problem;
  if (problem.data.experiments.empty()) throw InputError("there are no experiments to fit");
  IdentifyOptions options;
  static_cast<FitOptions&>(options) = settle_options(request, result, job);
  options.max_clause_length = request.max_clause_length;
  options.fully_controllable = request.fully_controllable;
  options.effort =
      request.effort * usual_effort *
      std::clamp(static_cast<double>(problem.pkn.edge_count()) / usual_edges, 1.0, 1 / usual_effort);
  result.evidence = request.evidence.value_or(default_evidence(problem.data, options.factor));
  return options;
}

std::function<void(const char*, std::size_t, std::size_t)> step_reporter(Job& job) {
  return [&job](const char* phase, std::size_t done, std::size_t total) {
    job.report({.phase = phase, .done = static_cast<double>(done), .total = total});
  };
}

std::string describe_measurements(const std::vector<Suspect>& suspects, const Problem& problem) {
  std::vector<std::string> readouts, experiments;
  const auto note = [](std::vector<std::string>& names, const std::string& name) {
    if (!std::ranges::contains(names, name)) names.push_back(name);
  };
  for (const Suspect& suspect : suspects) {
    note(readouts, problem.pkn.name(suspect.measurement.node));
    note(experiments, problem.data.experiments[suspect.experiment].name);
  }
  return fmt::format("{} of {}, under {}", counted(suspects.size(), "measurement"), listing(readouts, 4),
                     listing(experiments, 3));
}

Json measurements_json(const std::vector<Suspect>& suspects, const Problem& problem) {
  auto list = Json::array();
  for (const Suspect& suspect : suspects) {
    const Experiment& experiment = problem.data.experiments[suspect.experiment];
    list.push_back({{"experiment", experiment.name},
                    {"time", experiment.points[suspect.point].time},
                    {"readout", problem.pkn.name(suspect.measurement.node)},
                    {"value", suspect.measurement.value}});
  }
  return list;
}

}  // namespace boolfit::workflow
