#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace boolfit {

/// Lines for the input summary: whatever a reader left out or reinterpreted.
using Notes = std::vector<std::string>;

/// The text of an input file.
struct Source {
  std::string name;    ///< For messages: the path as given.
  std::string text;    ///< Normalised UTF-8, with `\n` line ends and no byte-order mark.
  std::string sha256;  ///< Of the file's bytes, in hexadecimal.

  /// Throws InputError, as `name:line: message`. Lines count from 1; 0 stands for the whole file.
  [[noreturn]] void fail(std::size_t line, std::string_view message) const;
};

/// The largest PKN, data set or model.
inline constexpr std::size_t max_source_bytes = std::size_t{256} << 20;
/// The largest networks file.
inline constexpr std::size_t max_networks_bytes = std::size_t{4} << 30;

/// Reads a file or a pipe; `-` is the standard input. Throws InputError.
Source read_source(const std::string& path, std::size_t max_bytes = max_source_bytes);
/// The same for bytes that are already in memory.
Source make_source(std::string name, std::string bytes);

}  // namespace boolfit
