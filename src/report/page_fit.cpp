// The fit to the data: its plots, and the measurements that it contradicts.

#include <algorithm>
#include <cmath>
#include <ranges>

#include "report/findings.hpp"
#include "report/markup.hpp"

namespace boolfit {
namespace {

void put_fitted_network(std::string& html, const Findings& findings, const ClosestFit& best) {
  const Dataset& data = findings.problem.data;
  const int factor = findings.options.factor;
  put(html,
      "<p>The fit shown has weight {} and score {}. Its RMSE is {:.4f}; no fit of zeros and ones has one "
      "below {:.4f}. It is that of the smallest network with the least score, of {} fitted.",
      best.weight, best.score, rmse(data, best.witness.trace, factor), least_rmse(data, factor),
      counted(best.fitted, "network"));
  if (best.fitted < findings.family.size() && best.score != findings.provenance.standing.score)
    html += " <b>They are a sample, and another listed network may fit better.</b>";
  if (best.undecided) put(html, " The weight of {} is undecided.", counted(best.undecided, "network"));
  if (best.bound < best.score && best.score != findings.provenance.standing.score)
    html += " <b>An undecided network may fit better; raise <code>--max-work</code> to find out.</b>";
  const Network network = findings.family.network(best.row);
  put(html, R"(</p><details><summary>That network, of size {}</summary><ul class="columns">)",
      network.size());
  for (const Node node : findings.by_name)
    if (!network.functions[node].empty())
      put(html, "<li>{} ← <code>{}</code></li>", node_link(findings, node),
          escaped(formula(network.functions[node], findings.problem.pkn)));
  html += "</ul></details>\n";
  if (best.witness.rest.empty()) return;
  if (auto on = unmeasured_nodes_on(findings.problem, network, best.witness.rest)) {
    std::ranges::sort(*on, naturally_before);
    put(html, "<p id=\"rest\">Unmeasured nodes that are on at rest in this fit: {}.</p>\n",
        on->empty() ? "none" : escaped(listing(*on, on->size())));
  }
}

void put_contradictions(std::string& html, const Findings& findings) {
  if (findings.contradictions.empty()) return;
  html += "<h3>Contradicted measurements</h3><p class=\"quiet\">";
  if (findings.short_of_best()) {
    html += "These need not be faulty: the better network, which is not listed, may explain them.</p>";
  } else {
    html +=
        "The clearest come first. A value near 0.5 may be only noise. Any other points to a faulty "
        "measurement, or to a link that the "
        "prior network lacks; <code>boolfit suggest</code> looks for those.";
    if (findings.examined)
      put(html, " All equally good fits of {} were compared.", counted(findings.examined, "network"));
    html += "</p>";
    const auto suspects = findings.contradictions | std::views::transform(&Contradiction::suspect);
    for (const std::string& sentence :
         suspect_readouts(findings.problem, std::ranges::to<std::vector>(suspects)))
      put(html, "<p>{}</p>", escaped(sentence));
  }
  std::vector<Contradiction> clearest = findings.contradictions;
  std::ranges::stable_sort(clearest, std::greater(), [](const Contradiction& one) {
    return std::abs(one.suspect.measurement.value - 0.5);
  });
  put_folded(html, clearest.size(), 10,
             "<table><tr><th>Readout</th><th>Experiment</th><th>Time</th><th>Value</th><th>Contradicted "
             "by</th></tr>",
             "</table>", "fit.csv, from <code>--export</code>", [&](std::size_t i) {
               const auto& [suspect, shown] = clearest[i];
               const Experiment& experiment = findings.problem.data.experiments[suspect.experiment];
               const char* const by = suspect.always ? "every fit as good"
                                      : shown        ? "the fit shown"
                                                     : "another fit as good";
               put(html, "<tr><td>{}</td><td>{}</td><td>{:g}</td><td>{:.2f}</td><td>{}{}</td></tr>",
                   node_link(findings, suspect.measurement.node), escaped(experiment.name),
                   experiment.points[suspect.point].time, suspect.measurement.value, by,
                   suspect.unsettled ? std::string(": ") + explanation(suspect) : "");
             });
}

// Each plot has its own title and axes, so that it can be read wherever the window or the paper puts it.
void put_plots(std::string& html, const Findings& findings) {
  const Plots& plots = findings.plots;
  put(html,
      R"(<h3>Time courses</h3><figure id="courses"><figcaption>The time points are evenly spaced, and values from
the dashed line up read as on. A shaded plot is held by its treatment, and left out of the fit. <b>{}</b></figcaption>
<div class="tools" hidden><button data-open>Open all</button><button data-file="fit.svg">Save as SVG</button></div>
<div class="source" aria-hidden="true">{}</div><p class="legend">)",
      escaped(plots.omitted), plots.svg);
  for (const auto& [symbol, meaning] : plots.legend)
    put(html, R"(<span><svg width="22" height="12" viewBox="-11 -6 22 12">{}</svg> {}</span> )", symbol,
        meaning);
  html += "</p>\n";
  std::vector<std::size_t> wrong(findings.by_name.size());
  for (const auto& [suspect, shown] : findings.contradictions) wrong[suspect.measurement.node] += shown;
  // So many plots are open at first, those of the worst readouts.
  constexpr std::size_t open_plots = 100;
  std::vector<Node> open = plots.readouts;
  std::ranges::stable_sort(open, std::greater(), [&](Node node) { return wrong[node]; });
  open.resize(std::clamp<std::size_t>(open_plots / plots.experiments.size(), 1, open.size()));
  for (const Node node : plots.readouts) {
    put(html, R"(<details class="readout"{}><summary><b>{}</b> <span class="quiet">{}</span></summary><div>)",
        std::ranges::contains(open, node) ? " open" : "", escaped(findings.problem.pkn.name(node)),
        wrong[node] ? fmt::format("{} contradicted", wrong[node]) : "");
    for (const std::size_t e : plots.experiments)
      put(html,
          R"(<div style="width:{0}px">{1}<svg width="{0}" height="{2}" viewBox="-11 -1 {0} {2}"><use href="#p{3}-{4}"/>)"
          R"(<use href="#times"/><use href="#levels"/></svg></div>)",
          plots.plot_width + 16, escaped(findings.problem.data.experiments[e].name), plots.plot_height + 15,
          e, node);
    html += "</div></details>\n";
  }
  html += "</figure>\n";
}

}  // namespace

void put_fit(std::string& html, const Findings& findings) {
  html += "<h2 id=\"fit\">Fit to the data</h2>\n";
  if (findings.plots.svg.empty()) return put(html, "<p>There are no experiments.</p>\n");
  if (findings.best)
    put_fitted_network(html, findings, *findings.best);
  else if (findings.undecided)
    html +=
        "<p><b>The weight is undecided</b>, so only the measurements are shown. Raise "
        "<code>--max-work</code> to find it, or else <code>--max-states</code> or "
        "<code>--max-memory</code>.</p>\n";
  else
    html += "<p>No network's fit was found, so only the measurements are shown.</p>\n";
  put_contradictions(html, findings);
  put_plots(html, findings);
}

}  // namespace boolfit
