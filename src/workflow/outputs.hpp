#pragma once

#include <list>

#include "boolfit/io/output.hpp"

namespace boolfit::workflow {

/// The files that one workflow writes, opened before its work so that a bad path costs no time.
class Outputs {
 public:
  explicit Outputs(std::vector<std::string> inputs) : inputs_(std::move(inputs)) {}

  /// Null for an empty path. Refuses an input, and a path that is already open.
  OutputFile* open(const std::string& path);
  /// A companion of `file`, named after it; null if `file` is null or a stream.
  OutputFile* open_beside(const OutputFile* file, const char* suffix);

 private:
  std::vector<std::string> inputs_, opened_;
  std::list<OutputFile> files_;
};

/// Writes the last of a file, and commits it durably.
void finish(OutputFile& file, std::string_view text);

}  // namespace boolfit::workflow
