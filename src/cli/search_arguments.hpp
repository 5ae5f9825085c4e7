#pragma once

#include "boolfit/search/identify.hpp"
#include "cli/command.hpp"
#include "cli/run_control.hpp"

namespace boolfit::cli {

const char* semantics_name(Semantics semantics);
const char* family_name(FamilyKind family);
/// Throws InputError for an unknown name.
Semantics parse_semantics(const std::string& name);

/// The options of every command that weighs networks.
struct FitArguments {
  void declare(Parser& parser);
  /// Also starts watching for Ctrl-C, and for the time limit as measured by `watch`.
  FitOptions start(const Stopwatch& watch) const;

  std::string semantics = "general";
  int factor = FitOptions().factor;
  std::uint64_t max_states = FitOptions().max_states, max_memory_mb = FitOptions().max_memory >> 20, seed = 0;
  unsigned threads = 0;
  double time_limit = 0;
  bool json = false, quiet = false;
};

/// The options that say which networks are wanted.
struct FamilyArguments {
  void declare(Parser& parser);
  IdentifyOptions options(const FitOptions& fit) const;

  std::string family = "subset";
  std::int64_t weight_tolerance = 0;
  std::uint64_t mincard_tolerance = 0, max_clause_length = 0;
  std::optional<std::int64_t> force_weight;
  std::optional<std::uint64_t> force_size;
  bool fully_controllable = true;
  // Accepted so that scripts written for caspots run.
  bool enum_traces = false;
  std::string clingo_parallel_mode;
};

struct ShardArgument {
  Option declare(Parser& parser);
  Shard parse() const;

  std::string text;
};

/// Shows the search's progress on `line`, which must outlive the search.
std::function<void(const Progress&)> progress_reporter(ProgressLine& line);

/// The upper bound of options that count something; exact as a double, and safe to add to a weight.
inline constexpr double largest_count = 1e15;

}  // namespace boolfit::cli
