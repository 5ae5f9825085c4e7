#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

#include "boolfit/io/output.hpp"
#include "boolfit/model/problem.hpp"
#include "boolfit/reconstruct/series.hpp"

namespace boolfit {

struct RankedEdge {
  Node source = 0, target = 0;  ///< Positions among the variables.
  float score = 0;              ///< In [0, 1].
  bool activates = true;
  bool selected = false;  ///< Part of the one network that the method would name.
};

/// Every pair of different variables whose target is no input, best first.
using Ranking = std::vector<RankedEdge>;

/// Told the share of the work that is done. Called from any thread, one call at a time.
using ShareDone = std::function<void(double)>;

/// How a method is run, followed and limited.
struct RankingControl {
  unsigned threads = 0;  ///< 0: all cores.
  ShareDone progress{};
  const std::atomic<bool>* cancel = nullptr;
  std::uint64_t max_memory = 0;  ///< In bytes; 0: no limit. Data that would need more are refused at once.
};

/// Ties go by source, then target.
void sort_ranking(Ranking& ranking);

/// Tab-separated: source, target, score and sign.
void write_ranking(OutputFile& file, const Ranking& ranking, const TimeCourses& data);
/// The same for each segment's network, with the segment's number in a last column.
void write_segments(OutputFile& file, const std::vector<Ranking>& segments, const TimeCourses& data);

/// Every variable, then the treatments that were left out, and the selected edges.
Pkn selected_pkn(const Ranking& ranking, const TimeCourses& data);

struct ScaledData {
  Dataset data;
  std::vector<std::string> control_nodes;  ///< Inputs that are readouts.
  bool has_replicates = false;             ///< Some series share their treatments.
};

/// The series as experiments on the nodes of `selected_pkn`, each variable scaled to [0, 1] by its least and
/// greatest value, each series starting at time 0. A screen's values stay as they are if they span [0, 1]
/// already. An input that is on or off throughout each series becomes a stimulus, any other a readout.
ScaledData scale_for_identify(const TimeCourses& data);

}  // namespace boolfit
