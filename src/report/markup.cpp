#include "report/markup.hpp"

#include <algorithm>

#include "boolfit/report/report.hpp"

namespace boolfit {
namespace {

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) != 0x80; }

/// The bytes that the first `characters` take.
std::size_t prefix_length(std::string_view text, std::size_t characters) {
  for (std::size_t i = 0; i < text.size(); ++i)
    if (starts_character(text[i]) && characters-- == 0) return i;
  return text.size();
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    if (std::string_view("&<>\"'").find(c) != std::string_view::npos) {
      put(safe, "&#{};", static_cast<int>(c));
    } else {
      safe += static_cast<unsigned char>(c) < ' ' ? ' ' : c;  // XML cannot hold control characters.
    }
  }
  return safe;
}

std::size_t character_count(std::string_view text) {
  return std::count_if(text.begin(), text.end(), starts_character);
}

std::vector<std::string> wrapped(std::string_view text, std::size_t width, std::size_t max_lines) {
  std::vector<std::string> lines;
  while (character_count(text) > width) {
    if (lines.size() + 1 == max_lines) {
      lines.push_back(std::string(text.substr(0, prefix_length(text, width - 1))) + "…");
      return lines;
    }
    const std::string_view head = text.substr(0, prefix_length(text, width));
    std::size_t gap = head.rfind(' ');
    if (gap == std::string_view::npos) gap = head.find_last_of("_-/");
    const std::size_t end = gap == std::string_view::npos ? head.size() : gap + 1;
    lines.emplace_back(text.substr(0, end));
    text.remove_prefix(end);
  }
  lines.emplace_back(text);
  return lines;
}

bool naturally_before(std::string_view a, std::string_view b) {
  // Each run of digits becomes its length and then its digits, so that n12 comes before n100.
  const auto key = [](std::string_view name) {
    std::string spelt;
    for (std::size_t at = 0; at < name.size();) {
      const std::size_t end = std::min(name.find_first_not_of("0123456789", at), name.size());
      if (end == at)
        spelt += static_cast<char>(std::tolower(static_cast<unsigned char>(name[at++])));
      else
        put(spelt, "{:04}{}", end - at, name.substr(at, end - at)), at = end;
    }
    return std::pair(spelt, name);
  };
  return key(a) < key(b);
}

std::string svg_document(double width, double height, std::string_view description, std::string_view body) {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" )"
      R"(role="img" aria-label="{2}" font-family="Helvetica,Arial,sans-serif" font-size="12" fill="{3}">)"
      "\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{4}</svg>\n",
      width, height, escaped(description), colour::ink, body);
}

std::string percent(double share) {
  if (share > 0 && share < 0.01) return "<1%";
  if (share < 1 && share > 0.99) return ">99%";
  return fmt::format("{:.0f}%", 100 * share);
}

}  // namespace boolfit
