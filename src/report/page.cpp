#include <algorithm>
#include <ranges>

#include "report/findings.hpp"
#include "report/markup.hpp"
#include "report/page_assets.hpp"

namespace boolfit {
namespace {

class Page {
 public:
  Page(const Findings& findings, const Provenance& provenance)
      : findings_(findings),
        provenance_(provenance),
        pkn_(findings.problem.pkn),
        counts_(findings.frequencies) {
    for (Node node = 0; node < pkn_.size(); ++node) by_name_.push_back(node);
    std::ranges::sort(by_name_, {}, [&](Node node) -> const std::string& { return pkn_.name(node); });
    for (const Node node : by_name_) {
      const std::vector<Alternative>& choices = counts_.functions[node];
      if (choices.size() > 1) open_.push_back(node);
      if (choices.size() == 1) (choices.front().function.empty() ? idle_ : settled_).push_back(node);
    }
  }

  std::string html() && {
    put(html_, R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{0}</title><style>{1}</style></head><body><h1>{0}</h1>
<nav><a href="#family">The family</a><a href="#functions">Settled and open</a><a href="#fit">Fit to the data</a><a href="#repeat">Repeating this run</a></nav>
)",
        escaped(provenance_.title), page_style);
    overview();
    html_ += "<h2 id=\"family\">The family</h2>\n";
    figure(findings_.drawing, "family.svg",
           "All listed networks in one graph. A term is one edge, or several that meet in an AND; the terms "
           "into a "
           "node are joined by OR. Rest the pointer on an edge to read its term.");
    html_ += "<h2 id=\"functions\">Settled and open</h2>\n";
    certain_terms();
    alternatives();
    exclusions();
    html_ += "<h2 id=\"fit\">Fit to the data</h2>\n";
    fitted_network();
    figure(findings_.plots, "fit.svg",
           "Experiments in rows, readouts in columns. The time points are evenly spaced, and values from the "
           "dashed "
           "line up read as on. Shaded readouts are clamped by the treatment, and left out of the fit.");
    contradictions();
    repetition();
    put(html_, "<script>{}</script></body></html>\n", page_script);
    return std::move(html_);
  }

 private:
  std::string name(Node node) const { return escaped(pkn_.name(node)); }

  std::string rule(Node node, const Function& function) const {
    return fmt::format("<code>{} ← {}</code>", name(node), escaped(formula(function, pkn_)));
  }

  std::string with_share(std::size_t networks, const std::string& content) const {
    const double share = counts_.share(networks);
    return fmt::format(R"(<div class="choice" title="{}"><span class="share">{}</span><span class="bar">)"
                       R"(<i style="width:{:.0f}%"></i></span>{}</div>)",
                       counted(networks, "network"), escaped(percent(share)), 100 * share, content);
  }

  /// The first `open` items between `before` and `after`; more behind a fold; the rest only in `file`.
  template <class Item>
  void folded(std::size_t count, std::size_t open, std::string_view before, std::string_view after,
              const char* file, Item item) {
    const std::size_t shown = std::min(count, 10 * open);
    if (count <= open + 2) open = count;
    html_ += before;
    for (std::size_t i = 0; i < shown; ++i) {
      if (i == open) put(html_, "{}<details><summary>{} more</summary>{}", after, count - open, before);
      item(i);
    }
    html_ += after;
    if (shown < count)
      put(html_, "<p class=\"quiet\">The other {} are in {}, which <code>--export</code> writes.</p>",
          count - shown, file);
    html_ += shown > open ? "</details>\n" : "\n";
  }

  void overview() {
    const auto tile = [&](const std::string& value, const std::string& meaning) {
      put(html_, "<div><b>{}</b>{}</div>", value, meaning);
    };
    html_ += "<div class=\"figures\">";
    tile(counted(counts_.networks, "network"), "listed");
    tile(counted(settled_.size(), "function"), "the same in all of them");
    tile(counted(open_.size(), "function"), "left open");
    if (findings_.best) {
      const auto& all = findings_.contradictions;
      tile(counted(std::count_if(all.begin(), all.end(), [](const Contradiction& c) { return c.shown; }),
                   "measurement"),
           "contradicted by the best fit");
    }
    html_ += "</div>\n<ul id=\"proved\">";
    for (const std::string& claim : provenance_.claims) put(html_, "<li>{}</li>", escaped(claim));
    html_ += "</ul>\n";
  }

  void figure(const Figure& figure, const char* file, const char* caption) {
    if (figure.svg.empty()) return put(html_, "<p>{}</p>\n", escaped(figure.omitted));
    // It shrinks to fit the window only while it stays legible, and then scrolls.
    put(html_,
        R"(<figure><figcaption>{} <b>{}</b> <button hidden data-file="{}">Save as SVG</button></figcaption>)",
        caption, escaped(figure.omitted), file);
    put(html_,
        "<div class=\"canvas\"><div "
        "style=\"max-width:{:.0f}px;min-width:{:.0f}px\">\n{}</div></div></figure>\n",
        1.15 * figure.width, 0.65 * figure.width, figure.svg);
  }

  void certain_terms() {
    std::map<Node, Function> certain;
    for (TermId id = 0; id < counts_.terms.size(); ++id)
      if (counts_.networks && counts_.terms[id] == counts_.networks)
        certain[findings_.family.terms()[id].target].push_back(findings_.family.terms()[id].term);
    html_ += "<h3>Terms in every network</h3>";
    html_ += certain.empty()
                 ? "<p>No term is in every network.</p>"
                 : "<p class=\"quiet\"><code>&amp;</code> is AND, <code>|</code> OR and <code>!</code> NOT. "
                   "A closing <code>…</code> marks a node that has further terms in some networks.</p>";
    std::vector<Node> nodes = by_name_;
    std::erase_if(nodes, [&](Node node) { return !certain.contains(node); });
    folded(certain.size(), 60, "<ul class=\"columns\">", "</ul>", "terms.csv", [&](std::size_t i) {
      const Node node = nodes[i];
      put(html_, "<li>{}{}</li>", rule(node, certain[node]),
          counts_.functions[node].size() > 1 ? "<code> | …</code>" : "");
    });
    if (idle_.empty()) return;
    put(html_, "<details><summary>{} without a function in any network</summary><p>",
        counted(idle_.size(), "node"));
    for (const Node node : idle_) put(html_, "{}{}", node == idle_.front() ? "" : ", ", name(node));
    html_ += "</p></details>\n";
  }

  void alternatives() {
    html_ += "<h3>Alternative functions</h3>";
    if (open_.empty()) return put(html_, "<p>The listed networks agree on every node.</p>\n");
    html_ +=
        "<p class=\"quiet\">A share counts networks. It is not a probability: one network is enough to keep "
        "a "
        "function possible. <code>boolfit design</code> finds experiments that tell them apart.</p>";
    folded(open_.size(), 40, "<div class=\"columns\">", "</div>", "functions.csv", [&](std::size_t i) {
      const std::vector<Alternative>& choices = counts_.functions[open_[i]];
      put(html_, "<div class=\"node\"><strong>{}</strong>", name(open_[i]));
      folded(choices.size(), 4, "", "", "functions.csv", [&](std::size_t k) {
        const auto& [function, networks] = choices[k];
        html_ += with_share(networks, function.empty()
                                          ? "<span class=\"quiet\">no function: keeps its value</span>"
                                          : "<code>" + escaped(formula(function, pkn_)) + "</code>");
      });
      html_ += "</div>";
    });
  }

  void exclusions() {
    if (counts_.exclusions.empty()) return;
    put(html_,
        "<h3>Terms that exclude each other</h3><p class=\"quiet\">No listed network has both terms of a row. "
        "Pairs of common terms come first{}.</p>",
        counts_.all_exclusions ? "" : ", and the rarest are left out");
    folded(counts_.exclusions.size(), 8, "<table><tr><th>Either</th><th>or</th><th>Neither</th></tr>",
           "</table>", "exclusions.csv", [&](std::size_t i) {
             std::size_t neither = counts_.networks;
             html_ += "<tr>";
             for (const TermId id : {counts_.exclusions[i].first, counts_.exclusions[i].second}) {
               const auto& [target, term] = findings_.family.terms()[id];
               put(html_, "<td>{}</td>", with_share(counts_.terms[id], rule(target, {term})));
               neither -= counts_.terms[id];
             }
             put(html_, "<td>{}</td></tr>", escaped(percent(counts_.share(neither))));
           });
  }

  void fitted_network() {
    if (!findings_.best)
      return put(html_, "<p>No network's fit was found, so only the measurements are shown.</p>\n");
    const ClosestFit& best = *findings_.best;
    const Dataset& data = findings_.problem.data;
    put(html_,
        "<p>The trace shown has weight {} and RMSE {:.4f}; no trace of zeros and ones has an RMSE below "
        "{:.4f}. ",
        best.weight, rmse(data, best.witness.trace, findings_.factor), least_rmse(data, findings_.factor));
    const std::string fitted =
        counted(best.fitted, "network") + (best.fitted < counts_.networks ? " (a sample)" : "");
    put(html_, "Of {} fitted, {} reached {}, and the trace is the smallest one's.", fitted, best.ties.size(),
        best.score == best.weight ? "this weight" : fmt::format("its score of {}", best.score));
    if (best.undecided) put(html_, " The fit of {} was left undecided.", counted(best.undecided, "network"));
    const Network network = findings_.family.network(best.row);
    put(html_, "</p><details><summary>That network, of size {}</summary><ul class=\"columns\">",
        network.size());
    for (const Node node : by_name_)
      if (!network.functions[node].empty()) put(html_, "<li>{}</li>", rule(node, network.functions[node]));
    html_ += "</ul></details>\n";
    if (best.witness.rest.empty()) return;
    if (const auto on = unmeasured_nodes_on(findings_.problem, network, best.witness.rest))
      put(html_, "<p id=\"rest\">Unmeasured nodes that are on at rest in this fit: {}.</p>\n",
          on->empty() ? "none" : escaped(listing(*on, on->size())));
  }

  void contradictions() {
    if (findings_.contradictions.empty()) return;
    html_ +=
        "<h3>Contradicted measurements</h3><p class=\"quiet\">Each points to a faulty measurement, or to an "
        "edge that the prior network lacks.";
    if (findings_.examined)
      put(html_, " All best fits of {} were compared.", counted(findings_.examined, "network"));
    html_ += "</p>";
    const auto suspects = findings_.contradictions | std::views::transform(&Contradiction::suspect);
    for (const std::string& sentence :
         suspect_readouts(findings_.problem, std::ranges::to<std::vector>(suspects)))
      put(html_, "<p>{}</p>", escaped(sentence));
    folded(findings_.contradictions.size(), 20,
           "<table><tr><th>Experiment</th><th>Readout</th><th>Time</th><th>Measured</th><th>Contradicted "
           "by</th><th>How</th></tr>",
           "</table>", "fit.csv", [&](std::size_t i) {
             const auto& [suspect, shown] = findings_.contradictions[i];
             const Experiment& experiment = findings_.problem.data.experiments[suspect.experiment];
             const char* const by = suspect.always ? "every best fit"
                                    : !shown       ? "another best fit"
                                                   : "the fit shown";
             put(html_, "<tr><td>{}</td><td>{}</td><td>{:g}</td><td>{:.2f}</td><td>{}</td><td>{}</td></tr>",
                 escaped(experiment.name), name(suspect.measurement.node),
                 experiment.points[suspect.point].time, suspect.measurement.value, by, explanation(suspect));
           });
  }

  void repetition() {
    put(html_, "<h2 id=\"repeat\">Repeating this run</h2><p>Made with boolfit {}.</p>",
        escaped(provenance_.version));
    for (const std::string& command : provenance_.commands) put(html_, "<pre>{}</pre>", escaped(command));
    html_ += "<table><tr><th>Input</th><th>File</th><th>SHA-256</th></tr>";
    for (const auto& [role, path, digest] : provenance_.digests)
      put(html_, "<tr><td>{}</td><td><code>{}</code></td><td><code>{}</code></td></tr>", escaped(role),
          escaped(path), escaped(digest));
    html_ += "</table><h3>What was read</h3><ul>";
    for (const std::string& line : provenance_.summary) put(html_, "<li>{}</li>", escaped(line));
    html_ += "</ul>\n";
  }

  const Findings& findings_;
  const Provenance& provenance_;
  const Pkn& pkn_;
  const Frequencies& counts_;
  std::vector<Node> by_name_, settled_, open_, idle_;
  std::string html_;
};

}  // namespace

std::string html_page(const Findings& findings, const Provenance& provenance) {
  return Page(findings, provenance).html();
}

}  // namespace boolfit
