#include "boolfit/report/report.hpp"

#include "boolfit/model/rest.hpp"
#include "report/findings.hpp"
#include "report/layout.hpp"

namespace boolfit {
namespace {

using Contradictions = std::map<std::tuple<std::size_t, std::size_t, Node>, Contradiction>;

/// Whether a resting measurement pays for where its experiment ends up.
bool unsettled(const Ending& ending, Measurement measurement, int factor) {
  const Reading reading(measurement.value, factor);
  return ending.open[measurement.node] ? open_payment(reading.payment, factor) > 0
                                       : ending.state[measurement.node] != reading.value;
}

Contradictions contradicted_by(const Witness& witness, const Dataset& data, int factor) {
  Contradictions found;
  for (std::size_t e = 0; e < data.experiments.size(); ++e) {
    const Experiment& experiment = data.experiments[e];
    const auto resting = resting_measurements(experiment, factor);
    for (std::size_t t = 0; t < experiment.points.size(); ++t) {
      for (std::size_t i = 0; i < experiment.points[t].measurements.size(); ++i) {
        const Measurement m = experiment.points[t].measurements[i];
        if (experiment.clamp(m.node)) continue;
        const bool missed = witness.trace[e][t][m.node] != Reading(m.value, factor).value;
        if (missed || (resting[t][i] && !witness.endings.empty() && unsettled(witness.endings[e], m, factor)))
          found[{e, t, m.node}] = {{e, t, m, false, missed, !missed}, true};
      }
    }
  }
  return found;
}

void find_contradictions(Findings& findings, const ClosestFit& best, const FitOptions& options) {
  if (best.score == 0) return;
  const Problem& problem = findings.problem;
  Contradictions found = contradicted_by(best.witness, problem.data, options.factor);
  const Suspects suspects = find_suspects(problem, findings.family.select(best.ties), best.score, options);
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
  // The drawing comes first, since it is the quicker part when time is short.
  try {
    findings.drawing = family_figure(problem, networks, findings.frequencies, options);
  } catch (const LayoutError& error) {
    findings.drawing.omitted = std::string("The family is not drawn: ") + error.what() + ".";
    report.warnings.push_back(findings.drawing.omitted);
  }
  findings.best = best_fit(problem, networks, options.fitted_networks, options);
  if (findings.best) find_contradictions(findings, *findings.best, options);
  findings.plots =
      data_figure(problem, findings.best ? &findings.best->witness.trace : nullptr, findings.contradictions);
  report.page = html_page(findings, provenance);
  report.parts = csv_tables(findings);
  if (!findings.drawing.svg.empty()) report.parts.emplace_back("family.svg", std::move(findings.drawing.svg));
  if (!findings.plots.svg.empty()) report.parts.emplace_back("fit.svg", std::move(findings.plots.svg));
  return report;
}

}  // namespace boolfit
