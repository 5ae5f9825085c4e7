#pragma once

#include <cstdint>
#include <optional>

#include "boolfit/io/edge_table.hpp"
#include "boolfit/io/midas.hpp"
#include "boolfit/io/networks.hpp"
#include "boolfit/io/pkn.hpp"
#include "cli/command.hpp"

namespace boolfit::cli {

struct InputDigest {
  std::string role;  ///< `pkn`, `data`, `partial-bn`, `fixpoints` or `networks`.
  std::string path, sha256;
};

/// What a command has read.
struct Inputs {
  Problem problem;
  /// Lines for people: the PKN's size, the data's size, then whatever was left out or reinterpreted.
  std::vector<std::string> summary;
  std::vector<InputDigest> digests;
  /// With `--compress`. `problem` is then the compressed one; see `original_edges_csv`.
  std::optional<Compression> compression;

  /// For OutputFile, which refuses to write over them.
  std::vector<std::string> paths() const;
};

/// The values of `--relation`.
Relations parse_relations(const std::vector<std::string>& assignments);

/// PKN, DATA and the options that say how to read them.
struct ProblemOptions {
  /// Declares the two positional arguments, so call it before declaring later ones.
  void declare(Parser& parser);
  Inputs load() const;
  /// For reading further data, such as a test set, in the same way.
  MidasOptions midas() const;

  std::string pkn_path, data_path, partial_bn_path, fixpoints_path;
  std::string normalize = "none", replicates = "average", unapplied_stimuli, cell_line;
  double threshold = 0.5;
  std::optional<double> time_from, time_to;
  std::vector<std::string> renames, relations, readouts, experiments, dropped_treatments, control_nodes;
  bool compress = false;
};

/// A networks file, and which of its rows to take.
struct NetworksOptions {
  /// `name` is `NETWORKS` for a positional argument or `--networks`. Adds `--range-from` and
  /// `--range-length`.
  Option declare(Parser& parser, const std::string& name, const std::string& help);
  /// Takes a networks CSV, or a model file as one network. Adds its digest and a summary line to `inputs`,
  /// and if that has no PKN yet, the one that the file implies.
  Family load(Inputs& inputs) const;

  std::string path;
  std::uint64_t range_from = 0, range_length = 0;
};

}  // namespace boolfit::cli
