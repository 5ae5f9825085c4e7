#pragma once

#include <fmt/core.h>

#include <iterator>
#include <string>
#include <vector>

#include "io/text.hpp"

namespace boolfit {

/// From Okabe and Ito's palette, for colour-blind readers. Nothing is told by colour alone.
namespace colour {
inline constexpr const char *ink = "#22272e", *grey = "#66707c", *rule = "#d3d8de", *shade = "#eef0f3";
inline constexpr const char *blue = "#0072b2", *vermilion = "#d55e00", *green = "#009e73";
inline constexpr const char *pale_blue = "#bfe1f6", *yellow = "#f7ef95";
}  // namespace colour

template <class... Values>
void put(std::string& text, fmt::format_string<Values...> format, Values&&... values) {
  fmt::format_to(std::back_inserter(text), format, std::forward<Values>(values)...);
}

/// Plain text as HTML or XML, for content or a quoted attribute.
std::string escaped(std::string_view text);

std::size_t character_count(std::string_view text);
/// Lines of at most `width` characters, broken at separators where possible. The last may end in an ellipsis.
std::vector<std::string> wrapped(std::string_view text, std::size_t width, std::size_t max_lines);

/// The order of names for people: without regard to case, and numbers by their value.
bool naturally_before(std::string_view a, std::string_view b);

/// The first `open` items between `before` and `after`; more behind a fold; the rest only in `file`.
template <class Item>
void put_folded(std::string& html, std::size_t count, std::size_t open, std::string_view before,
                std::string_view after, std::string_view file, Item item) {
  const std::size_t shown = std::min(count, 10 * open);
  if (count <= open + 2) open = count;
  html += before;
  for (std::size_t i = 0; i < shown; ++i) {
    if (i == open) put(html, "{}<details><summary>{} more</summary>{}", after, count - open, before);
    item(i);
  }
  html += after;
  if (shown < count) put(html, "<p class=\"quiet\">The other {} are in {}.</p>", count - shown, file);
  html += shown > open ? "</details>\n" : "\n";
}

/// An SVG document that needs no style sheet, so that it looks the same when saved.
std::string svg_document(double width, double height, std::string_view description, std::string_view body);

}  // namespace boolfit
