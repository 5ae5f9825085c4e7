#include "boolfit/io/output.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <utility>

#include "boolfit/model/error.hpp"

namespace boolfit {
namespace {

constexpr std::size_t output_buffer_bytes = 1 << 16;

bool same_file(const struct stat& a, const struct stat& b) {
  return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

std::string folder_of(const std::string& path) { return path.substr(0, path.rfind('/') + 1) + "."; }

}  // namespace

OutputFile::OutputFile(std::string path, const std::vector<std::string>& inputs) : path_(std::move(path)) {
  struct stat target {};
  struct stat other {};
  const bool exists = (path_ == "-" ? fstat(STDOUT_FILENO, &target) : stat(path_.c_str(), &target)) == 0;
  if (!exists && (errno != ENOENT || path_.empty())) fail();
  if (!exists) {
    destination_ = path_;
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
      if ((descriptor_ = dup(stream)) < 0) fail();
      return;
    }
    if (!S_ISREG(target.st_mode) || path_.starts_with("/dev/fd/")) {
      if ((descriptor_ = open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC)) < 0) fail();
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
  if (buffer_.size() + text.size() > output_buffer_bytes) {
    drain(buffer_);
    buffer_.clear();
  }
  if (text.size() > output_buffer_bytes)
    drain(text);
  else
    buffer_ += text;
}

void OutputFile::commit() {
  drain(buffer_);
  buffer_.clear();
  if (close(std::exchange(descriptor_, -1))) fail();
  if (!is_stream() && std::rename(temporary_.c_str(), destination_.c_str())) fail();
  temporary_.clear();
}

void write_file(const std::string& path, std::string_view text, const std::vector<std::string>& inputs) {
  OutputFile file(path, inputs);
  file.write(text);
  file.commit();
}

}  // namespace boolfit
