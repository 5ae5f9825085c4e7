#include "boolfit/io/output.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cassert>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <map>
#include <utility>

#include "boolfit/io/memory_files.hpp"
#include "boolfit/model/error.hpp"

namespace boolfit {
namespace {

constexpr std::size_t output_buffer_bytes = 1 << 16;

bool same_file(const struct stat& a, const struct stat& b) {
  return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

std::string folder_of(const std::string& path) { return path.substr(0, path.rfind('/') + 1) + "."; }

/// Follows links to a file that does not exist yet. A loop of links would have failed the caller's stat().
std::string link_target(std::filesystem::path path) {
  for (std::error_code no_link;;) {
    const std::filesystem::path next = std::filesystem::read_symlink(path, no_link);
    if (no_link) return path;
    path = path.parent_path() / next;
  }
}

/// Keeps other runs from replacing files in a folder. Where the file system has no locks, or cannot sync a
/// folder, the files are still replaced whole.
class FolderLock {
 public:
  explicit FolderLock(const std::string& folder) : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
    // Another program may hold the folder for its own reasons, and a result must not wait for ever on that.
    for (int waits = 0; flock(descriptor_, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK && waits < 2000;
         ++waits)
      usleep(1000);
  }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock() {
    if (descriptor_ < 0) return;
    flock(descriptor_, LOCK_UN);
    fsync(descriptor_);
    close(descriptor_);
  }

 private:
  int descriptor_;
};

}  // namespace

OutputFile::OutputFile(std::string path, const std::vector<std::string>& inputs)
    : path_(std::move(path)), memory_(MemoryFiles::find(path_)) {
  if (memory_) return;
  struct stat target{};
  struct stat other{};
  const bool exists = (path_ == "-" ? fstat(STDOUT_FILENO, &target) : stat(path_.c_str(), &target)) == 0;
  if (!exists && (errno != ENOENT || path_.empty())) fail();
  if (!exists) {
    destination_ = link_target(path_);
  } else {
    for (const std::string& input : inputs) {
      const int unknown = input == "-" ? fstat(STDIN_FILENO, &other) : stat(input.c_str(), &other);
      if (!unknown && S_ISREG(other.st_mode) && same_file(target, other))
        throw InputError(
            fmt::format("{} is an input of this run; choose another name for the output", path_));
    }
    // A redirected standard stream is a regular file too, but replacing it would lose what else goes there.
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
      if (fstat(stream, &other) || !same_file(target, other)) continue;
      descriptor_ = dup(stream);
      if (descriptor_ < 0) fail();
      return;
    }
    if (!S_ISREG(target.st_mode) || path_.starts_with("/dev/fd/")) {
      descriptor_ = open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
      if (descriptor_ < 0) fail();
      return;
    }
    if (access(path_.c_str(), W_OK)) fail();
    destination_ = std::filesystem::canonical(path_);
  }
  // The temporary file is made at the first write, so that a run killed before then leaves nothing behind.
  if (access(folder_of(destination_).c_str(), W_OK | X_OK)) fail();
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::fail() const {
  throw InputError(fmt::format("cannot write {}: {}", path_, std::strerror(errno)));
}

void OutputFile::drain(std::string_view text) {
  if (is_stream()) std::fflush(stdout);
  for (unsigned attempt = 0; descriptor_ < 0; ++attempt) {
    std::string name = fmt::format("{}boolfit-{}-{}.tmp", folder_of(destination_), getpid(), attempt);
    descriptor_ = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ < 0 && errno == EEXIST) continue;
    if (descriptor_ < 0) fail();
    temporary_ = std::move(name);
    // Some file systems have no permissions to keep, so a failure here is none of ours.
    if (struct stat old{}; stat(destination_.c_str(), &old) == 0) fchmod(descriptor_, old.st_mode & 0777);
  }
  while (!text.empty()) {
    const ssize_t count = ::write(descriptor_, text.data(), text.size());
    if (count < 0 && errno != EINTR) fail();
    if (count > 0) text.remove_prefix(count);
  }
}

void OutputFile::write(std::string_view text) {
  if (memory_) {
    *memory_ += text;
    return;
  }
  if (buffer_.size() + text.size() > output_buffer_bytes) {
    drain(buffer_);
    buffer_.clear();
  }
  if (text.size() > output_buffer_bytes)
    drain(text);
  else
    buffer_ += text;
}

const std::string& OutputFile::draft() {
  assert(!is_stream());
  drain(std::exchange(buffer_, {}));
  return temporary_;
}

void OutputFile::seal() {
  if (memory_) return;
  drain(std::exchange(buffer_, {}));
  if (close(std::exchange(descriptor_, -1))) fail();
}

void OutputFile::replace() {
  if (!is_stream() && std::rename(temporary_.c_str(), destination_.c_str())) fail();
  temporary_.clear();
}

void OutputFile::commit() {
  seal();
  replace();
}

void commit_together(const std::vector<OutputFile*>& files) {
  std::vector<OutputFile*> stored;
  for (OutputFile* file : files) {
    if (!file) continue;
    if (file->is_stream()) {
      file->commit();
      continue;
    }
    stored.emplace_back(file)->draft();
    // With all of them under way, the waits below overlap.
    sync_file_range(file->descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE);
  }
  for (OutputFile* file : stored) {
    if (fdatasync(file->descriptor_) && errno != EINVAL) file->fail();
    file->seal();
  }
  std::map<std::string, FolderLock> locks;
  for (const OutputFile* file : stored) {
    const std::string folder = std::filesystem::canonical(folder_of(file->destination_));
    locks.try_emplace(folder, folder);
  }
  for (OutputFile* file : stored) file->replace();
}

void write_file(const std::string& path, std::string_view text, const std::vector<std::string>& inputs) {
  OutputFile file(path, inputs);
  file.write(text);
  file.commit();
}

}  // namespace boolfit
