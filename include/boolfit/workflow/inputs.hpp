#pragma once

#include <memory>
#include <optional>

#include "boolfit/io/midas.hpp"
#include "boolfit/io/networks.hpp"
#include "boolfit/io/pkn.hpp"
#include "boolfit/model/compression.hpp"
#include "boolfit/workflow/monitor.hpp"

namespace boolfit::workflow {

/// A file, or its text in memory (see make_source), or nothing.
class Input {
 public:
  Input() = default;
  Input(std::string path) : name_(std::move(path)) {}
  Input(const char* path) : name_(path) {}
  Input(Source text) : name_(text.name), text_(std::make_shared<const Source>(std::move(text))) {}

  explicit operator bool() const { return text_ || !name_.empty(); }
  const std::string& name() const { return name_; }
  bool in_memory() const { return text_ != nullptr; }
  /// Throws InputError.
  std::shared_ptr<const Source> read(std::size_t max_bytes = max_source_bytes) const {
    return text_ ? text_ : std::make_shared<const Source>(read_source(name_, max_bytes));
  }

 private:
  std::string name_;
  std::shared_ptr<const Source> text_;
};

enum class Replicates { average, separate };
/// Whether a stimulus that has regulators is held at 0 where it is not applied.
enum class UnappliedStimuli { free, off };

/// How the files become a problem. An empty member is not given: a record may supply it, or else a default.
struct ReadingOptions {
  std::optional<Rest> rest;                           ///< By default, choose_rest().
  std::optional<UnappliedStimuli> unapplied_stimuli;  ///< By default `off`, unless `rest` is `none`.
  std::optional<Normalization> normalize;
  std::optional<double> threshold;
  std::optional<Replicates> replicates;
  std::string cell_line;
  std::optional<double> time_from, time_to;
  std::vector<std::string> renames;    ///< `OLD=NEW`.
  std::vector<std::string> relations;  ///< `WORD=1`, `WORD=-1` or `WORD=0`.
  std::vector<std::string> readouts, experiments, dropped_treatments, control_nodes;
  std::optional<bool> compress;
};

MidasOptions midas_options(const ReadingOptions& reading, int factor);
Relations parse_relations(const std::vector<std::string>& assignments);

struct ProblemRequest {
  Input pkn, data, partial_bn, fixpoints;  ///< Only `pkn` is needed.
  /// In place of all four. Of `reading`, only `rest`, `unapplied_stimuli`, `control_nodes` and `compress`
  /// apply to it. Rules that it has count as given.
  std::optional<Problem> value;
  ReadingOptions reading;
};

struct InputDigest {
  std::string role;  ///< Such as `pkn`, `data`, `partial-bn`, `fixpoints` or `networks`.
  std::string path, sha256;
};

/// What a workflow has read.
struct Inputs {
  Problem problem;
  ReadingOptions reading;              ///< With the defaults filled in.
  int factor = MidasOptions().factor;  ///< Of the fit that the data were read for.
  /// Lines for people: the PKN's size, the data's size, whatever was left out or reinterpreted, and the
  /// rules.
  std::vector<std::string> summary;
  std::vector<InputDigest> digests;
  /// With `compress`. `problem` is then the compressed one; see `original_edges_csv`.
  std::optional<Compression> compression;

  /// Reads a further input, and notes its digest.
  std::shared_ptr<const Source> read(const char* role, const Input& input,
                                     std::size_t max_bytes = max_source_bytes);
  /// For OutputFile, which refuses to write over them.
  std::vector<std::string> paths() const;
};

/// Throws InputError, and Cancelled if `cancel` is set while it compresses.
Inputs load_problem(const ProblemRequest& request, const std::atomic<bool>* cancel = nullptr,
                    std::optional<int> factor = {});

struct NetworksRequest {
  Input file;                   ///< A networks CSV, or a model as one network.
  std::optional<Family> value;  ///< In place of the file; over the problem's nodes.
  RowRange range;
  Input record;  ///< How the list was made. By default the record beside the file, if there is one.

  explicit operator bool() const { return file || value; }
};

/// Adds a digest and a summary line to `inputs`, and if that has no PKN yet, the one that the file implies.
Family load_networks(const NetworksRequest& request, Inputs& inputs);

}  // namespace boolfit::workflow
