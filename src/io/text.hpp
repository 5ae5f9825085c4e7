#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace boolfit {

bool is_ascii(std::string_view text);
std::string fold_case(std::string_view text);

inline std::string_view trim(std::string_view text) {
  while (!text.empty() && static_cast<unsigned char>(text.front()) <= ' ') text.remove_prefix(1);
  while (!text.empty() && static_cast<unsigned char>(text.back()) <= ' ') text.remove_suffix(1);
  return text;
}

/// Whether `text` is one of the lower-case `words`, in any letter case.
bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words);

/// The trimmed parts, empty ones too.
std::vector<std::string_view> split(std::string_view text, char separator);

/// In quotation marks, shortened and without control characters: for messages.
std::string quote(std::string_view text);
/// As it is typed in a shell: for advice that can be pasted.
std::string shell_word(std::string_view text);
/// `a, b, c and 4 more`.
std::string listing(const std::vector<std::string>& items, std::size_t most = 8);
/// `1 node`, `2 nodes`.
std::string counted(std::size_t count, std::string_view noun);

struct Line {
  std::string_view text;
  std::size_t number = 0;
};

/// Steps through the lines of a text.
class Lines {
 public:
  explicit Lines(std::string_view text, std::size_t first = 1) : rest_(text), number_(first) {}

  bool next(Line& line) {
    if (rest_.empty()) return false;
    line = {rest_.substr(0, rest_.find('\n')), number_++};
    rest_.remove_prefix(std::min(rest_.size(), line.text.size() + 1));
    return true;
  }

 private:
  std::string_view rest_;
  std::size_t number_;
};

}  // namespace boolfit
