#include <algorithm>

#include "boolfit/analysis/conditions.hpp"
#include "boolfit/report/report.hpp"
#include "report/findings.hpp"
#include "report/layout.hpp"
#include "report/markup.hpp"

namespace boolfit {
namespace {

constexpr double plot_height = 56, plot_gap = 8, plot_inset = 7, tick_width = 5.6, tick_gap = 5;
constexpr double heading_height = 32, axis_height = 24, legend_height = 34, legend_width = 720;
constexpr std::size_t max_columns = 10, max_plots = 3000, max_dots = 200'000, name_width = 26;

/// At most `most` of `items`, in their order, preferring those with more `marks`.
template <class Item>
std::vector<Item> most_marked(std::vector<Item> items, const std::vector<std::size_t>& marks,
                              std::size_t most) {
  std::stable_sort(items.begin(), items.end(), [&](Item a, Item b) { return marks[a] > marks[b]; });
  items.resize(std::min(items.size(), most));
  std::sort(items.begin(), items.end());
  return items;
}

void draw_lines(std::string& svg, const std::string& text, std::size_t width, std::size_t max_lines,
                Point middle, const char* attributes) {
  const auto lines = wrapped(text, width, max_lines);
  put(svg, R"(<g font-size="11" {}><title>{}</title>)", attributes, escaped(text));
  double y = middle.y + 4 - 6.0 * static_cast<double>(lines.size() - 1);
  for (const std::string& line : lines) {
    put(svg, R"(<text x="{:.0f}" y="{:.0f}">{}</text>)", middle.x, y, escaped(line));
    y += 12;
  }
  svg += "</g>\n";
}

void draw_trace(std::string& svg, const std::string& path) {
  put(svg,
      R"(<path d="{}" fill="none" stroke="{}" stroke-width="3" stroke-opacity="0.4" stroke-linejoin="round"/>)",
      path, colour::blue);
}

void draw_curve(std::string& svg, const std::string& path) {
  put(svg,
      R"(<path class="curve" d="{}" fill="none" stroke="{}" stroke-width="1.3" stroke-linejoin="round"/>)",
      path, colour::green);
}

void draw_dots(std::string& svg, const std::string& path, const char* fill) {
  put(svg, R"(<path d="{}" stroke="{}" stroke-width="3.6" stroke-linecap="round"/>)", path, fill);
}

void draw_mark(std::string& svg, Point at, bool shown) {
  put(svg, R"(<path class="{}" d="M{:.1f} {:.1f}{}" fill="none" stroke="{}" stroke-width="{}"/>)",
      shown ? "contradicted" : "suspect", at.x, at.y, shown ? "m-4.5 -4.5l9 9m0 -9l-9 9" : "m-4 -4h8v8h-8z",
      colour::vermilion, shown ? 2.4 : 1.3);
}

std::vector<Plots::Symbol> legend(const Findings& findings) {
  std::vector<Plots::Symbol> symbols;
  const auto add = [&](const char* meaning) -> std::string& { return symbols.emplace_back("", meaning).svg; };
  draw_dots(add("measured"), "M0 0h0", colour::ink);
  if (findings.best) draw_trace(add("on or off in the fit"), "M-9 0h18");
  if (!findings.curves.empty()) draw_curve(add("fitted curve"), "M-9 0h18");
  for (const bool shown : {true, false})
    if (std::ranges::contains(findings.contradictions, shown, &Contradiction::shown))
      draw_mark(add(shown ? "contradicted by this fit" : "contradicted by another fit that is as good"), {},
                shown);
  return symbols;
}

class Grid {
 public:
  explicit Grid(const Findings& findings)
      : problem_(findings.problem),
        trace_(findings.best ? &findings.best->witness.trace : nullptr),
        curves_(findings.curves),
        times_(schedule({}, problem_.data)) {
    for (const Contradiction& c : findings.contradictions)
      marks_[{c.suspect.experiment, c.suspect.measurement.node}].push_back(c);
    std::size_t digits = 0;
    for (const double time : times_) digits = std::max(digits, fmt::formatted_size("{:g}", time));
    // Wide enough to label every time, within reason.
    const double needed =
        (tick_width * static_cast<double>(digits) + tick_gap) * static_cast<double>(times_.size() - 1);
    plot_width_ = std::round(std::clamp(needed + 2 * plot_inset, 112.0, 290.0));
    labelled_every_ =
        std::max<std::size_t>(1, std::lround(std::ceil(needed / (plot_width_ + 1 - 2 * plot_inset))));
  }

  std::size_t time_count() const { return times_.size(); }
  double plot_width() const { return plot_width_; }

  /// The labels of both axes, to be used beside each plot.
  void define_axes(std::string& svg) const {
    svg += R"(<defs><g id="times">)";
    for (std::size_t t = 0; t < times_.size(); t += labelled_every_)
      draw_tick(svg, {place_of(times_[t]), plot_height + 11}, times_[t]);
    svg += R"(</g><g id="levels">)";
    for (const int level : {0, 1}) draw_tick(svg, {-6, height_of(level) + 3}, level);
    svg += "</g></defs>\n";
  }

  /// Returns the band's bottom.
  double draw_band(std::string& svg, Point corner, const std::vector<std::size_t>& experiments,
                   std::span<const Node> readouts) const {
    const auto left = [&](std::size_t column) {
      return corner.x + static_cast<double>(column) * (plot_width_ + plot_gap);
    };
    for (std::size_t column = 0; column < readouts.size(); ++column)
      draw_lines(svg, problem_.pkn.name(readouts[column]), 13, 2,
                 {left(column) + plot_width_ / 2, corner.y + heading_height / 2},
                 R"(text-anchor="middle" font-weight="bold")");
    double y = corner.y + heading_height;
    for (const std::size_t e : experiments) {
      draw_lines(svg, problem_.data.experiments[e].name, name_width, 4, {corner.x - 20, y + plot_height / 2},
                 R"(text-anchor="end")");
      put(svg, R"(<use href="#levels" x="{:.0f}" y="{:.0f}"/>)", corner.x, y);
      for (std::size_t column = 0; column < readouts.size(); ++column) {
        put(svg, R"svg(<g transform="translate({:.0f} {:.0f})"><g class="plot" id="p{}-{}">)svg",
            left(column), y, e, readouts[column]);
        draw_plot(svg, e, readouts[column]);
        svg += "</g></g>\n";
      }
      y += plot_height + plot_gap;
    }
    for (std::size_t column = 0; column < readouts.size(); ++column)
      put(svg, R"(<use href="#times" x="{:.0f}" y="{:.0f}"/>)", left(column), y - plot_height - plot_gap);
    return y + axis_height;
  }

 private:
  static double height_of(double value) { return plot_inset + (1 - value) * (plot_height - 2 * plot_inset); }

  /// Evenly spaced, since time points are often sampled on a log scale.
  double place_of(double time) const {
    const auto rank =
        static_cast<double>(std::lower_bound(times_.begin(), times_.end(), time) - times_.begin());
    return plot_inset +
           rank / std::max(1.0, static_cast<double>(times_.size() - 1)) * (plot_width_ - 2 * plot_inset);
  }

  static void draw_tick(std::string& svg, Point at, double value) {
    put(svg, R"(<text x="{:.0f}" y="{:.0f}" font-size="10" text-anchor="middle" fill="{}">{:g}</text>)", at.x,
        at.y, colour::grey, value);
  }

  void draw_plot(std::string& svg, std::size_t e, Node readout) const {
    const Experiment& experiment = problem_.data.experiments[e];
    const std::optional<bool> clamp = experiment.clamp(readout);
    put(svg, R"(<rect width="{}" height="{}" fill="{}" stroke="{}"/>)", plot_width_, plot_height,
        clamp ? colour::shade : "none", colour::rule);
    put(svg, R"(<path d="M0 {}h{}" stroke="{}" stroke-dasharray="2 3"/>)", height_of(0.5), plot_width_,
        colour::rule);
    const auto position =
        std::ranges::lower_bound(problem_.data.readouts, readout) - problem_.data.readouts.begin();
    std::string line, curve, dots;
    for (std::size_t t = 0; t < experiment.points.size(); ++t) {
      const auto& [time, measurements] = experiment.points[t];
      if (trace_)
        put(line, "{}{:.1f} {:.0f}", t ? 'L' : 'M', place_of(time), height_of((*trace_)[e][t][readout]));
      if (!curves_.empty())
        put(curve, "{}{:.1f} {:.1f}", t ? 'L' : 'M', place_of(time), height_of(curves_[e][t][position]));
      const auto found = std::partition_point(measurements.begin(), measurements.end(),
                                              [&](Measurement m) { return m.node < readout; });
      if (found != measurements.end() && found->node == readout)
        put(dots, "M{:.1f} {:.1f}h0", place_of(time), height_of(found->value));
    }
    if (trace_ && !clamp) draw_trace(svg, line);
    if (!curve.empty() && !clamp) draw_curve(svg, curve);
    draw_dots(svg, dots, clamp ? "#a9b0b9" : colour::ink);
    if (clamp)
      put(svg, R"(<text x="{}" y="{}" font-size="10" text-anchor="middle" fill="{}">{}</text>)",
          plot_width_ / 2, *clamp ? plot_height - 5 : 13, colour::grey, *clamp ? "stimulated" : "held off");
    if (const auto marks = marks_.find({e, readout}); marks != marks_.end())
      for (const auto& [suspect, shown] : marks->second)
        draw_mark(svg,
                  {place_of(experiment.points[suspect.point].time), height_of(suspect.measurement.value)},
                  shown);
  }

  const Problem& problem_;
  const Trace* trace_;
  const Curves& curves_;
  std::vector<double> times_;
  double plot_width_;
  std::size_t labelled_every_;
  std::map<std::pair<std::size_t, Node>, std::vector<Contradiction>> marks_;
};

}  // namespace

Plots data_figure(const Findings& findings) {
  const Dataset& data = findings.problem.data;
  Plots figure;
  if (data.experiments.empty() || data.readouts.empty()) return figure;
  const Grid grid(findings);
  std::vector<std::size_t> experiments, by_experiment(data.experiments.size()),
      by_node(findings.by_name.size());
  std::size_t longest_name = 0;
  for (const Experiment& experiment : data.experiments) {
    experiments.push_back(experiments.size());
    longest_name = std::max(longest_name, character_count(experiment.name));
  }
  for (const auto& [suspect, shown] : findings.contradictions) {
    by_experiment[suspect.experiment] += shown;
    by_node[suspect.measurement.node] += shown;
  }
  const std::size_t plots = std::clamp(max_dots / grid.time_count(), max_columns, max_plots);
  figure.experiments =
      most_marked(experiments, by_experiment, plots / std::min(max_columns, data.readouts.size()));
  const std::vector<Node> kept = most_marked(data.readouts, by_node, plots / figure.experiments.size());
  for (const Node node : findings.by_name)
    if (std::ranges::binary_search(kept, node)) figure.readouts.push_back(node);
  if (figure.experiments.size() < data.experiments.size() || kept.size() < data.readouts.size())
    figure.omitted = fmt::format("Shown are {} of {} and {} of {}, those with the most contradictions.",
                                 kept.size(), counted(data.readouts.size(), "readout"),
                                 figure.experiments.size(), counted(data.experiments.size(), "experiment"));

  const std::size_t bands = (kept.size() + max_columns - 1) / max_columns,
                    columns = (kept.size() + bands - 1) / bands;
  Point corner{30 + 6.6 * static_cast<double>(std::min(longest_name, name_width)), legend_height};
  std::string svg;
  grid.define_axes(svg);
  double x = 20;
  for (const auto& [symbol, meaning] : figure.legend = legend(findings)) {
    put(svg, R"svg(<g transform="translate({} 14)">{}<text x="14" y="4">{}</text></g>)svg", x, symbol,
        meaning);
    x += 44 + 5.6 * static_cast<double>(meaning.size());
  }
  if (!figure.omitted.empty()) {
    put(svg, R"(<text x="11" y="42" font-weight="bold">{}</text>)", figure.omitted);
    corner.y += 20;
  }
  for (std::size_t first = 0; first < kept.size(); first += columns)
    corner.y =
        grid.draw_band(svg, corner, figure.experiments,
                       std::span(figure.readouts).subspan(first, std::min(columns, kept.size() - first)));

  const double width = corner.x + static_cast<double>(columns) * (grid.plot_width() + plot_gap) + 6;
  figure.svg =
      svg_document(std::max({width, x, legend_width}), corner.y, "The measurements and the fit", svg);
  figure.plot_width = grid.plot_width();
  figure.plot_height = plot_height;
  return figure;
}

}  // namespace boolfit
