#include "cli/search_arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "boolfit/model/error.hpp"

namespace boolfit::cli {
namespace {

// In the order of the enumerations.
constexpr std::array semantics_names{"general", "asynchronous", "synchronous", "permissive"};
constexpr std::array family_names{"subset", "mincard", "all"};

constexpr unsigned max_shards = 100'000, max_threads = 1024;

template <class Enum, class Names>
Enum named_value(const Names& names, const std::string& name) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) throw InputError("unknown choice '" + name + "'");
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

const char* semantics_name(Semantics semantics) { return semantics_names[static_cast<int>(semantics)]; }
const char* family_name(FamilyKind family) { return family_names[static_cast<int>(family)]; }
Semantics parse_semantics(const std::string& name) { return named_value<Semantics>(semantics_names, name); }

void FitArguments::declare(Parser& parser) {
  parser.add("--semantics", semantics, "How a state reaches the next; permissive is the paper's bound")
      .choices({semantics_names.begin(), semantics_names.end()});
  parser.add("--factor", factor, "Measurements are rounded to 1/FACTOR; even").range(2, 1e6);
  parser.add("--max-states", max_states, "A check that visits more states is undecided")
      .range(1, largest_count);
  parser.add("--max-memory", max_memory_mb, "A check that needs more megabytes is undecided").range(1, 1e9);
  parser.add("--threads", threads, "0: all cores").range(0, max_threads);
  parser.add("--time-limit", time_limit, "Stop after this many seconds, with exit status 3; 0: never")
      .range(0, 1e8);
  parser.add("--seed", seed, "For the search's random choices");
  parser.flag("--json", json, "Print one JSON object in place of the summary");
  parser.flag("--quiet", quiet, "Print no progress and no summary");
}

FitOptions FitArguments::start(const Stopwatch& watch) const {
  if (factor % 2) throw InputError("--factor must be even, so that 0.5 falls on the scale");
  const double left = time_limit > 0 ? std::max(time_limit - watch.seconds(), 1e-6) : 0;
  return {parse_semantics(semantics), factor, max_states, max_memory_mb << 20, threads, seed,
          watch_for_stop(left)};
}

void FamilyArguments::declare(Parser& parser) {
  parser.add("--family", family, "The subset-minimal best networks, the smallest, or all")
      .choices({family_names.begin(), family_names.end()});
  parser.add("--weight-tolerance", weight_tolerance, "Accept this much weight above the least")
      .range(0, largest_count);
  parser.add("--mincard-tolerance", mincard_tolerance, "With mincard, accept this many more literals")
      .range(0, 1e9);
  parser.add("--max-clause-length", max_clause_length, "The most literals in one AND; 0: any").range(0, 1e9);
  parser.add("--force-weight", force_weight, "Accept this weight instead of finding the least")
      .range(0, largest_count);
  parser.add("--force-size", force_size, "Keep networks of at most this many literals").range(0, 1e9);
  parser.flag("--fully-controllable,!--no-fully-controllable", fully_controllable,
              "Use only regulators that a stimulus reaches (the default), or any");
  parser.flag("--enum-traces", enum_traces,
              "From caspots; no effect, since every trace is always considered");
  parser.add("--clingo-parallel-mode", clingo_parallel_mode, "From caspots; N[,MODE] means --threads N");
}

IdentifyOptions FamilyArguments::options(const FitOptions& fit) const {
  IdentifyOptions result;
  static_cast<FitOptions&>(result) = fit;
  result.family = named_value<FamilyKind>(family_names, family);
  result.weight_tolerance = weight_tolerance;
  result.mincard_tolerance = mincard_tolerance;
  result.max_clause_length = max_clause_length;
  result.force_weight = force_weight;
  result.force_size = force_size;
  result.fully_controllable = fully_controllable;
  if (!clingo_parallel_mode.empty()) {
    const char* digits = clingo_parallel_mode.data();
    const auto parsed = std::from_chars(digits, digits + clingo_parallel_mode.size(), result.threads);
    if (parsed.ec != std::errc() || result.threads > max_threads)
      throw InputError("--clingo-parallel-mode must start with a number of threads; or use --threads");
  }
  return result;
}

Option ShardArgument::declare(Parser& parser) {
  return parser.add("--shard", text, "K/N: do only part K of N, counting from 1; see `boolfit merge`");
}

Shard ShardArgument::parse() const {
  if (text.empty()) return {};
  unsigned part = 0, count = 0;
  const char* end = text.data() + text.size();
  const char* slash = std::from_chars(text.data(), end, part).ptr;
  if (*slash != '/' || std::from_chars(slash + 1, end, count).ptr != end || part < 1 || part > count ||
      count > max_shards)
    throw InputError(fmt::format("--shard {}: write K/N, with 1 <= K <= N <= {}", text, max_shards));
  return {part - 1, count};
}

std::function<void(const Progress&)> progress_reporter(ProgressLine& line) {
  return [&line](const Progress& progress) {
    if (!line.due()) return;
    line.show(fmt::format("{}; best weight {}, bound {}, found {:.15g}", progress.phase,
                          progress.best ? std::to_string(*progress.best) : "none yet", progress.bound,
                          progress.found));
  };
}

}  // namespace boolfit::cli
