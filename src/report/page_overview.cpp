// The top of the page: what was found, and how far to trust it.

#include <algorithm>
#include <ranges>

#include "report/findings.hpp"
#include "report/markup.hpp"

namespace boolfit {
namespace {

// The usual level of significance.
constexpr double significant = 0.05;
// A forecast is clearly better than the baseline below this share of its error.
constexpr double clearly_better = 0.9;

template <class Test>
std::string linked_names(const Findings& findings, const std::vector<Node>& among, Test test) {
  std::vector<std::string> names;
  for (const Node node : findings.by_name)
    if (std::ranges::binary_search(among, node) && test(node)) names.push_back(node_link(findings, node));
  return listing(names, 12);
}

void put_links_found(std::string& html, const Findings& findings) {
  const std::size_t networks = findings.family.size();
  std::size_t certain = 0, open = 0, open_logic = 0;
  for (const Node node : findings.by_name) {
    const auto own = std::ranges::count(findings.links[node], networks, &Link::networks);
    certain += own;
    open += findings.links[node].size() - own;
    open_logic += own == std::ssize(findings.links[node]) && findings.frequencies.functions[node].size() > 1;
  }
  const std::size_t allowed = findings.problem.pkn.edge_count();
  if (networks == 0) return put(html, "<li><b>No network is listed.</b></li>");
  if (networks == 1)
    return put(html, "<li><b>One network</b> is listed. It has {}, where the prior network offers {}.</li>",
               counted(certain, "link"), allowed);
  put(html,
      "<li><b>{}</b> are listed. Of the prior network's {}, <b>{} in every one</b>. Left open, in some "
      "networks but not in others: {}.",
      counted(networks, "network"), counted(allowed, "link"),
      fmt::format("{} {}", certain, certain == 1 ? "is" : "are"), open);
  if (open_logic)
    put(html, " For {}, the regulators are settled but not how they combine.", counted(open_logic, "node"));
  html += "</li>";
}

void put_fit_found(std::string& html, const Findings& findings) {
  const Dataset& data = findings.problem.data;
  if (!findings.best || data.experiments.empty()) return;
  std::size_t measured = 0;
  for (const Experiment& experiment : data.experiments)
    for (const TimePoint& point : experiment.points)
      measured +=
          std::ranges::count_if(point.measurements, [&](Measurement m) { return !experiment.clamp(m.node); });
  const auto wrong = std::ranges::count(findings.contradictions, true, &Contradiction::shown);
  put(html, R"(<li>The fit shown <a href="#fit">contradicts</a> <b>{} of {}</b>, from {} in {}.</li>)",
      wrong ? std::to_string(wrong) : "none", counted(measured, "measurement"),
      counted(data.readouts.size(), "readout"), counted(data.experiments.size(), "experiment"));
  const auto put_names = [&](const char* lead, const std::string& names) {
    if (!names.empty()) put(html, "<li>{}: {}.</li>", lead, names);
  };
  put_names("Readouts that no network regulates", linked_names(findings, data.readouts, [&](Node node) {
              return findings.links[node].empty() && !std::ranges::binary_search(data.stimuli, node);
            }));
  put_names("Stimuli that act on nothing in any network",
            linked_names(findings, data.stimuli, [&](Node node) { return !findings.linked[node]; }));
}

void put_control_found(std::string& html, const ReportedControls& controls) {
  if (controls.sets.empty()) return;
  const auto& [action, share] = controls.sets.front();
  put(html,
      R"(<li>For {}, the surest <a href="#controls">intervention</a> is: <b>{}</b>. It works in {} of the networks.</li>)",
      escaped(controls.question), escaped(action), escaped(percent(share)));
}

void put_verdict(std::string& html, bool good, std::string_view lead, std::string_view rest) {
  put(html, R"(<li class="{}"><b>{}</b> {}</li>)", good ? "good" : "caution", lead, rest);
}

void put_proofs(std::string& html, const Findings& findings) {
  const auto& [score, optimal, complete] = findings.provenance.standing;
  if (findings.short_of_best())
    put_verdict(html, false, "A better network exists.",
                fmt::format("It scores {}, and the closest listed one {}. Run <code>identify</code> without "
                            "<code>--weight-tolerance</code> to see it.",
                            score.value_or(0), findings.best ? findings.best->score : 0));
  else if (optimal)
    put_verdict(html, true, "The best fit is proved.",
                "No network that competed has a better balance of fit and size.");
  else
    put_verdict(html, false, "The fit is not proved best.", "Other networks may fit better.");
  if (complete)
    put_verdict(html, true, "The list is complete.", "It lacks no network of the kind that was asked for.");
  else
    put_verdict(html, false, "The list may be incomplete.",
                "A link that is in every listed network may still be open.");
}

void put_support(std::string& html, const Findings& findings) {
  std::size_t certain = 0;
  std::vector<Link> weak;
  for (const Link& link : findings.links | std::views::join) {
    certain += findings.certain(link);
    if (findings.unconfirmed(link)) weak.push_back(link);
  }
  if (!certain) return;
  std::ranges::stable_sort(weak, {}, [&](const Link& link) { return findings.support(link); });
  std::vector<std::string> names;
  names.reserve(weak.size());
  for (const Link& link : weak)
    names.push_back(node_link(findings, link.regulator.node) + " to " + node_link(findings, link.target));
  put_verdict(
      html, weak.empty(),
      fmt::format("Resampling confirms {} of the {} that all networks have.", certain - weak.size(),
                  counted(certain, "link")),
      fmt::format(R"(That takes a <a href="#functions">support</a> of {} or more.{})", percent(high_support),
                  weak.empty() ? "" : " Not confirmed: " + listing(names, 4) + "."));
}

void put_assessment(std::string& html, const Findings& findings, const ReportedAssessment& assessment) {
  if (const auto p = assessment.p_value)
    put_verdict(html, *p <= significant,
                *p <= significant ? "The data carry a signal." : "The data may carry no signal.",
                fmt::format("They are fitted {}better than shuffled copies of them (p = {:.2g}).",
                            *p <= significant ? "" : "not clearly ", *p));
  if (assessment.forecast && assessment.baseline) {
    const bool better = *assessment.forecast < clearly_better * *assessment.baseline;
    put_verdict(
        html, better,
        better ? "It forecasts better than a simple rule." : "It does not clearly beat a simple rule.",
        fmt::format("On conditions that were left out the error is {:.3f}, against {:.3f} without a network.",
                    *assessment.forecast, *assessment.baseline));
  }
  put_support(html, findings);
}

}  // namespace

void put_overview(std::string& html, const Findings& findings) {
  html += R"(<div class="overview"><section><h2>What was found</h2><ul>)";
  put_links_found(html, findings);
  put_fit_found(html, findings);
  if (findings.options.controls) put_control_found(html, *findings.options.controls);
  html += R"(</ul></section><section id="trust"><h2>How far to trust it</h2><ul>)";
  put_proofs(html, findings);
  if (findings.options.assessment)
    put_assessment(html, findings, *findings.options.assessment);
  else
    put_verdict(
        html, false, "Chance is not ruled out here.",
        "A best fit can still hold wrong links. <code>boolfit assess</code> tests it against shuffled and "
        "resampled data.");
  html += R"(</ul></section></div><p class="quiet" id="proved"><a href="#words">In exact terms</a>:)";
  for (const std::string& claim : findings.provenance.claims) put(html, " {}", escaped(claim));
  html += "</p>\n";
}

}  // namespace boolfit
