// The graph, and the table that says the same node by node.

#include <algorithm>
#include <set>

#include "report/findings.hpp"
#include "report/markup.hpp"

namespace boolfit {
namespace {

void put_graph(std::string& html, const Findings& findings) {
  html += "<h2 id=\"family\">The network</h2>\n";
  const Figure& drawing = findings.drawing;
  if (drawing.svg.empty()) return put(html, "<p>{}</p>\n", escaped(drawing.omitted));
  html +=
      R"(<figure id="graph"><figcaption>All listed networks in one graph. A solid link is in every one, and a
dashed link is open. <span class="screen">Choose a node to see its neighbours and its logic.</span> )";
  if (!drawing.omitted.empty())
    put(html, R"(<b>{} The <a href="#functions">table</a> has them all.</b>)", escaped(drawing.omitted));
  put(html, R"(</figcaption><div class="tools" hidden>
<input type="search" list="names" placeholder="Find a node" aria-label="Find a node"><datalist id="names"></datalist>
<button data-zoom="0.6" aria-label="Zoom out">−</button><button data-zoom="1.6" aria-label="Zoom in">+</button>
<button data-zoom="0">Whole graph</button><button data-file="family.svg">Save as SVG</button>
<span class="quiet" role="status"></span></div><div class="canvas">
{}</div><div class="panel" hidden></div></figure>
)",
      drawing.svg);
}

void put_share(std::string& html, const Findings& findings, std::size_t networks) {
  put(html, R"(<span class="share" title="{} of {}">{}</span>)", networks,
      counted(findings.family.size(), "network"), escaped(percent(findings.frequencies.share(networks))));
}

void put_regulators(std::string& html, const Findings& findings, Node node) {
  html += "<ul>";
  for (const Link& link : findings.links[node]) {
    put(html, R"(<li class="{}" data-from="{}">)", findings.certain(link) ? "certain" : "open",
        link.regulator.node);
    put_share(html, findings, link.networks);
    put(html, "<span>{} {}", link.regulator.value ? "activated by" : "inhibited by",
        node_link(findings, link.regulator.node));
    if (const auto support = findings.support(link))
      put(html, R"( <span class="quiet">(support&nbsp;{})</span>)", escaped(percent(*support)));
    html += "</span></li>";
  }
  if (findings.links[node].empty())
    put(html, R"(<li class="quiet">{}</li>)",
        std::ranges::binary_search(findings.problem.data.stimuli, node) ? "a stimulus"
                                                                        : "no regulator in any network");
  html += "</ul>";
}

void put_logic(std::string& html, const Findings& findings, Node node) {
  if (findings.links[node].empty()) return;
  const std::vector<Alternative>& choices = findings.frequencies.functions[node];
  const auto code = [&](const Function& function) {
    return function.empty() ? R"(<span class="quiet">none: it keeps its value</span>)"
                            : "<code>" + escaped(formula(function, findings.problem.pkn)) + "</code>";
  };
  if (choices.size() == 1) return put(html, "<div>{}</div>", code(choices.front().function));
  put(html, "<details><summary>{} possible functions</summary>", choices.size());
  put_folded(html, choices.size(), 5, "<ul>", "</ul>", "functions.csv, from <code>--export</code>",
             [&](std::size_t i) {
               html += "<li>";
               put_share(html, findings, choices[i].networks);
               put(html, "{}</li>", code(choices[i].function));
             });
  html += "</details>";
}

void put_nodes(std::string& html, const Findings& findings) {
  html +=
      R"(<h2 id="functions">Node by node</h2><p class="quiet">A share counts the listed networks. It is not a
probability: one network is enough to keep a link possible. In the logic, <code>&amp;</code> is AND, <code>|</code> OR
and <code>!</code> NOT.</p>
<div class="rows"><div class="row heading"><b>Node</b><b>Regulators, and their share</b><b>It turns on when</b></div>
)";
  std::vector<std::string> unused;
  for (const Node node : findings.by_name) {
    if (!findings.listed(node)) {
      unused.push_back(node_link(findings, node));
      continue;
    }
    put(html, R"(<div class="row" id="r{}"><b>{}</b>)", node, node_link(findings, node));
    put_regulators(html, findings, node);
    put_logic(html, findings, node);
    html += "</div>\n";
  }
  html += "</div>";
  if (!unused.empty())
    put(html, "<details><summary>{} that no network uses</summary><p>{}</p></details>\n",
        counted(unused.size(), "unmeasured node"), listing(unused, unused.size()));
}

// One node's alternatives exclude each other as a matter of course, and one example shows that two nodes are
// tied.
void put_tied_choices(std::string& html, const Findings& findings) {
  const std::vector<TargetTerm>& terms = findings.family.terms();
  std::vector<Exclusion> examples;
  std::set<std::pair<Node, Node>> tied;
  for (const Exclusion pair : findings.frequencies.exclusions) {
    const auto [first, second] = std::minmax(terms[pair.first].target, terms[pair.second].target);
    if (first != second && tied.emplace(first, second).second) examples.push_back(pair);
  }
  if (examples.empty()) return;
  html +=
      R"(<h3 id="tied">Choices that depend on each other</h3><p class="quiet">No listed network has both terms of a
row. Each pair of nodes has one example.</p>)";
  put_folded(html, examples.size(), 5, "<table>", "</table>", "exclusions.csv, from <code>--export</code>",
             [&](std::size_t i) {
               html += "<tr>";
               for (const TermId id : {examples[i].first, examples[i].second}) {
                 html += "<td>";
                 put_share(html, findings, findings.frequencies.terms[id]);
                 put(html, "{} ← <code>{}</code></td>", node_link(findings, terms[id].target),
                     escaped(formula({terms[id].term}, findings.problem.pkn)));
               }
               html += "</tr>";
             });
}

}  // namespace

void put_network(std::string& html, const Findings& findings) {
  put_graph(html, findings);
  put_nodes(html, findings);
  put_tied_choices(html, findings);
}

}  // namespace boolfit
