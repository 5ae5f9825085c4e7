#include <algorithm>
#include <ranges>

#include "report/findings.hpp"
#include "report/layout.hpp"
#include "report/markup.hpp"

namespace boolfit {
namespace {

constexpr double node_height = 26, figure_margin = 18, key_width = 560, key_height = 62, note_height = 20;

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
  put(svg, R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{}" rx="{}" fill="{}" )",
      centre.x - width / 2, centre.y - node_height / 2, width, node_height,
      roles.stimulus ? node_height / 2 : 2,
      roles.readout    ? colour::pale_blue
      : roles.stimulus ? colour::yellow
                       : "#fff");
  put(svg, R"(stroke="{}" stroke-width="{}"{}/>)", roles.inhibited ? colour::vermilion : colour::ink,
      roles.inhibited ? 3 : 1, roles.stimulus || roles.readout ? "" : R"( stroke-dasharray="4 2")");
  put(svg, R"(<text x="{:.1f}" y="{:.1f}" text-anchor="middle">{}</text>)", centre.x, centre.y + 4,
      escaped(node_label(name)));
}

void draw_note(std::string& svg, Point at, std::string_view text, const char* attributes) {
  put(svg, R"(<text x="{:.1f}" y="{:.1f}" stroke="#fff" stroke-width="3" paint-order="stroke" {}>{}</text>)",
      at.x, at.y, attributes, escaped(text));
}

void draw_edge(std::string& svg, const LayoutArrow& arrow, bool activates, bool certain) {
  std::string path;
  for (std::size_t i = 0; i < arrow.curve.size(); ++i)
    put(path, "{}{:.1f} {:.1f}", i == 0 ? 'M' : i == 1 ? 'C' : ' ', arrow.curve[i].x, arrow.curve[i].y);
  put(svg, R"svg(<path d="{}" fill="none" stroke="{}" {} marker-end="url(#{})"/>)svg", path,
      activates ? colour::ink : colour::vermilion,
      certain ? R"(stroke-width="2.4")" : R"(stroke-width="1.2" stroke-dasharray="5 3")",
      activates ? "activates" : "inhibits");
  if (!arrow.label.empty())
    draw_note(svg, {arrow.label_centre.x + 2, arrow.label_centre.y + 3}, arrow.label,
              R"(font-size="10" text-anchor="middle")");
}

std::string edge_heads() {
  const char* const frame =
      R"(markerUnits="userSpaceOnUse" markerWidth="12" markerHeight="14" refY="7" orient="auto")";
  return fmt::format(
      R"(<defs><marker id="activates" {0}><path d="M0 2.5L{1} 7L0 11.5z" fill="{2}"/></marker>)"
      R"(<marker id="inhibits" {0}><path d="M0 7H6M6 1V13" stroke="{3}" stroke-width="2.2"/></marker></defs>)",
      frame, head_length, colour::ink, colour::vermilion);
}

void draw_key(std::string& svg) {
  draw_node(svg, {45, 16}, "stimulus", {true, false, false});
  draw_node(svg, {135, 16}, "readout", {false, false, true});
  draw_node(svg, {242, 16}, "not measured", {});
  draw_node(svg, {370, 16}, "has an inhibitor", {false, true, true});
  const auto line = [&](double x, bool activates, bool certain, const char* meaning) {
    const Point from{x, 46}, to{x + 24, 46};
    draw_edge(svg, {0, 0, "", 1, {from, from, from, to}}, activates, certain);
    put(svg, R"(<text x="{}" y="50">{}</text>)", x + 40, meaning);
  };
  line(8, true, true, "activates");
  line(114, false, true, "inhibits");
  line(212, true, true, "in every network");
  line(360, true, false, "open: in the share shown");
}

/// The certain links come first, and then each node's commonest, so that few nodes lose all of theirs.
std::vector<Link> links_to_draw(const Findings& findings) {
  std::vector<Link> links = findings.links | std::views::join | std::ranges::to<std::vector>();
  std::ranges::stable_sort(links, std::greater(), [&](const Link& link) {
    return std::tuple(findings.certain(link), link.regulator == findings.links[link.target].front().regulator,
                      link.networks);
  });
  std::size_t most = findings.options.max_edges;
  if (most == 0) {
    for (std::size_t row = 0; row < findings.family.size(); ++row)
      most = std::max(most, 3 * findings.family.network_size(row) / 2);
    most = std::clamp<std::size_t>(most, 80, 600);
  }
  links.resize(std::min(links.size(), most));
  return links;
}

class Drawing {
 public:
  explicit Drawing(const Findings& findings)
      : findings_(findings),
        pkn_(findings.problem.pkn),
        links_(links_to_draw(findings)),
        undrawn_(pkn_.size()) {
    for (Node node = 0; node < pkn_.size(); ++node)
      all_links_ += undrawn_[node] = findings.links[node].size();
    for (const Link& link : links_) {
      const double share = findings.frequencies.share(link.networks);
      std::string label = findings.certain(link) ? "" : percent(share);
      if (findings.unconfirmed(link)) label = "support " + percent(findings.support(link).value_or(0));
      arrows_.push_back(
          {box(link.regulator.node), box(link.target), std::move(label), 1 + static_cast<int>(4 * share)});
      --undrawn_[link.target];
    }
  }

  Figure figure() && {
    const Point size = lay_out(boxes_, arrows_, findings_.options);
    const double width = std::max(size.x + 2 * figure_margin, key_width);
    Figure figure;
    if (links_.size() < all_links_)
      figure.omitted = fmt::format("Only {} of the {} are drawn. +2 on a node means two more regulators.",
                                   links_.size(), counted(all_links_, "link"));
    // The key stays legible when a wide drawing is shrunk to the page.
    const double scale = std::max(1.0, width / 1000);
    svg_ = edge_heads();
    put(svg_, R"svg(<g transform="scale({:.2f})">)svg", scale);
    draw_key(svg_);
    if (!figure.omitted.empty())
      draw_note(svg_, {8, key_height + 10}, figure.omitted, R"(font-weight="bold")");
    const double top = scale * (key_height + (figure.omitted.empty() ? 0 : note_height)) + figure_margin;
    put(svg_, "</g>\n<g transform=\"translate({:.0f} {:.0f})\">\n", (width - size.x) / 2, top);
    for (std::size_t i = links_.size(); i--;) draw_link(links_[i], arrows_[i]);
    for (const auto& [node, index] : box_of_) draw(node, boxes_[index].centre);
    svg_ += "</g>\n";
    const double height = draw_loose_nodes(top + size.y + figure_margin, width);
    figure.svg = svg_document(width, height, "The regulators in the listed networks", svg_);
    return figure;
  }

 private:
  std::size_t box(Node node) {
    const auto [entry, added] = box_of_.try_emplace(node, boxes_.size());
    if (added)
      boxes_.push_back(
          {node_width(pkn_.name(node)), node_height, roles_of(node, findings_.problem.data).stimulus});
    return entry->second;
  }

  void draw_link(const Link& link, const LayoutArrow& arrow) {
    const auto [source, activates] = link.regulator;
    put(svg_, R"(<g class="edge" data-from="{}" data-to="{}"><title>{} {} {}: in {} of {})", source,
        link.target, escaped(pkn_.name(source)), activates ? "activates" : "inhibits",
        escaped(pkn_.name(link.target)), link.networks, counted(findings_.family.size(), "network"));
    if (const auto support = findings_.support(link)) put(svg_, "; support {}", escaped(percent(*support)));
    svg_ += "</title>";
    draw_edge(svg_, arrow, activates, findings_.certain(link));
    svg_ += "</g>\n";
  }

  void draw(Node node, Point centre) {
    const std::string& name = pkn_.name(node);
    put(svg_, R"(<g class="node" id="n{0}" data-node="{0}"><title>{1}</title>)", node, escaped(name));
    draw_node(svg_, centre, name, roles_of(node, findings_.problem.data));
    if (undrawn_[node])
      draw_note(svg_, {centre.x + node_width(name) / 2 - 8, centre.y - node_height / 2 - 2},
                fmt::format("+{}", undrawn_[node]), R"(class="undrawn" font-weight="bold" fill="#0072b2")");
    svg_ += "</g>\n";
  }

  /// In rows below the graph. Returns the bottom.
  double draw_loose_nodes(double y, double width) {
    for (const bool linked : {true, false}) {
      double x = 0;
      for (const Node node : findings_.by_name) {
        if (!findings_.listed(node) || box_of_.contains(node) || findings_.linked[node] != linked) continue;
        if (x == 0) {
          draw_note(svg_, {8, y + 14},
                    linked ? "Their links are not drawn:" : "No network links these to anything:",
                    R"(font-weight="bold")");
          y += note_height;
        }
        const double own = node_width(pkn_.name(node));
        if (x == 0 || x + own + figure_margin > width) x = 8, y += node_height + 14;
        draw(node, {x + own / 2, y - node_height / 2 - 4});
        x += own + 14;
      }
    }
    return y + 4;
  }

  const Findings& findings_;
  const Pkn& pkn_;
  std::vector<Link> links_;
  std::vector<std::size_t> undrawn_;  // By target.
  std::size_t all_links_ = 0;
  std::vector<LayoutBox> boxes_;
  std::map<Node, std::size_t> box_of_;
  std::vector<LayoutArrow> arrows_;  // By link.
  std::string svg_;
};

}  // namespace

Figure family_figure(const Findings& findings) {
  if (findings.linked.none()) return {"", "No network has a link, so there is nothing to draw."};
  return Drawing(findings).figure();
}

}  // namespace boolfit
