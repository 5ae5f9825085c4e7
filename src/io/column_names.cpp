#include "io/column_names.hpp"

#include "boolfit/io/table.hpp"
#include "io/text.hpp"

namespace boolfit {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

bool is_lower_letter(char c) { return c >= 'a' && c <= 'z'; }
bool is_upper_letter(char c) { return c >= 'A' && c <= 'Z'; }
bool is_name_letter(char c) {
  return is_lower_letter(c) || is_upper_letter(c) || (c >= '0' && c <= '9') || (c & 0x80);
}

/// `samplingTime (h)` is `sampling`, `Time` and `h`.
std::vector<std::string_view> name_words(std::string_view name) {
  std::vector<std::string_view> words;
  for (std::size_t begin = 0, end = 0; end <= name.size(); ++end) {
    const bool gap = end == name.size() || !is_name_letter(name[end]);
    if (!gap && !(end > begin && is_lower_letter(name[end - 1]) && is_upper_letter(name[end]))) continue;
    if (end > begin) words.push_back(name.substr(begin, end - begin));
    begin = end + gap;
  }
  return words;
}

/// 0 for a word that is no unit of time.
double seconds_in(std::string_view word) {
  if (is_one_of(word, {"s", "sec", "secs", "second", "seconds"})) return 1;
  if (is_one_of(word, {"m", "min", "mins", "minute", "minutes"})) return 60;
  if (is_one_of(word, {"h", "hr", "hrs", "hour", "hours", "hpi", "hpf", "hpt", "zt", "ct"})) return 3600;
  if (is_one_of(word, {"d", "day", "days", "dpi", "dpf", "dpt"})) return 86400;
  return is_one_of(word, {"w", "wk", "week", "weeks"}) ? 7 * 86400 : 0;
}

/// `2`, `B`, `r2`, `rep2`, or the word before a number.
bool marks_replicate(std::string_view word) {
  const std::string_view stem = word.substr(0, word.find_last_not_of(decimal_digits) + 1);
  return is_one_of(stem, {"", "r"}) || is_replicate_name(stem) ||
         (word.size() == 1 && is_upper_letter(word[0]));
}

}  // namespace

std::string plain_name(std::string_view name) {
  std::string letters = fold_case(name);
  std::erase_if(letters, [](char c) { return !is_name_letter(c); });
  return letters;
}

std::optional<std::size_t> find_column(const std::vector<std::string>& names,
                                       std::initializer_list<std::string_view> wanted) {
  std::optional<std::size_t> found;
  auto best = wanted.end();
  for (std::size_t column = 0; column < names.size(); ++column)
    if (const auto match = std::find(wanted.begin(), best, plain_name(names[column])); match != best) {
      best = match;
      found = column;
    }
  return found;
}

TimeName time_name(std::string_view name) {
  const std::vector<std::string_view> words = name_words(name);
  if (words.empty()) return TimeName::no;
  const auto says_time = [](std::string_view word) {
    return is_one_of(word,
                     {"time", "times", "timepoint", "timepoints", "pseudotime", "zeit", "temps", "tiempo"});
  };
  if (std::ranges::any_of(words, says_time) || is_one_of(name, {"da:all"}) ||
      is_one_of(words[0], {"hour", "hours", "minute", "minutes", "seconds", "day", "days", "weeks"}))
    return TimeName::surely;
  const bool unit = seconds_in(words[0]) && (words[0].size() > 1 || is_one_of(name, {"h"}));
  return unit || is_one_of(words[0],
                           {"t", "tp", "age", "step", "elapsed", "duration", "month", "months", "year"})
             ? TimeName::perhaps
             : TimeName::no;
}

bool is_replicate_name(std::string_view name) {
  std::string plain = plain_name(name);
  for (const std::string_view ending : {"id", "no", "number"})
    if (plain.ends_with(ending)) plain.resize(plain.size() - ending.size());
  return plain.ends_with("replicate") ||
         is_one_of(plain,
                   {"replicates", "replica", "rep", "repl", "biorep", "techrep", "repeat", "repetition",
                    "trial", "run", "batch", "series", "experiment", "subject", "donor"});
}

std::optional<WrittenTime> parse_time(std::string_view text) {
  if (const auto number = parse_cell_number(text)) return WrittenTime{*number};
  const std::size_t first = text.find_first_of(decimal_digits), last = text.find_last_of(decimal_digits);
  if (first == text.npos) return std::nullopt;
  const bool negative = first == 1 && text[0] == '-';
  const auto number = parse_cell_number(text.substr(first - negative, last + 1 - first + negative));
  const std::string before = plain_name(text.substr(0, first)), after = plain_name(text.substr(last + 1));
  const bool unit_first = after.empty() && seconds_in(before) && !is_one_of(before, {"s", "m"});
  if (!number || (!after.empty() && !seconds_in(after)) ||
      !(unit_first || is_one_of(before, {"", "t", "tp", "time", "timepoint", "x"})))
    return std::nullopt;
  return WrittenTime{*number, seconds_in(unit_first ? before : after),
                     after.empty() && before.size() == 1 && before != "t"};
}

SampleName::SampleName(std::string_view name) : time(parse_time(name)) {
  if (time) return;
  std::string spaced(name);
  std::ranges::replace(spaced, '_', ' ');
  std::vector<std::string_view> words = split(spaced, ' ');
  std::erase(words, "");
  // A number with its unit is the time rather than a bare one, which may count the replicates.
  for (const bool bare : {false, true}) {
    for (const std::size_t length : {2, 1}) {
      for (std::size_t i = 0; !time && i + length <= words.size(); ++i) {
        const std::string_view text(words[i].begin(), words[i + length - 1].end());
        const bool counts = i > 0 && is_replicate_name(words[i - 1]);
        if (parse_cell_number(text).has_value() != bare || counts) continue;
        time = parse_time(text);
        if (time) words.erase(words.begin() + i, words.begin() + i + length);
      }
    }
  }
  for (const std::string_view word : words) {
    std::string& part = marks_replicate(word) ? replicate : condition;
    part.append(part.empty() ? "" : "_").append(word);
  }
}

}  // namespace boolfit
