#include "boolfit/io/table.hpp"
#include "report/findings.hpp"
#include "report/markup.hpp"

namespace boolfit {
namespace {

std::string term_cells(const Findings& findings, TermId id) {
  const auto& [target, term] = findings.family.terms()[id];
  const std::size_t networks = findings.frequencies.terms[id];
  return fmt::format("{},{},{},{:.6g}", csv_cell(findings.problem.pkn.name(target)),
                     csv_cell(formula({term}, findings.problem.pkn)), networks,
                     findings.frequencies.share(networks));
}

std::string regulators_csv(const Findings& findings) {
  const Pkn& pkn = findings.problem.pkn;
  std::string csv = "source,sign,target,networks,share\n";
  for (const Node node : findings.by_name)
    for (const auto& [regulator, target, networks] : findings.links[node])
      put(csv, "{},{},{},{},{:.6g}\n", csv_cell(pkn.name(regulator.node)), regulator.value ? 1 : -1,
          csv_cell(pkn.name(target)), networks, findings.frequencies.share(networks));
  return csv;
}

std::string terms_csv(const Findings& findings) {
  std::string csv = "node,term,networks,share\n";
  for (TermId id = 0; id < findings.family.terms().size(); ++id)
    if (findings.frequencies.terms[id]) put(csv, "{}\n", term_cells(findings, id));
  return csv;
}

std::string functions_csv(const Findings& findings) {
  const Pkn& pkn = findings.problem.pkn;
  std::string csv = "node,function,networks,share\n";
  for (const Node node : findings.by_name)
    for (const auto& [function, networks] : findings.frequencies.functions[node])
      put(csv, "{},{},{},{:.6g}\n", csv_cell(pkn.name(node)), csv_cell(formula(function, pkn)), networks,
          findings.frequencies.share(networks));
  return csv;
}

std::string exclusions_csv(const Findings& findings) {
  std::string csv = "node,term,networks,share,other_node,other_term,other_networks,other_share\n";
  for (const auto [first, second] : findings.frequencies.exclusions)
    put(csv, "{},{}\n", term_cells(findings, first), term_cells(findings, second));
  return csv;
}

std::string fit_csv(const Findings& findings) {
  const Problem& problem = findings.problem;
  std::string csv = "experiment,time,readout,measured,fitted,status\n";
  auto next = findings.contradictions.begin();
  for (std::size_t e = 0; findings.best && e < problem.data.experiments.size(); ++e) {
    const Experiment& experiment = problem.data.experiments[e];
    for (std::size_t t = 0; t < experiment.points.size(); ++t) {
      for (const auto& [node, value] : experiment.points[t].measurements) {
        const char* status = experiment.clamp(node) ? "clamped" : "fits";
        if (next != findings.contradictions.end() && next->suspect.experiment == e &&
            next->suspect.point == t && next->suspect.measurement.node == node) {
          const bool met =
              findings.best->witness.trace[e][t][node] == Reading(value, findings.options.factor).value;
          status = !(next++)->shown ? "contradicted by another fit" : met ? "unsettled" : "contradicted";
        }
        put(csv, "{},{},{},{},{:d},{}\n", csv_cell(experiment.name), experiment.points[t].time,
            csv_cell(problem.pkn.name(node)), value, findings.best->witness.trace[e][t].test(node), status);
      }
    }
  }
  return csv;
}

}  // namespace

std::vector<std::pair<std::string, std::string>> csv_tables(const Findings& findings) {
  return {{"regulators.csv", regulators_csv(findings)},
          {"terms.csv", terms_csv(findings)},
          {"functions.csv", functions_csv(findings)},
          {"exclusions.csv", exclusions_csv(findings)},
          {"fit.csv", fit_csv(findings)}};
}

}  // namespace boolfit
