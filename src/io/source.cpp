#include "boolfit/io/source.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <openssl/sha.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "boolfit/io/memory_files.hpp"
#include "boolfit/model/error.hpp"
#include "io/modules/unicode.hpp"
#include "io/text.hpp"
#include "runtime/module.hpp"

namespace boolfit {
namespace {

std::string sha256_hex(std::string_view bytes) {
  SHA256_CTX context;
  SHA256_Init(&context);
  SHA256_Update(&context, bytes.data(), bytes.size());
  std::array<std::uint8_t, SHA256_DIGEST_LENGTH> digest;
  SHA256_Final(digest.data(), &context);
  std::string hex;
  for (const std::uint8_t byte : digest) hex += fmt::format("{:02x}", byte);
  return hex;
}

void unify_line_ends(std::string& text) {
  std::size_t kept = text.find('\r');
  if (kept == text.npos) return;
  for (std::size_t i = kept; i < text.size(); ++i) {
    if (text[i] != '\r')
      text[kept++] = text[i];
    else if (text[i + 1] != '\n')
      text[kept++] = '\n';
  }
  text.resize(kept);
}

struct OpenInput {
  ~OpenInput() {
    if (descriptor >= 0) close(descriptor);
  }
  int descriptor;
};

}  // namespace

void Source::fail(std::size_t line, std::string_view message) const {
  throw InputError(line ? fmt::format("{}:{}: {}", name, line, message)
                        : fmt::format("{}: {}", name, message));
}

Source make_source(std::string name, std::string bytes) {
  Source source{std::move(name), std::move(bytes), {}};
  source.sha256 = sha256_hex(source.text);
  std::string& text = source.text;
  bool readable = true;
  if (!is_ascii(text)) {
    static const auto decode = module_function<decltype(boolfit_decode)>("unicode", "boolfit_decode");
    readable = decode(text);
  }
  if (!readable || text.contains('\0'))
    source.fail(0, "this is not a text file; unpack it, or save it as CSV or plain text in UTF-8");
  unify_line_ends(text);
  return source;
}

Source read_source(const std::string& path, std::size_t max_bytes) {
  const auto unreadable = [&] {
    return InputError(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
  };
  const auto too_large = [&] {
    return InputError(
        fmt::format("{}: larger than the limit of {} MiB for such a file; split it", path, max_bytes >> 20));
  };
  if (const std::string* held = MemoryFiles::find(path)) {
    if (held->size() > max_bytes) throw too_large();
    return make_source(path, *held);
  }
  const OpenInput file{path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)};
  struct stat status{};
  if (file.descriptor < 0 || fstat(file.descriptor, &status)) throw unreadable();
  const auto expected = static_cast<std::size_t>(status.st_size);
  if (expected > max_bytes) throw too_large();

  std::string bytes(expected + 1, '\0');
  std::size_t size = 0;
  while (const ssize_t count = read(file.descriptor, bytes.data() + size, bytes.size() - size)) {
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw unreadable();
    size += count;
    if (size > max_bytes) throw too_large();
    if (size == bytes.size()) bytes.resize(size + (1 << 16));
  }
  bytes.resize(size);
  return make_source(path, std::move(bytes));
}

}  // namespace boolfit
