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
  /// Later writes start a new version of the file. See also commit_together().
  void commit();
  /// The path of a file that holds all that was written so far. Not for a stream.
  const std::string& draft();

  const std::string& path() const { return path_; }
  /// What `path` names, past any symbolic links.
  const std::string& destination() const { return destination_; }
  /// A device, a pipe or a file in memory: there is no "beside it" for companion files.
  bool is_stream() const { return destination_.empty(); }

 private:
  friend void commit_together(const std::vector<OutputFile*>& files);

  void seal();
  void replace();
  void drain(std::string_view text);
  [[noreturn]] void fail() const;

  std::string path_, destination_, temporary_, buffer_;
  std::string* memory_;  // See MemoryFiles.
  int descriptor_ = -1;
};

/// Commits the files that are not null, and syncs them. None is replaced before all are on the disk, and
/// another run that commits them in the same way comes wholly before or after.
void commit_together(const std::vector<OutputFile*>& files);

inline bool is_standard_output(std::string_view path) { return path == "-" || path == "/dev/stdout"; }

void write_file(const std::string& path, std::string_view text, const std::vector<std::string>& inputs = {});

}  // namespace boolfit
