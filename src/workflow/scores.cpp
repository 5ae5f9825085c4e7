#include "workflow/scores.hpp"

#include <fmt/core.h>

#include "boolfit/report/report.hpp"

namespace boolfit::workflow {
namespace {

struct MethodName {
  Score::Method method;
  const char *key, *words;
};

constexpr std::array<MethodName, 6> method_names{{
    {Score::forecast, "forecast", "the forecast"},
    {Score::unchanged, "unchanged", "stays as at time 0"},
    {Score::mean_course, "mean_course", "the mean training course"},
    {Score::ridge, "ridge", "ridge regression on the treatments"},
    {Score::ridge_half_change, "ridge_half_change", "the same, of the value less half of time 0's"},
    {Score::ridge_change, "ridge_change", "the same, of the change from time 0"},
}};

}  // namespace

std::string score_table(const Score& score) {
  std::string text;
  for (const MethodName& name : method_names)
    text += fmt::format("  {:.4f}  {}\n", score.rmse(name.method), name.words);
  if (const double baseline = score.rmse(score.best_baseline()); baseline > 0)
    text += fmt::format("The forecast's error is {:.2f} times the best baseline's. ",
                        score.rmse(Score::forecast) / baseline);
  return text + fmt::format("Its 90% intervals hold {} of the values.\n", percent(score.coverage()));
}

Json score_json(const Score& score) {
  Json json;
  for (const MethodName& name : method_names) json[name.key] = score.rmse(name.method);
  json["baseline"] = score.rmse(score.best_baseline());
  return json;
}

}  // namespace boolfit::workflow
