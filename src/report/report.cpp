#include "boolfit/report/report.hpp"

#include <ranges>
#include <set>

#include "boolfit/search/variants.hpp"
#include "report/findings.hpp"
#include "report/layout.hpp"
#include "report/markup.hpp"

namespace boolfit {
namespace {

using Contradictions = std::map<std::tuple<std::size_t, std::size_t, Node>, Contradiction>;

void find_contradictions(Findings& findings, const ClosestFit& best, const FitOptions& options) {
  if (best.score == 0) return;
  const Problem& problem = findings.problem;
  Contradictions found;
  for (const auto& [suspect, payment] : misfits(best.witness, problem.data, options.factor))
    found[{suspect.experiment, suspect.point, suspect.measurement.node}] = {suspect, true};
  const Suspects suspects = find_suspects(problem, findings.family.select(best.ties), best.score, options);
  if (suspects.proved) {
    findings.examined = best.ties.size();
    for (const Suspect& suspect : suspects.measurements)
      found[{suspect.experiment, suspect.point, suspect.measurement.node}].suspect = suspect;
  }
  for (const auto& [place, contradiction] : found) findings.contradictions.push_back(contradiction);
}

std::vector<Link> links_into(Node target, const std::vector<Alternative>& choices) {
  std::map<Literal, std::size_t> uses;
  for (const auto& [function, networks] : choices)
    for (const Literal regulator : function | std::views::join | std::ranges::to<std::set>())
      uses[regulator] += networks;
  std::vector<Link> links;
  links.reserve(uses.size());
  for (const auto& [regulator, networks] : uses) links.push_back({regulator, target, networks});
  return links;
}

void find_links(Findings& findings) {
  const Pkn& pkn = findings.problem.pkn;
  findings.by_name = std::views::iota(Node{0}, pkn.size()) | std::ranges::to<std::vector>();
  std::ranges::sort(findings.by_name, naturally_before,
                    [&](Node node) -> std::string_view { return pkn.name(node); });
  std::vector<std::size_t> place(pkn.size());
  for (std::size_t i = 0; i < place.size(); ++i) place[findings.by_name[i]] = i;
  findings.linked.resize(pkn.size());
  for (Node node = 0; node < pkn.size(); ++node) {
    auto& links = findings.links.emplace_back(links_into(node, findings.frequencies.functions[node]));
    std::ranges::stable_sort(
        links, {}, [&](const Link& link) { return std::pair(~link.networks, place[link.regulator.node]); });
    for (const Link& link : links) findings.linked.set(node).set(link.regulator.node);
  }
}

/// For when no weight of the sample was found quickly: the smallest network alone gets all the work allowed.
void fit_smallest(Findings& findings) {
  const ReportOptions& options = findings.options;
  // No limit holds for permissive weights, so they tell a fit that is hard from one that cannot be.
  FitOptions permissive = options;
  permissive.semantics = Semantics::permissive;
  const auto relaxed = best_fit(findings.problem, findings.family, options.fitted_networks, permissive);
  if (!relaxed) return;
  std::optional<ClosestFit>& best = findings.best;
  best = best_fit(findings.problem, findings.family, 1, options);
  findings.undecided = !best;
  if (!best || relaxed->fitted == 1) return;
  best->fitted = relaxed->fitted;
  best->undecided = relaxed->fitted - 1;
  best->bound = relaxed->score;
}

void find_fit(Findings& findings) {
  const ReportOptions& options = findings.options;
  FitOptions brief = options;
  brief.max_work /= 10;
  std::optional<ClosestFit>& best = findings.best;
  best = best_fit(findings.problem, findings.family, options.fitted_networks, brief);
  // Under a tolerance the networks differ in score, and a sample can miss the best.
  if (findings.short_of_best() && best && best->fitted < findings.family.size())
    if (auto overall = best_fit(findings.problem, findings.family, 0, brief)) {
      best = std::move(overall);
      best->ties.resize(std::min(best->ties.size(), options.fitted_networks));
    }
  if (!best) fit_smallest(findings);
  if (best) find_contradictions(findings, *best, options);
}

void find_curves(Findings& findings, std::size_t row, Report& report) {
  try {
    findings.curves = fit_curves(findings.problem, findings.family, row, findings.options);
  } catch (const InputError& error) {
    report.warnings.push_back(fmt::format("No curves are drawn: {}.", error.what()));
  } catch (const Cancelled&) {
    report.warnings.emplace_back("No curves are drawn: the run was stopped.");
  }
}

}  // namespace

Report make_report(const Problem& problem, const Family& networks, const Provenance& provenance,
                   const ReportOptions& options) {
  Report report;
  Findings findings{problem, networks, provenance, options, frequencies(networks)};
  find_links(findings);
  // The drawing comes first, since it is the quicker part when time is short.
  try {
    findings.drawing = family_figure(findings);
  } catch (const LayoutError& error) {
    findings.drawing.omitted = std::string("The networks are not drawn: ") + error.what() + ".";
    report.warnings.push_back(findings.drawing.omitted);
  }
  find_fit(findings);
  if (findings.undecided)
    report.warnings.emplace_back("No fit is drawn: the weight is undecided. Raise --max-work to find it.");
  if (options.curves && findings.best) find_curves(findings, findings.best->row, report);
  findings.plots = data_figure(findings);
  report.page = html_page(findings);
  report.parts = csv_tables(findings);
  if (!findings.drawing.svg.empty()) report.parts.emplace_back("family.svg", std::move(findings.drawing.svg));
  if (!findings.plots.svg.empty()) report.parts.emplace_back("fit.svg", std::move(findings.plots.svg));
  return report;
}

}  // namespace boolfit
