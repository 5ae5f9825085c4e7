#include <algorithm>
#include <numeric>

#include "boolfit/report/report.hpp"
#include "report/figures.hpp"
#include "report/layout.hpp"
#include "report/markup.hpp"

namespace boolfit {
namespace {

constexpr double node_height = 26, gate_radius = 4.5, figure_margin = 14, key_width = 640, key_height = 62;

struct Roles {
  bool stimulus = false, inhibited = false, readout = false;
};

Roles roles_of(Node node, const Dataset& data) {
  const auto among = [&](const std::vector<Node>& nodes) {
    return std::binary_search(nodes.begin(), nodes.end(), node);
  };
  return {among(data.stimuli), among(data.inhibitors), among(data.readouts)};
}

std::string node_label(const std::string& name) { return wrapped(name, 36, 1).front(); }

double node_width(const std::string& name) {
  const std::string label = node_label(name);
  const auto capitals =
      std::count_if(label.begin(), label.end(), [](char c) { return c >= 'A' && c <= 'Z'; });
  return 20 + 6.6 * static_cast<double>(character_count(label)) + 2.0 * static_cast<double>(capitals);
}

void draw_node(std::string& svg, Point centre, const std::string& name, Roles roles) {
  const double width = node_width(name);
  put(svg, R"(<g><title>{}</title><rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{}" rx="{}" fill="{}" )",
      escaped(name), centre.x - width / 2, centre.y - node_height / 2, width, node_height,
      roles.stimulus ? node_height / 2 : 2,
      roles.readout    ? colour::pale_blue
      : roles.stimulus ? colour::yellow
                       : "#fff");
  put(svg, R"(stroke="{}" stroke-width="{}"{}/>)", roles.inhibited ? colour::vermilion : colour::ink,
      roles.inhibited ? 3 : 1, roles.stimulus || roles.readout ? "" : R"( stroke-dasharray="4 2")");
  put(svg, "<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"middle\">{}</text></g>\n", centre.x, centre.y + 4,
      escaped(node_label(name)));
}

void draw_gate(std::string& svg, Point centre) {
  put(svg, R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}"/>)", centre.x, centre.y, gate_radius);
}

void draw_edge(std::string& svg, const LayoutArrow& arrow, bool activates, double share) {
  std::string path;
  for (std::size_t i = 0; i < arrow.curve.size(); ++i)
    put(path, "{}{:.1f} {:.1f}", i == 0 ? 'M' : i == 1 ? 'C' : ' ', arrow.curve[i].x, arrow.curve[i].y);
  put(svg, R"(<path d="{}" fill="none" stroke="{}" stroke-width="{:.1f}" opacity="{:.2f}")", path,
      activates ? colour::ink : colour::vermilion, 0.7 + 1.9 * share, 0.45 + 0.55 * share);
  if (arrow.has_head) put(svg, " marker-end=\"url(#{})\"", activates ? "activates" : "inhibits");
  svg += "/>";
  if (arrow.label.empty()) return;
  put(svg,
      R"(<text x="{:.1f}" y="{:.1f}" font-size="10" text-anchor="middle" stroke="#fff" stroke-width="3" )"
      R"(paint-order="stroke">{}</text>)",
      arrow.label_centre.x + 2, arrow.label_centre.y + 3, escaped(arrow.label));
}

std::string edge_heads() {
  const char* const frame =
      R"(markerUnits="userSpaceOnUse" markerWidth="12" markerHeight="14" refY="7" orient="auto")";
  return fmt::format(
      R"(<defs><marker id="activates" {0}><path d="M0 2.5L{1} 7L0 11.5z" fill="{2}"/></marker>)"
      R"(<marker id="inhibits" {0}><path d="M0 7H6M6 1V13" stroke="{3}" stroke-width="2.2"/></marker></defs>)",
      frame, head_length, colour::ink, colour::vermilion);
}

void draw_key(std::string& svg, Point corner) {
  put(svg, "<g transform=\"translate({:.0f} {:.0f})\">", corner.x, corner.y);
  draw_node(svg, {125, 16}, "stimulus", {true, false, false});
  draw_node(svg, {215, 16}, "readout", {false, false, true});
  draw_node(svg, {322, 16}, "not measured", {});
  draw_node(svg, {450, 16}, "has an inhibitor", {false, true, true});
  const auto entry = [&](double x, const char* meaning) {
    put(svg, R"(<text x="{}" y="50">{}</text>)", x + 40, meaning);
  };
  const auto line = [&](double x, bool has_head, bool activates, double share, const char* meaning) {
    const Point from{x, 46}, to{x + (has_head ? 24 : 32), 46};
    draw_edge(svg, {0, 0, has_head, "", 1, {from, from, from, to}}, activates, share);
    entry(x, meaning);
  };
  line(20, true, true, 0.5, "activates");
  line(130, true, false, 0.5, "inhibits");
  draw_gate(svg, {238, 46});
  entry(210, "AND");
  line(300, false, true, 1, "in every network");
  line(450, false, true, 0.1, "in the share shown");
  svg += "</g>\n";
}

std::vector<TermId> commonest_terms(const Family& family, const Frequencies& frequencies,
                                    std::size_t max_edges) {
  const auto edges = [&](TermId id) {
    const std::size_t literals = family.terms()[id].term.size();
    return literals + (literals > 1);
  };
  if (max_edges == 0) {
    for (std::size_t row = 0; row < family.size(); ++row) {
      std::size_t needed = 0;
      for (const TermId id : family.row(row)) needed += edges(id);
      max_edges = std::max(max_edges, needed);
    }
    max_edges = std::clamp<std::size_t>(max_edges, 80, 600);
  }
  std::vector<TermId> ids(family.terms().size());
  std::iota(ids.begin(), ids.end(), 0);
  std::stable_sort(ids.begin(), ids.end(),
                   [&](TermId a, TermId b) { return frequencies.terms[a] > frequencies.terms[b]; });
  std::size_t kept = 0;
  for (std::size_t total = 0; kept < ids.size() && frequencies.terms[ids[kept]]; ++kept) {
    total += edges(ids[kept]);
    if (total > max_edges) break;
  }
  ids.resize(kept);
  return ids;
}

/// The graph to draw: a box for each node in use and each AND gate.
struct Sketch {
  struct Edge {
    TermId term;
    bool activates;
  };
  std::vector<LayoutBox> boxes;
  std::map<Node, std::size_t> box_of;
  std::vector<LayoutArrow> arrows;
  std::vector<Edge> edges;  ///< By arrow.

  Sketch(const Problem& problem, const Family& family, const Frequencies& frequencies,
         const std::vector<TermId>& terms) {
    const auto box = [&](Node node) {
      const auto [entry, added] = box_of.try_emplace(node, boxes.size());
      if (added)
        boxes.push_back(
            {node_width(problem.pkn.name(node)), node_height, false, roles_of(node, problem.data).stimulus});
      return entry->second;
    };
    for (const TermId id : terms) {
      const auto& [target, term] = family.terms()[id];
      const double share = frequencies.share(frequencies.terms[id]);
      const auto connect = [&](std::size_t from, std::size_t to, bool activates) {
        const bool to_gate = boxes[to].round;
        arrows.push_back({from, to, !to_gate || !activates, to_gate || share == 1 ? "" : percent(share),
                          1 + static_cast<int>(4 * share)});
        edges.push_back({id, activates});
      };
      std::size_t sink = box(target);
      if (term.size() > 1) {
        boxes.push_back({2 * gate_radius, 2 * gate_radius, true});
        connect(boxes.size() - 1, sink, true);
        sink = boxes.size() - 1;
      }
      for (const auto [regulator, value] : term) connect(box(regulator), sink, value);
    }
  }
};

}  // namespace

Figure family_figure(const Problem& problem, const Family& family, const Frequencies& frequencies,
                     const ReportOptions& options) {
  const std::vector<TermId> terms = commonest_terms(family, frequencies, options.max_edges);
  const std::size_t used =
      family.terms().size() - std::count(frequencies.terms.begin(), frequencies.terms.end(), 0);
  if (terms.empty())
    return {"", used ? "No term fits within --max-edges."
                     : "No network has a term, so there is nothing to draw."};
  Sketch sketch(problem, family, frequencies, terms);
  const Point size = lay_out(sketch.boxes, sketch.arrows, options);
  const double width = std::max(size.x + 2 * figure_margin, key_width);

  std::string svg = edge_heads();
  draw_key(svg, {std::min((width - key_width) / 2, 250.0), 4});
  put(svg, "<g transform=\"translate({:.0f} {:.0f})\">\n", (width - size.x) / 2, key_height + figure_margin);
  for (std::size_t i = sketch.arrows.size(); i--;) {
    const auto [id, activates] = sketch.edges[i];
    const auto& [target, term] = family.terms()[id];
    put(svg, "<g class=\"edge\"><title>{} ← {}: in {}</title>", escaped(problem.pkn.name(target)),
        escaped(formula({term}, problem.pkn)), counted(frequencies.terms[id], "network"));
    draw_edge(svg, sketch.arrows[i], activates, frequencies.share(frequencies.terms[id]));
    svg += "</g>\n";
  }
  for (const LayoutBox& box : sketch.boxes)
    if (box.round) draw_gate(svg, box.centre);
  for (const auto& [node, box] : sketch.box_of)
    draw_node(svg, sketch.boxes[box].centre, problem.pkn.name(node), roles_of(node, problem.data));
  svg += "</g>\n";

  Figure figure{svg_document(width, size.y + key_height + 2 * figure_margin,
                             "The family of networks as one graph", svg),
                "", width};
  if (terms.size() < used)
    figure.omitted = fmt::format(
        "Only the {} commonest of {} are drawn, down to a share of {}; --max-edges draws more.", terms.size(),
        counted(used, "term"), percent(frequencies.share(frequencies.terms[terms.back()])));
  return figure;
}

}  // namespace boolfit
