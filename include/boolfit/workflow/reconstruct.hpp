#pragma once

#include "boolfit/reconstruct/lasso.hpp"
#include "boolfit/reconstruct/prior.hpp"
#include "boolfit/reconstruct/truth.hpp"
#include "boolfit/workflow/inputs.hpp"

namespace boolfit::workflow {

enum class ReconstructionMethod { averaging, lasso };

/// The options that only the lasso takes. An empty member is not given; see LassoOptions.
struct LassoRequest {
  std::vector<int> orders;
  std::optional<std::uint64_t> segments;
  std::vector<double> cuts;
  std::optional<double> lambda1, lambda2;
  std::optional<int> reweightings;
  std::optional<LassoSolver> solver;
  bool literal = false;
  std::string segments_path;  ///< By default beside the ranking, if there are several segments.

  friend bool operator==(const LassoRequest&, const LassoRequest&) = default;
};

struct ReconstructRequest {
  std::vector<Input> series;
  SeriesOptions reading;
  std::optional<TimeCourses> value;    ///< In place of both.
  std::vector<std::string> renames;    ///< `DRUG=A+B`; these join `reading.drug_targets`.
  Input prior;                         ///< Edges that are known or suspected; for averaging only.
  std::vector<std::string> relations;  ///< `WORD=1`, `WORD=-1` or `WORD=0`, for the prior's SIF file.
  Input truth;

  ReconstructionMethod method = ReconstructionMethod::averaging;
  double effort = 1;
  std::uint64_t seed = 0;
  LassoRequest lasso;
  std::optional<double> min_score;  ///< By default the method selects the edges.

  unsigned threads = 0;             ///< 0: all cores.
  double time_limit = 0;            ///< Seconds; 0: none.
  std::uint64_t max_memory_mb = 0;  ///< Data that would need more are refused; 0: no limit.

  /// Each is written if named. With a truth, the curves go beside the ranking by default.
  std::string ranking_path, pkn_path, midas_path, curves_path;
};

struct ReconstructResult {
  TimeCourses data;
  Ranking ranking;
  std::vector<Ranking> segments;  ///< The lasso's network in each segment.
  Pkn pkn;                        ///< The selected edges.
  std::optional<PriorTrust> trust;
  std::optional<Accuracy> accuracy;
  Notes notes;             ///< On what was read, found and written.
  Stop stop = Stop::none;  ///< Unless `none`, the scores rest on fewer samples.
};

/// Ranks the edges among the variables of continuous series. Throws Cancelled if it is stopped before it has
/// a ranking.
ReconstructResult reconstruct(const ReconstructRequest& request, const Monitor& monitor = {});

std::string summary(const ReconstructResult& result);

}  // namespace boolfit::workflow
