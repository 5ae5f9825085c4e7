#pragma once

#include "boolfit/analysis/prediction.hpp"
#include "boolfit/workflow/study.hpp"

namespace boolfit::workflow {

struct PredictRequest : StudyRequest {
  PlanRequest plan;
  std::vector<double> times;  ///< By default, the data's.
  Input test;                 ///< In place of conditions and times: data to forecast, and to score on.
  std::vector<std::string> test_dropped_treatments;
  std::size_t test_sample = 100;  ///< The most networks to fit to the test data; 0: all.
  std::string output_path;        ///< If named, every course is written there as CSV.
};

struct PredictResult : StudyResult {
  std::size_t used = 0;  ///< Of the networks.
  Dataset plan;          ///< The conditions, readouts and times that index what follows.
  Prediction forecast;
  std::vector<std::vector<Change>> changes;
  std::optional<Score> score;          ///< On the test data.
  std::optional<ClosestFit> test_fit;  ///< Likewise, if it was decided.
};

/// Forecasts the readouts under conditions that were not measured.
PredictResult predict(const PredictRequest& request, const Monitor& monitor = {});

std::string summary(const PredictRequest& request, const PredictResult& result);
std::string json(const PredictResult& result);

}  // namespace boolfit::workflow
