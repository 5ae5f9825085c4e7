#include "io/text.hpp"

#include <fmt/core.h>

#include <cstdint>
#include <cstring>

#include "io/modules/unicode.hpp"
#include "runtime/module.hpp"

namespace boolfit {
namespace {

char ascii_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

}  // namespace

bool is_ascii(std::string_view text) {
  std::uint64_t seen = 0, word = 0;
  for (; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    seen |= word;
  }
  for (const char c : text) seen |= static_cast<unsigned char>(c);
  return !(seen & 0x8080808080808080);
}

std::string fold_case(std::string_view text) {
  std::string folded(text);
  if (is_ascii(text)) {
    std::transform(folded.begin(), folded.end(), folded.begin(), ascii_lower);
  } else {
    static const auto fold = module_function<decltype(boolfit_fold_case)>("unicode", "boolfit_fold_case");
    fold(folded);
  }
  return folded;
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::any_of(words.begin(), words.end(), [&](std::string_view word) {
    return std::equal(text.begin(), text.end(), word.begin(), word.end(),
                      [](char a, char b) { return ascii_lower(a) == b; });
  });
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; end != text.npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    parts.push_back(trim(text.substr(0, end)));
  }
  return parts;
}

std::string quote(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 80);
  while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;
  std::string shown(text.substr(0, length));
  std::replace_if(shown.begin(), shown.end(), [](unsigned char c) { return c < ' '; }, ' ');
  return fmt::format("'{}{}'", shown, length < text.size() ? "..." : "");
}

std::string shell_word(std::string_view text) {
  if (text.find_first_of(" \t\n'\"\\`$&|;<>()[]{}*?!#~") == text.npos) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + "'";
}

std::string listing(const std::vector<std::string>& items, std::size_t most) {
  std::string text;
  for (std::size_t i = 0; i < std::min(items.size(), most); ++i) text.append(i ? ", " : "").append(items[i]);
  if (items.size() > most) text += fmt::format(" and {} more", items.size() - most);
  return text;
}

std::string counted(std::size_t count, std::string_view noun) {
  if (count != 1 && noun.ends_with("us"))
    return fmt::format("{} {}i", count, noun.substr(0, noun.size() - 2));
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace boolfit
