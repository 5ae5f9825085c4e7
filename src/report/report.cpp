#include "boolfit/report/report.hpp"

#include "report/findings.hpp"
#include "report/layout.hpp"

namespace boolfit {
namespace {

void find_contradictions(Findings& findings, const ClosestFit& best, const FitOptions& options) {
  if (best.weight == 0) return;
  const Problem& problem = findings.problem;
  std::map<std::tuple<std::size_t, std::size_t, Node>, Contradiction> found;
  for (std::size_t e = 0; e < problem.data.experiments.size(); ++e) {
    const Experiment& experiment = problem.data.experiments[e];
    for (std::size_t t = 0; t < experiment.points.size(); ++t)
      for (const Measurement& m : experiment.points[t].measurements)
        if (!experiment.clamp(m.node) && best.trace[e][t][m.node] != Reading(m.value, options.factor).value)
          found[{e, t, m.node}] = {{e, t, m, false}, true};
  }
  const Suspects suspects = find_suspects(problem, findings.family.select(best.ties), best.weight, options);
  if (suspects.proved) {
    findings.examined = best.ties.size();
    for (const Suspect& suspect : suspects.measurements)
      found[{suspect.experiment, suspect.point, suspect.measurement.node}].suspect = suspect;
  }
  for (const auto& [place, contradiction] : found) findings.contradictions.push_back(contradiction);
}

}  // namespace

Report make_report(const Problem& problem, const Family& networks, const Provenance& provenance,
                   const ReportOptions& options) {
  Report report;
  Findings findings{problem, networks, options.factor, frequencies(networks)};
  findings.best = best_fit(problem, networks, options.fitted_networks, options);
  if (findings.best) find_contradictions(findings, *findings.best, options);
  findings.plots =
      data_figure(problem, findings.best ? &findings.best->trace : nullptr, findings.contradictions);
  try {
    findings.drawing = family_figure(problem, networks, findings.frequencies, options.max_edges);
  } catch (const LayoutError& error) {
    findings.drawing.omitted = std::string("The family is not drawn: ") + error.what() + ".";
    report.warnings.push_back(findings.drawing.omitted);
  }
  report.page = html_page(findings, provenance);
  report.parts = csv_tables(findings);
  if (!findings.drawing.svg.empty()) report.parts.emplace_back("family.svg", std::move(findings.drawing.svg));
  if (!findings.plots.svg.empty()) report.parts.emplace_back("fit.svg", std::move(findings.plots.svg));
  return report;
}

}  // namespace boolfit
