#include "boolfit/workflow/verdicts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "boolfit/io/table.hpp"
#include "boolfit/workflow/spelling.hpp"
#include "io/text.hpp"
#include "workflow/figures.hpp"

namespace boolfit::workflow {
namespace {

template <class Number>
std::string number_or(const std::optional<Number>& number, const std::string& otherwise) {
  return number ? fmt::format("{}", *number) : otherwise;
}

std::string describe(const BlockedStep& step) {
  return step.to ? fmt::format("cannot go from time {} to {} in {}", step.from, *step.to, step.experiment)
                 : fmt::format("cannot settle as measured after time {} in {}", step.from, step.experiment);
}

}  // namespace

Validation::Validation(std::vector<Judgement> judgements, Weight size_price)
    : judgements_(std::move(judgements)), size_price_(size_price) {
  const auto rank = [&](std::size_t i) { return std::pair(score(judgements_[i]), judgements_[i].size); };
  for (std::size_t i = 0; i < judgements_.size(); ++i) {
    ++counts_[static_cast<int>(judgements_[i].verdict)];
    if (judgements_[i].weight && (!best_ || rank(i) < rank(*best_))) best_ = i;
  }
  best_proved_ =
      best_ && std::ranges::all_of(judgements_, [&](const Judgement& one) {
        return one.weight || one.verdict == Verdict::no_steady_state || score_bound(one) >= best_score();
      });
}

std::optional<Weight> Validation::score(const Judgement& judgement) const {
  return judgement.weight ? std::optional(score_bound(judgement)) : std::nullopt;
}

Weight Validation::score_bound(const Judgement& judgement) const {
  return judgement.weight.value_or(judgement.bound) + size_price_ * static_cast<Weight>(judgement.size);
}

std::string Validation::table() const {
  std::string text =
      fmt::format("   row  size  permissive   exact{}  best  verdict\n", size_price_ ? "   score" : "");
  for (const Judgement& one : judgements_) {
    const std::string unknown = one.permissive_weight ? fmt::format(">= {}", one.bound) : "-";
    fmt::format_to(std::back_inserter(text), "{:6} {:5} {:>11} {:>7}{} {:>5}  {}{}\n", one.row, one.size,
                   number_or(one.permissive_weight, "-"), number_or(one.weight, unknown),
                   size_price_ ? fmt::format(" {:>7}", number_or(score(one), "-")) : "",
                   is_best(one) ? "*" : "", spelling(one.verdict),
                   one.obstacle ? ": " + describe(*one.obstacle) : "");
  }
  return text;
}

std::string Validation::csv() const {
  std::string text =
      "row,size,permissive_weight,weight,rmse,best,verdict,experiment,from_time,to_time,score\n";
  for (const Judgement& one : judgements_) {
    const auto& step = one.obstacle;
    fmt::format_to(
        std::back_inserter(text), "{},{},{},{},{},{:d},{},{},{}\n", one.row, one.size,
        number_or(one.permissive_weight, ""), number_or(one.weight, ""), number_or(one.rmse, ""),
        is_best(one), spelling(one.verdict),
        step ? fmt::format("{},{},{}", csv_cell(step->experiment), step->from, number_or(step->to, ""))
             : ",,",
        number_or(score(one), ""));
  }
  return text;
}

std::string Validation::best_summary() const {
  const auto least = best_score();
  if (!least) return "No network has a known weight.\n";
  const auto count = std::ranges::count_if(judgements_, [&](const Judgement& one) { return is_best(one); });
  return fmt::format("Best {} {}, reached by {}{}.\n", size_price_ ? "score" : "weight", *least,
                     counted(count, "network"), best_proved_ ? "" : "; one of unknown weight may do better");
}

std::string Validation::closing_line() const {
  return rate_line(count(Verdict::true_positive), judgements_.size(), count(Verdict::undecided));
}

}  // namespace boolfit::workflow
