#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "boolfit/search/fit.hpp"

namespace boolfit {

/// In pixels, from the top left.
struct Point {
  double x = 0, y = 0;
};

struct LayoutBox {
  double width = 0, height = 0;
  bool source = false;  ///< The drawing flows downwards from these.
  Point centre{};
};

struct LayoutArrow {
  std::size_t from = 0, to = 0;
  std::string label;  ///< Never users' text.
  int weight = 1;     ///< Heavier arrows are kept straighter.
  /// A start and then three points for each cubic piece. It stops `head_length` short of a head's box.
  std::vector<Point> curve{};
  Point label_centre{};
};

inline constexpr double head_length = 9;

class LayoutError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Fills in the positions and returns the drawing's size. Graphviz sees only sizes and numbers, never a name.
/// Throws LayoutError.
Point lay_out(std::vector<LayoutBox>& boxes, std::vector<LayoutArrow>& arrows, const FitOptions& limits);

}  // namespace boolfit
