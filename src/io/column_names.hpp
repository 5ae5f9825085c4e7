#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

/// The words that laboratories put at the top of their columns.
namespace boolfit {

/// In lower case, without spaces or punctuation: `Cell line` is `cellline`.
std::string plain_name(std::string_view name);

/// The position of the first of `wanted` that is among the plain names of `names`.
std::optional<std::size_t> find_column(const std::vector<std::string>& names,
                                       std::initializer_list<std::string_view> wanted);

/// `Time (h)`, `PseudoTime` and `hours` surely name the time. `ZT` and `min` may also name a gene.
enum class TimeName { no, perhaps, surely };
TimeName time_name(std::string_view name);

/// `replicate`, `Trial`, `series` and the like.
bool is_replicate_name(std::string_view name);

/// A time as people write it: `30`, `30 min`, `t30`, `day2`, or R's `X30`.
struct WrittenTime {
  double number = 0;
  double unit = 0;     ///< In seconds; 0 if none is written.
  bool vague = false;  ///< A letter and a number, such as `x1`, which may as well name a variable.

  /// In `smallest`, the unit that a table's bare numbers are taken to have.
  double in(double smallest) const { return unit ? number * (unit / smallest) : number; }
};
std::optional<WrittenTime> parse_time(std::string_view text);

/// The name of a column of values, such as `EGF_10min_rep2`, in its parts. Any of them may be missing.
struct SampleName {
  explicit SampleName(std::string_view name);

  std::optional<WrittenTime> time;
  std::string replicate, condition;
};

}  // namespace boolfit
