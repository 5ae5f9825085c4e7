#include <algorithm>

#include "boolfit/analysis/conditions.hpp"
#include "boolfit/report/report.hpp"
#include "report/figures.hpp"
#include "report/layout.hpp"
#include "report/markup.hpp"

namespace boolfit {
namespace {

constexpr double plot_width = 84, plot_height = 46, plot_gap = 6, plot_inset = 6;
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
  put(svg, R"(<path d="{}" fill="none" stroke="{}" stroke-width="2" stroke-linejoin="round"/>)", path,
      colour::blue);
}

void draw_dots(std::string& svg, const std::string& path, const char* fill) {
  put(svg, R"(<path d="{}" stroke="{}" stroke-width="3.6" stroke-linecap="round"/>)", path, fill);
}

void draw_mark(std::string& svg, Point at, bool shown) {
  put(svg, R"(<path class="{}" d="M{:.1f} {:.1f}{}" fill="none" stroke="{}" stroke-width="{}"/>)",
      shown ? "contradicted" : "suspect", at.x, at.y, shown ? "m-4.5 -4.5l9 9m0 -9l-9 9" : "m-4 -4h8v8h-8z",
      colour::vermilion, shown ? 2.4 : 1.3);
}

void draw_legend(std::string& svg, bool traced, const std::vector<Contradiction>& contradictions) {
  double x = 20;
  const auto explain = [&](std::string_view meaning) {
    put(svg, R"(<text x="{}" y="18">{}</text>)", x + 14, meaning);
    x += 44 + 5.6 * static_cast<double>(meaning.size());
  };
  draw_dots(svg, "M20 14h0", colour::ink);
  explain("measured");
  if (!traced) return;
  draw_trace(svg, fmt::format("M{} 14h18", x - 9));
  explain("fitted trace");
  for (const bool shown : {true, false}) {
    if (std::none_of(contradictions.begin(), contradictions.end(),
                     [&](const Contradiction& c) { return c.shown == shown; }))
      continue;
    draw_mark(svg, {x, 14}, shown);
    explain(shown ? "contradicted by this fit" : "contradicted by another fit that is as good");
  }
}

class Grid {
 public:
  Grid(const Problem& problem, const Trace* trace, const std::vector<Contradiction>& contradictions)
      : problem_(problem), trace_(trace), times_(schedule({}, problem.data)) {
    for (const Contradiction& c : contradictions)
      marks_[{c.suspect.experiment, c.suspect.measurement.node}].push_back(c);
  }

  std::size_t time_count() const { return times_.size(); }

  /// Returns the band's bottom.
  double draw_band(std::string& svg, Point corner, const std::vector<std::size_t>& experiments,
                   std::span<const Node> readouts) const {
    const auto left = [&](std::size_t column) {
      return corner.x + static_cast<double>(column) * (plot_width + plot_gap);
    };
    for (std::size_t column = 0; column < readouts.size(); ++column)
      draw_lines(svg, problem_.pkn.name(readouts[column]), 13, 2,
                 {left(column) + plot_width / 2, corner.y + heading_height / 2},
                 R"(text-anchor="middle" font-weight="bold")");
    double y = corner.y + heading_height;
    for (const std::size_t e : experiments) {
      draw_lines(svg, problem_.data.experiments[e].name, name_width, 4, {corner.x - 20, y + plot_height / 2},
                 R"(text-anchor="end")");
      for (const int level : {0, 1}) draw_tick(svg, {corner.x - 6, y + height_of(level) + 3}, level);
      for (std::size_t column = 0; column < readouts.size(); ++column) {
        put(svg, "<g class=\"plot\" transform=\"translate({:.0f} {:.0f})\">", left(column), y);
        draw_plot(svg, e, readouts[column]);
        svg += "</g>\n";
      }
      y += plot_height + plot_gap;
    }
    for (std::size_t column = 0; column < readouts.size(); ++column)
      for (const double time : {times_.front(), times_[times_.size() / 2], times_.back()})
        draw_tick(svg, {left(column) + place_of(time), y + 5}, time);
    return y + axis_height;
  }

 private:
  static double height_of(double value) { return plot_inset + (1 - value) * (plot_height - 2 * plot_inset); }

  /// Evenly spaced, since time points are often sampled on a log scale.
  double place_of(double time) const {
    const auto rank =
        static_cast<double>(std::lower_bound(times_.begin(), times_.end(), time) - times_.begin());
    return plot_inset +
           rank / std::max(1.0, static_cast<double>(times_.size() - 1)) * (plot_width - 2 * plot_inset);
  }

  static void draw_tick(std::string& svg, Point at, double value) {
    put(svg, R"(<text x="{:.0f}" y="{:.0f}" font-size="9" text-anchor="middle" fill="{}">{:g}</text>)", at.x,
        at.y, colour::grey, value);
  }

  void draw_plot(std::string& svg, std::size_t e, Node readout) const {
    const Experiment& experiment = problem_.data.experiments[e];
    const std::optional<bool> clamp = experiment.clamp(readout);
    put(svg, R"(<rect width="{}" height="{}" fill="{}" stroke="{}"/>)", plot_width, plot_height,
        clamp ? colour::shade : "none", colour::rule);
    put(svg, R"(<path d="M0 {}h{}" stroke="{}" stroke-dasharray="2 3"/>)", height_of(0.5), plot_width,
        colour::rule);
    std::string line, dots;
    for (std::size_t t = 0; t < experiment.points.size(); ++t) {
      const auto& [time, measurements] = experiment.points[t];
      if (trace_)
        put(line, "{}{:.1f} {:.0f}", t ? 'L' : 'M', place_of(time), height_of((*trace_)[e][t][readout]));
      const auto found = std::partition_point(measurements.begin(), measurements.end(),
                                              [&](Measurement m) { return m.node < readout; });
      if (found != measurements.end() && found->node == readout)
        put(dots, "M{:.1f} {:.1f}h0", place_of(time), height_of(found->value));
    }
    if (trace_ && !clamp) draw_trace(svg, line);
    draw_dots(svg, dots, clamp ? "#a9b0b9" : colour::ink);
    if (clamp)
      put(svg, R"(<text x="{}" y="{}" font-size="10" text-anchor="middle" fill="{}">{}</text>)",
          plot_width / 2, *clamp ? plot_height - 5 : 13, colour::grey, *clamp ? "stimulated" : "held off");
    if (const auto marks = marks_.find({e, readout}); marks != marks_.end())
      for (const auto& [suspect, shown] : marks->second)
        draw_mark(svg,
                  {place_of(experiment.points[suspect.point].time), height_of(suspect.measurement.value)},
                  shown);
  }

  const Problem& problem_;
  const Trace* trace_;
  std::vector<double> times_;
  std::map<std::pair<std::size_t, Node>, std::vector<Contradiction>> marks_;
};

}  // namespace

Figure data_figure(const Problem& problem, const Trace* trace,
                   const std::vector<Contradiction>& contradictions) {
  const Dataset& data = problem.data;
  if (data.experiments.empty() || data.readouts.empty()) return {"", "There are no experiments."};
  const Grid grid(problem, trace, contradictions);
  std::vector<std::size_t> experiments, by_experiment(data.experiments.size()), by_node(problem.pkn.size());
  std::size_t longest_name = 0;
  for (const Experiment& experiment : data.experiments) {
    experiments.push_back(experiments.size());
    longest_name = std::max(longest_name, character_count(experiment.name));
  }
  for (const auto& [suspect, shown] : contradictions) {
    by_experiment[suspect.experiment] += shown;
    by_node[suspect.measurement.node] += shown;
  }
  const std::size_t plots = std::clamp(max_dots / grid.time_count(), max_columns, max_plots);
  experiments = most_marked(experiments, by_experiment, plots / std::min(max_columns, data.readouts.size()));
  const std::vector<Node> readouts = most_marked(data.readouts, by_node, plots / experiments.size());

  const std::size_t bands = (readouts.size() + max_columns - 1) / max_columns,
                    columns = (readouts.size() + bands - 1) / bands;
  Point corner{30 + 6.6 * static_cast<double>(std::min(longest_name, name_width)), legend_height};
  std::string svg;
  draw_legend(svg, trace, contradictions);
  for (std::size_t first = 0; first < readouts.size(); first += columns)
    corner.y = grid.draw_band(svg, corner, experiments,
                              std::span(readouts).subspan(first, std::min(columns, readouts.size() - first)));

  const double width =
      std::max(corner.x + static_cast<double>(columns) * (plot_width + plot_gap) + 6, legend_width);
  Figure figure{svg_document(width, corner.y, "The measurements and the fitted trace", svg), "", width};
  if (experiments.size() < data.experiments.size() || readouts.size() < data.readouts.size())
    figure.omitted = fmt::format("Shown are {} of {} and {} of {}, those with the most contradictions.",
                                 readouts.size(), counted(data.readouts.size(), "readout"),
                                 experiments.size(), counted(data.experiments.size(), "experiment"));
  return figure;
}

}  // namespace boolfit
