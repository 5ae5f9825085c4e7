#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace boolfit {

/// A file that appears whole, on `commit`, or not at all. Devices and pipes, such as /dev/null, /dev/stdout
/// and `-`, are written directly. Every failure throws. Open it before long work, to refuse a bad path early.
class OutputFile {
 public:
  /// Refuses a path that is the same file as one of `inputs`.
  explicit OutputFile(std::string path, const std::vector<std::string>& inputs = {});
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Buffered.
  void write(std::string_view text);
  void commit();

  const std::string& path() const { return path_; }
  /// A device or a pipe: there is no "beside it" for companion files.
  bool is_stream() const { return destination_.empty(); }

 private:
  void drain(std::string_view text);
  [[noreturn]] void fail() const;

  std::string path_, destination_, temporary_, buffer_;
  int descriptor_ = -1;
};

void write_file(const std::string& path, std::string_view text, const std::vector<std::string>& inputs = {});

}  // namespace boolfit
