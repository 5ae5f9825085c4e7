// The frame of the page, and its closing sections.

#include "report/findings.hpp"
#include "report/markup.hpp"
#include "report/page_script.hpp"
#include "report/page_style.hpp"

namespace boolfit {
namespace {

void put_controls(std::string& html, const ReportedControls& controls) {
  put(html, R"(<h2 id="controls">Interventions</h2><p>The goal: {}.</p>)", escaped(controls.question));
  if (controls.sets.empty()) {
    html += "<p>No set of interventions that was tried is proved to reach it.</p>\n";
    return;
  }
  put(html, R"(<p class="quiet">Each row is proved to reach it in that share of the networks.{}</p>)",
      controls.complete ? "" : " Some sets were left undecided, so others may work too.");
  put_folded(html, controls.sets.size(), 10, "<table><tr><th>Works in</th><th>What to do</th></tr>",
             "</table>", "the file that <code>control</code> wrote", [&](std::size_t i) {
               const auto& [action, share] = controls.sets[i];
               put(html, "<tr><td>{}</td><td>{}</td></tr>", escaped(percent(share)), escaped(action));
             });
}

constexpr const char* glossary = R"(<h2 id="words">The words used here</h2><dl>
<dt>Prior network, or PKN</dt><dd>The prior-knowledge network: the links that were allowed, as the user gave them.</dd>
<dt>Network</dt><dd>A choice among those links, with a function for each node that says when it turns on.</dd>
<dt>Function, term, literal</dt><dd><code>a &amp; !b | c</code> reads "a and not b, or c". The parts between the
ORs are terms, and each name in a term is a literal. A network's size is its number of literals.</dd>
<dt>Stimulus, readout</dt><dd>A node that the experiments switch on, and one that they measure.</dd>
<dt>Admissible</dt><dd>Said of a network with no needless part: each link leads to a readout, and by default can
be reached from a treatment. Only such networks compete.</dd>
<dt>Weight</dt><dd>The misfit. A measurement reads as on from 0.5 up. Each one that the network contradicts costs
its distance from 0.5, by default in hundredths, so a clear value costs about 50.</dd>
<dt>Score</dt><dd>The weight plus a price for each literal. The best networks have the least score.</dd>
<dt>Semantics</dt><dd>How time passes. Under <i>general</i>, any of the nodes that are due to change may do so at
each step, so nothing is assumed about their speeds. Under <i>asynchronous</i> one does, and under
<i>synchronous</i> all do. <i>Permissive</i> is a looser bound on these.</dd>
<dt>Rest</dt><dd>Two rules: cells are at rest before treatment (<i>start</i>), and a readout that has settled must
be able to stay (<i>end</i>).</dd>
<dt>Family, share</dt><dd>The networks that fit, and the fraction of the listed ones that have some link or function.
A share is not a probability.</dd>
<dt>Support</dt><dd>How often a link is found again when the data are resampled.</dd>
<dt>Fitted curve</dt><dd>The level expected when each node is given a speed and each readout a scale, as in
<code>boolfit predict</code>. It is fitted to these same data, so a close match is no test.</dd>
<dt>RMSE</dt><dd>The root mean squared distance between the fit and the measurements.</dd></dl>
)";

void put_repetition(std::string& html, const Provenance& provenance) {
  put(html, R"(<h2 id="repeat">Repeating this run</h2><p>Made with boolfit {}.</p>)",
      escaped(provenance.version));
  for (const std::string& command : provenance.commands) put(html, "<pre>{}</pre>", escaped(command));
  html += "<ul>";
  for (const std::string& line : provenance.summary) put(html, "<li>{}</li>", escaped(line));
  html += "</ul><dl>";
  for (const auto& [role, path, digest] : provenance.digests)
    put(html, "<dt>{}</dt><dd><code>{}</code><br><code class=\"quiet\">SHA-256 {}</code></dd>", escaped(role),
        escaped(path), escaped(digest));
  html += "</dl>\n";
}

}  // namespace

std::string node_link(const Findings& findings, Node node) {
  std::string name = escaped(findings.problem.pkn.name(node));
  if (findings.drawing.svg.empty() || !findings.listed(node)) return name;
  return fmt::format(R"(<a href="#n{0}" data-node="{0}">{1}</a>)", node, name);
}

std::string html_page(const Findings& findings) {
  const Provenance& provenance = findings.provenance;
  std::string html;
  put(html, R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{0} (report {1})</title><style>{2}</style></head><body><h1>{0} <small>report {1}</small></h1>
<nav><a href="#family">The network</a> <a href="#functions">Node by node</a> {3}<a href="#fit">Fit to the data</a>
<a href="#words">The words used here</a> <a href="#repeat">Repeating this run</a></nav>
)",
      escaped(provenance.title), escaped(provenance.fingerprint), page_style,
      findings.options.controls ? R"(<a href="#controls">Interventions</a> )" : "");
  put_overview(html, findings);
  put_network(html, findings);
  if (findings.options.controls) put_controls(html, *findings.options.controls);
  put_fit(html, findings);
  html += glossary;
  put_repetition(html, provenance);
  put(html, "<script>{}</script></body></html>\n", page_script);
  return html;
}

}  // namespace boolfit
