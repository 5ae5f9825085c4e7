#include "cli/verdicts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "boolfit/io/table.hpp"
#include "io/text.hpp"

namespace boolfit::cli {
namespace {

template <class Number>
std::string number_or(const std::optional<Number>& number, const std::string& otherwise) {
  return number ? fmt::format("{}", *number) : otherwise;
}

const char* verdict_name(const Judgement& judgement) {
  return verdict_names[static_cast<int>(judgement.verdict)];
}

}  // namespace

Validation::Validation(std::vector<Judgement> judgements) : judgements_(std::move(judgements)) {
  for (const Judgement& judgement : judgements_) {
    ++counts_[static_cast<int>(judgement.verdict)];
    if (judgement.weight && (!best_weight_ || judgement.weight < best_weight_))
      best_weight_ = judgement.weight;
  }
  best_proved_ = best_weight_ && std::ranges::all_of(judgements_, [&](const Judgement& judgement) {
                   return judgement.weight || judgement.verdict == Verdict::no_steady_state ||
                          judgement.bound >= best_weight_;
                 });
}

std::string Validation::table() const {
  std::string text = "   row  size  permissive   exact  best  verdict\n";
  for (const Judgement& one : judgements_) {
    const std::string unknown = one.permissive_weight ? fmt::format(">= {}", one.bound) : "-";
    fmt::format_to(std::back_inserter(text), "{:6} {:5} {:>11} {:>7} {:>5}  {}", one.row, one.size,
                   number_or(one.permissive_weight, "-"), number_or(one.weight, unknown),
                   is_best(one) ? "*" : "", verdict_name(one));
    if (one.obstacle)
      text += fmt::format(": cannot go from time {} to {} in {}", one.obstacle->from, one.obstacle->to,
                          one.obstacle->experiment);
    text += '\n';
  }
  return text;
}

std::string Validation::csv() const {
  std::string text = "row,size,permissive_weight,weight,rmse,best,verdict,experiment,from_time,to_time\n";
  for (const Judgement& one : judgements_) {
    const auto& step = one.obstacle;
    fmt::format_to(std::back_inserter(text), "{},{},{},{},{},{:d},{},{}\n", one.row, one.size,
                   number_or(one.permissive_weight, ""), number_or(one.weight, ""), number_or(one.rmse, ""),
                   is_best(one), verdict_name(one),
                   step ? fmt::format("{},{},{}", csv_cell(step->experiment), step->from, step->to) : ",,");
  }
  return text;
}

std::string Validation::best_summary() const {
  if (!best_weight_) return "No network has a known weight.\n";
  const auto best = std::ranges::count_if(judgements_, [&](const Judgement& one) { return is_best(one); });
  return fmt::format("Best weight {}, reached by {}{}.\n", *best_weight_, counted(best, "network"),
                     best_proved_ ? "" : "; one of unknown weight may do better");
}

std::string Validation::closing_line() const {
  return rate_line(count(Verdict::true_positive), judgements_.size(), count(Verdict::undecided));
}

std::string rate_line(std::size_t true_positives, std::size_t checked, std::size_t undecided) {
  const double rate = checked ? 100 * static_cast<double>(true_positives) / static_cast<double>(checked) : 0;
  return fmt::format("{}/{} true positives [rate: {:.2f}%]{}\n", true_positives, checked, rate,
                     undecided ? fmt::format(", {} undecided", undecided) : "");
}

Validation judge(const Problem& problem, const Family& networks, const std::vector<Fit>& fits,
                 std::size_t first_row, bool stopped) {
  std::vector<Judgement> judgements;
  judgements.reserve(fits.size());
  for (std::size_t i = 0; i < fits.size(); ++i) {
    const Fit& found = fits[i];
    Judgement one{first_row + i,
                  networks.network_size(i),
                  Verdict::undecided,
                  found.permissive_weight,
                  found.weight,
                  found.bound,
                  {},
                  {}};
    if (found.true_positive()) one.verdict = Verdict::true_positive;
    if (found.false_positive()) one.verdict = Verdict::false_positive;
    if (!found.permissive_weight && !stopped && !problem.constraints.fixpoints.empty())
      one.verdict = Verdict::no_steady_state;
    if (found.weight) one.rmse = found.rmse;
    if (found.obstacle) {
      const auto [e, point] = *found.obstacle;
      const Experiment& experiment = problem.data.experiments[e];
      one.obstacle = {experiment.name, experiment.points[point].time, experiment.points[point + 1].time};
    }
    judgements.push_back(std::move(one));
  }
  return Validation(std::move(judgements));
}

}  // namespace boolfit::cli
