#pragma once

#include <map>
#include <string>

namespace boolfit {

/// Files that a host program holds in memory. While it lives, this thread reads and writes their names here,
/// and not on the disk. So a table can stand wherever a path can. OutputFile treats one as a stream.
class MemoryFiles {
 public:
  using Contents = std::map<std::string, std::string>;

  /// `files` must outlive it.
  explicit MemoryFiles(Contents& files);
  MemoryFiles(const MemoryFiles&) = delete;
  MemoryFiles& operator=(const MemoryFiles&) = delete;
  ~MemoryFiles();

  /// Null for any other path.
  static std::string* find(const std::string& path);

 private:
  Contents* outer_;
};

}  // namespace boolfit
