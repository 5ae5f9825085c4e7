#include "workflow/problem_value.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "boolfit/io/source.hpp"
#include "boolfit/model/error.hpp"

namespace boolfit::workflow {
namespace {

Node node_of(Node node) { return node; }
Node node_of(Literal literal) { return literal.node; }
Node node_of(Measurement measurement) { return measurement.node; }

/// Visits every list of nodes, literals or measurements, with what a message calls it.
template <class Visit>
void visit_lists(const Problem& problem, Visit visit) {
  const auto& [pkn, data, constraints] = problem;
  visit("stimuli", data.stimuli);
  visit("inhibitors", data.inhibitors);
  visit("readouts", data.readouts);
  for (const Experiment& experiment : data.experiments) {
    visit("clamps", experiment.clamps);
    for (const TimePoint& point : experiment.points) visit("measurements", point.measurements);
  }
  visit("control nodes", constraints.control_nodes);
  for (const auto& fixpoint : constraints.fixpoints) visit("steady states", fixpoint);
  for (const auto& [node, terms, stems] : constraints.partial_functions) {
    visit("partial functions", std::vector{node});
    for (const Term& term : terms) visit("terms", term);
    for (const Term& stem : stems) visit("stems", stem);
  }
}

std::string text_of(Node node) { return std::to_string(node); }
std::string text_of(Literal literal) { return fmt::format("{}={}", literal.node, literal.value); }
std::string text_of(Measurement measurement) {
  return fmt::format("{}={}", measurement.node, measurement.value);
}

}  // namespace

void check_problem(const Problem& problem) {
  visit_lists(problem, [&](const char* what, const auto& list) {
    for (std::size_t i = 0; i < list.size(); ++i)
      if (node_of(list[i]) >= problem.pkn.size() || (i && node_of(list[i - 1]) >= node_of(list[i])))
        throw InputError(
            fmt::format("the problem's {} must name nodes of the PKN, in ascending order", what));
  });
  for (const Experiment& experiment : problem.data.experiments) {
    const auto refuse = [&](const char* fault) {
      throw InputError(fmt::format("the experiment '{}' {}", experiment.name, fault));
    };
    if (experiment.points.empty()) refuse("has no time point");
    double before = -HUGE_VAL;
    for (const auto& [time, measurements] : experiment.points) {
      if (!std::isfinite(time) || time <= before) refuse("must have its times in ascending order");
      before = time;
      for (const auto [node, value] : measurements) {
        if (!(value >= 0 && value <= 1)) refuse("has a value outside [0, 1]");
        if (!std::ranges::binary_search(problem.data.readouts, node))
          refuse("measures a node that is no readout");
      }
    }
  }
}

std::string problem_digest(const Problem& problem) {
  std::string text;
  const auto add = [&](std::string_view what, const auto& list) {
    text += what;
    for (const auto& item : list) text += ' ' + text_of(item);
    text += '\n';
  };
  for (Node node = 0; node < problem.pkn.size(); ++node)
    add(problem.pkn.name(node), problem.pkn.regulators(node));
  visit_lists(problem, add);
  for (const Experiment& experiment : problem.data.experiments)
    for (const TimePoint& point : experiment.points) text += fmt::format("{} ", point.time);
  return make_source("the problem", std::move(text)).sha256;
}

}  // namespace boolfit::workflow
