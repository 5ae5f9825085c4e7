#include "io/conditions.hpp"

#include <fmt/core.h>

#include <cmath>
#include <ranges>
#include <utility>

#include "io/names.hpp"
#include "io/text.hpp"

namespace boolfit {
namespace {

/// How far outside [0, 1] a value may lie and still be noise.
constexpr double noise_margin = 0.5;
/// No log ratio is larger, and most raw intensities are.
constexpr double largest_log_ratio = 20;

void average_repeats(std::vector<Measurement>& measurements) {
  if (!std::ranges::is_sorted(measurements, {}, &Measurement::node))
    std::ranges::stable_sort(measurements, {}, &Measurement::node);
  auto kept = measurements.begin();
  for (auto first = kept, last = kept; first != measurements.end(); first = last) {
    double mean = 0;
    // A running mean leaves equal repeats exactly as they are.
    for (; last != measurements.end() && last->node == first->node; ++last)
      mean += (last->value - mean) / static_cast<double>(last - first + 1);
    *kept++ = {first->node, mean};
  }
  measurements.erase(kept, measurements.end());
}

/// What tells log ratios from intensities.
struct ScaleEvidence {
  void add(double time, double value) {
    if (time < start) {
      start = time;
      starts_at_zero = true;
    }
    starts_at_zero &= time > start || value == 0;
    ++count;
    negative += value < 0;
    least = std::min(least, value);
    greatest = std::max(greatest, value);
  }
  bool shows_log_ratios() const {
    return count && std::max(-least, greatest) <= largest_log_ratio &&
           (starts_at_zero || 10 * negative >= count);
  }

  double start = INFINITY, least = INFINITY, greatest = -INFINITY;
  bool starts_at_zero = false;
  std::size_t count = 0, negative = 0;
};

}  // namespace

ConditionCollector::ConditionCollector(const Source& source, const MidasColumns& columns,
                                       const MidasOptions& options)
    : source_(source), columns_(columns), options_(options), doses_(columns.treatments.size()) {}

bool ConditionCollector::takes(const std::string& cell_line) {
  const auto [entry, added] = cell_lines_.try_emplace(cell_line);
  if (added)
    entry->second = options_.cell_line.empty() || fold_case(cell_line) == fold_case(options_.cell_line);
  other_lines_ += !entry->second;
  return entry->second;
}

double ConditionCollector::dose(NumberReader& number, std::size_t line, Cells cells, std::size_t column) {
  if (column >= cells.size() || cells[column].empty() || cells[column] == "0") return 0;
  if (const auto applied = parse_switch(cells[column])) return *applied;
  const auto given = number(line, cells, column);
  unstated_ += !given;
  return given.value_or(0);
}

ConditionCollector::Group* ConditionCollector::group(std::size_t line, const std::string& cell_line,
                                                     const std::vector<Dose>& doses) {
  if (std::ranges::any_of(doses, [&](Dose one) { return columns_.treatments[one.first].effects.empty(); })) {
    ++dropped_;
    return nullptr;
  }
  std::vector<Literal> applied;
  for (const auto& [index, given] : doses) {
    const auto& [position, effects] = columns_.treatments[index];
    if (given < 0)
      source_.fail(line, fmt::format("{} is {}; write 1 where it is applied and 0 where it is not",
                                     name(position), given));
    if (doses_[index] != 0 && doses_[index] != given)
      source_.fail(line,
                   fmt::format("{} has the doses {} and {}, but a Boolean treatment has one; keep the rows "
                               "of one dose",
                               name(position), doses_[index], given));
    doses_[index] = given;
    applied.insert(applied.end(), effects.begin(), effects.end());
  }
  sort_unique(applied);
  return &groups_.try_emplace({cell_line, std::move(applied)}, Group{groups_.size(), {}}).first->second;
}

ConditionCollector::Sample& ConditionCollector::sample(Group& group, double time, std::size_t line,
                                                       std::optional<std::size_t> replicate) {
  auto& samples = group.samples[time];
  if (!replicate && !samples.empty() && samples.rbegin()->second.line == line)
    return samples.rbegin()->second;
  return samples.try_emplace(replicate.value_or(samples.size()), Sample{line, {}}).first->second;
}

void ConditionCollector::add(Sample& sample, const MidasColumns::Readout& readout, double value,
                             std::size_t line) {
  ++values_;
  if ((value < -noise_margin || value > 1 + noise_margin) && !outliers_++)
    first_outlier_ = {line, readout.position, value};
  sample.measurements.push_back({readout.node, value});
}

void ConditionCollector::check_scale() const {
  const bool unscaled = options_.normalization == Normalization::none && outliers_;
  if (!unscaled && options_.normalization != Normalization::fold) return;
  ScaleEvidence scale;
  for (const auto& [key, group] : groups_)
    for (const auto& [time, samples] : group.samples)
      for (const auto& [replicate, sample] : samples)
        for (const Measurement& measurement : sample.measurements) scale.add(time, measurement.value);
  if (!unscaled) {
    if (scale.shows_log_ratios())
      source_.fail(
          0,
          "--normalize fold needs positive intensities, but these values start at 0 or are often "
          "negative; for log fold changes use --normalize log-ratio, and otherwise --normalize range");
    return;
  }
  const bool rare = 50 * outliers_ <= values_;
  // Intensities that never double, such as their logarithms, have no fold change to speak of.
  const bool has_folds = !scale.starts_at_zero && scale.greatest >= 2 * scale.least;
  const char* advice =
      rare ? "nearly all other values lie within it, so correct this one or write NA. If it is right, use "
             "--normalize range"
      : scale.shows_log_ratios() ? "for log fold changes use --normalize log-ratio"
      : has_folds
          ? "for raw intensities use --normalize fold, which compares each value with time 0, or --normalize "
            "range, which stretches each readout from its least to its greatest value"
          : "use --normalize range, which stretches each readout from its least to its greatest value";
  source_.fail(first_outlier_.line, fmt::format("{} is {}, far outside [0, 1]; {}",
                                                name(first_outlier_.column), first_outlier_.value, advice));
}

void ConditionCollector::check_cell_lines(const std::vector<Condition>& conditions, Notes& notes) const {
  const auto names = std::views::keys(cell_lines_) | std::ranges::to<std::vector>();
  if (!options_.cell_line.empty() && !names.empty() &&
      std::ranges::none_of(cell_lines_, [](const auto& entry) { return entry.second; }))
    source_.fail(columns_.header.line, fmt::format("no row is of the cell line {}; --cell-line takes: {}",
                                                   quote(options_.cell_line), listing(names, 20)));
  if (conditions.empty() || conditions[0].cell_line.empty()) return;
  std::map<std::string, std::set<double>> times;
  for (const Condition& condition : conditions)
    for (const TimePoint& point : condition.points) times[condition.cell_line].insert(point.time);
  if (std::ranges::all_of(times, [](const auto& entry) { return entry.second.size() == 1; }))
    source_.fail(columns_.header.line,
                 fmt::format("each cell line is measured at one time only: {}. If these name samples, remove "
                             "their column",
                             listing(names)));
  notes.push_back("Cell lines taken together, each with experiments of its own (see --cell-line): " +
                  listing(names));
}

std::vector<Condition> ConditionCollector::finish(Notes& notes) {
  check_scale();
  const bool several_lines = options_.cell_line.empty() && cell_lines_.size() > 1;
  std::size_t clipped = 0;
  std::set<std::size_t> repeated_lines;
  std::vector<std::map<std::size_t, Condition>> ordered(groups_.size());  // Each by replicate.
  for (auto& [key, group] : groups_) {
    for (auto& [time, samples] : group.samples) {
      for (auto& [replicate, sample] : samples) {
        if (replicate != samples.begin()->first) repeated_lines.insert(sample.line);
        const std::size_t kept = options_.separate_replicates ? replicate : 0;
        const auto [entry, added] = ordered[group.order].try_emplace(kept);
        if (added) entry->second = {several_lines ? key.first : "", key.second, kept, {}};
        auto& points = entry->second.points;
        if (points.empty() || points.back().time != time) points.push_back({time, {}});
        for (Measurement measurement : std::exchange(sample.measurements, {})) {
          if (options_.normalization == Normalization::none) {
            clipped += measurement.value < 0 || measurement.value > 1;
            measurement.value = std::clamp(measurement.value, 0.0, 1.0);
          }
          points.back().measurements.push_back(measurement);
        }
      }
    }
  }
  std::vector<Condition> conditions;
  for (auto& replicates : ordered) {
    for (auto& [replicate, condition] : replicates) {
      for (TimePoint& point : condition.points) average_repeats(point.measurements);
      conditions.push_back(std::move(condition));
    }
  }
  check_cell_lines(conditions, notes);
  if (conditions.empty())
    source_.fail(
        columns_.header.line,
        dropped_ ? fmt::format("every row applies a treatment that {} leaves out; give the PKN a line with "
                               "that treatment's name instead",
                               options_.drop_option)
                 : "no row of data is left below this header");

  const auto note = [&](std::size_t count, std::string_view noun, std::string_view what) {
    if (count) notes.push_back(fmt::format("{} {}", counted(count, noun), what));
  };
  note(other_lines_, "row", "of other cell lines left out");
  note(dropped_, "row", "left out by " + options_.drop_option);
  note(unstated_, "treatment cell", "with NA: taken as not applied");
  note(clipped, "value", "a little outside [0, 1] clipped");
  note(repeated_lines.size(), "repeated row",
       options_.separate_replicates                   ? "kept as separate experiments"
       : options_.normalization == Normalization::raw ? "averaged"
                                                      : "averaged (see --replicates)");
  for (std::size_t i = 0; i < doses_.size(); ++i)
    if (doses_[i] != 0 && doses_[i] != 1)
      notes.push_back(fmt::format("The dose {} of {} counts as applied", doses_[i],
                                  name(columns_.treatments[i].position)));
  return conditions;
}

}  // namespace boolfit
