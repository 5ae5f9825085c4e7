#include <fmt/core.h>

#include "boolfit/reconstruct/truth.hpp"

namespace boolfit {
namespace {

constexpr double plot_side = 300, plot_top = 40;
using CurveAxis = double Accuracy::Point::*;

struct CurvePlot {
  double left;
  std::string title;
  const char *x_label, *y_label;
  double chance_from, chance_to;  // The heights at both ends of what a random ranking gives.

  double x(double value) const { return left + value * plot_side; }
  static double y(double value) { return plot_top + (1 - value) * plot_side; }

  std::string frame() const {
    std::string svg = fmt::format(
        "<rect x='{0}' y='{1}' width='{2}' height='{2}' fill='none' stroke='#444'/>\n"
        "<text x='{3}' y='26' font-weight='bold'>{4}</text>\n<text x='{3}' y='{5}'>{6}</text>\n"
        "<text transform='translate({7} {8}) rotate(-90)'>{9}</text>\n"
        "<path d='M{0} {10:.1f}L{11} {12:.1f}' stroke='#888' stroke-dasharray='4'/>\n",
        left, plot_top, plot_side, x(0.5), title, y(0) + 40, x_label, left - 42, y(0.5), y_label,
        y(chance_from), x(1), y(chance_to));
    for (const double tick : {0.0, 0.25, 0.5, 0.75, 1.0})
      svg +=
          fmt::format("<text x='{0}' y='{1}'>{2}</text><text x='{3}' y='{4}' text-anchor='end'>{2}</text>\n",
                      x(tick), y(0) + 18, tick, left - 6, y(tick) + 4);
    return svg;
  }

  /// `stairs` holds each height back to the point before, as average precision does.
  std::string line(const Accuracy& accuracy, CurveAxis across, CurveAxis up, bool stairs) const {
    double last_x = x(0), last_y = y(stairs ? accuracy.curve.front().*up : 0);
    std::string path = fmt::format("M{} {:.1f}", last_x, last_y);
    for (const Accuracy::Point& point : accuracy.curve) {
      const double next_x = x(point.*across), next_y = y(point.*up);
      if (std::abs(next_x - last_x) + std::abs(next_y - last_y) < 0.3) continue;
      last_x = next_x;
      last_y = next_y;
      path += stairs ? fmt::format("V{:.1f}H{:.1f}", next_y, next_x)
                     : fmt::format("L{:.1f} {:.1f}", next_x, next_y);
    }
    return fmt::format("<path d='{}' fill='none' stroke='#0072b2' stroke-width='2'/>\n", path);
  }
};

}  // namespace

Accuracy measure_accuracy(const Ranking& ranking, const Truth& truth) {
  Accuracy accuracy;
  for (const RankedEdge& edge : ranking) {
    accuracy.positives += truth.pairs[edge.source][edge.target] == Truth::present;
    accuracy.negatives += truth.pairs[edge.source][edge.target] == Truth::absent;
  }
  double hits = 0, misses = 0;
  Accuracy::Point last{0, 0, 1};
  for (std::size_t i = 0; i < ranking.size(); ++i) {
    hits += truth.pairs[ranking[i].source][ranking[i].target] == Truth::present;
    misses += truth.pairs[ranking[i].source][ranking[i].target] == Truth::absent;
    if (hits + misses == 0 || (i + 1 < ranking.size() && ranking[i + 1].score == ranking[i].score)) continue;
    const Accuracy::Point point{misses / accuracy.negatives, hits / accuracy.positives,
                                hits / (hits + misses)};
    accuracy.auroc +=
        (point.false_positive_rate - last.false_positive_rate) * (point.recall + last.recall) / 2;
    accuracy.average_precision += (point.recall - last.recall) * point.precision;
    accuracy.curve.push_back(last = point);
  }
  return accuracy;
}

std::string curves_svg(const Accuracy& accuracy) {
  using Point = Accuracy::Point;
  const double density = static_cast<double>(accuracy.positives) / (accuracy.positives + accuracy.negatives);
  const CurvePlot roc{
      65, fmt::format("ROC: area {:.3f}", accuracy.auroc), "False positive rate", "True positive rate", 0, 1};
  const CurvePlot precision{
      445,      fmt::format("Precision and recall: average {:.3f}", accuracy.average_precision),
      "Recall", "Precision",
      density,  density};
  return "<svg xmlns='http://www.w3.org/2000/svg' width='770' height='395' viewBox='0 0 770 395' "
         "font-family='sans-serif' font-size='13' text-anchor='middle'>\n"
         "<title>Accuracy of the ranked edges; the dashed lines are chance</title>\n"
         "<rect width='770' height='395' fill='white'/>\n" +
         roc.frame() + roc.line(accuracy, &Point::false_positive_rate, &Point::recall, false) +
         precision.frame() + precision.line(accuracy, &Point::recall, &Point::precision, true) + "</svg>\n";
}

}  // namespace boolfit
