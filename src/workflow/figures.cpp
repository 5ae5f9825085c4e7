#include "workflow/figures.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "boolfit/io/table.hpp"

namespace boolfit::workflow {
namespace {

using NamedCounts = std::vector<std::pair<std::string, BigCount>>;

/// The most used first.
NamedCounts by_use(const std::vector<std::pair<TargetTerm, BigCount>>& uses, const Pkn& pkn) {
  NamedCounts named;
  for (const auto& [term, count] : uses)
    if (count != 0) named.emplace_back(term_name(term, pkn), count);
  std::sort(named.begin(), named.end(), [](const auto& a, const auto& b) {
    return a.second != b.second ? a.second > b.second : a.first < b.first;
  });
  return named;
}

}  // namespace

std::string census_summary(const Census& census, const Pkn& pkn) {
  constexpr std::size_t most_summary_lines = 40;
  std::string text;
  for (const bool edges : {true, false}) {
    const NamedCounts named = by_use(edges ? census.edges : census.terms, pkn);
    if (named.empty()) continue;
    text += fmt::format("\nShare of the counted networks that use each {}:\n", edges ? "edge" : "term");
    for (std::size_t i = 0; i < std::min(named.size(), most_summary_lines); ++i)
      text += fmt::format("  {:7.3f}%  {}\n", 100 * share(named[i].second, census.networks), named[i].first);
    if (named.size() > most_summary_lines)
      text +=
          fmt::format("  and {} more; --frequencies FILE writes all\n", named.size() - most_summary_lines);
  }
  return text;
}

std::string rate_line(std::size_t true_positives, std::size_t checked, std::size_t undecided) {
  const double rate = checked ? 100 * static_cast<double>(true_positives) / static_cast<double>(checked) : 0;
  return fmt::format("{}/{} true positives [rate: {:.2f}%]{}\n", true_positives, checked, rate,
                     undecided ? fmt::format(", {} undecided", undecided) : "");
}

std::string census_csv(const Census& census, const Pkn& pkn) {
  std::string text = "kind,name,networks,frequency,exact\n";
  for (const bool edges : {true, false})
    for (const auto& [name, count] : by_use(edges ? census.edges : census.terms, pkn))
      text += fmt::format("{},{},{},{},{:d}\n", edges ? "edge" : "term", csv_cell(name), count.str(),
                          share(count, census.networks), census.exact);
  return text;
}

double share(const BigCount& part, const BigCount& whole) {
  if (whole == 0) return 0;
  const std::size_t surplus_bits = std::max<std::size_t>(msb(whole), 960) - 960;
  return BigCount(part >> surplus_bits).convert_to<double>() /
         BigCount(whole >> surplus_bits).convert_to<double>();
}

double mean_distance(const Family& networks) {
  if (networks.size() < 2) return 0;
  std::vector<std::size_t> uses(networks.terms().size());
  for (std::size_t i = 0; i < networks.size(); ++i)
    for (const TermId id : networks.row(i)) ++uses[id];
  const auto count = static_cast<double>(networks.size());
  double differing = 0;
  for (const std::size_t with : uses)
    differing += static_cast<double>(with) * static_cast<double>(networks.size() - with);
  return differing / (count * (count - 1) / 2);
}

}  // namespace boolfit::workflow
