#include "io/names.hpp"

#include <fmt/core.h>

#include <numeric>

#include "io/text.hpp"

namespace boolfit {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter != b[j - 1])});
      diagonal = row[j];
      row[j] = best;
    }
  }
  return row.back();
}

/// The ways to read the first so many `+`-separated parts of a term.
struct Readings {
  int count = 0;  // Stops at 2.
  std::size_t previous = 0;
  Literal last;
};

}  // namespace

std::vector<std::string> names_of(const std::vector<Node>& nodes, const Pkn& pkn) {
  std::vector<std::string> names;
  names.reserve(nodes.size());
  for (const Node node : nodes) names.push_back(pkn.name(node));
  return names;
}

std::optional<Node> NameIndex::find(std::string_view name, std::size_t line) {
  if (const auto exact = pkn_.find(std::string(name))) return exact;
  if (folded_.empty())
    for (Node node = 0; node < pkn_.size(); ++node) folded_[fold_case(pkn_.name(node))].push_back(node);
  const auto entry = folded_.find(fold_case(name));
  if (entry == folded_.end()) return std::nullopt;
  if (entry->second.size() > 1)
    source_.fail(line, fmt::format("{} could be any of the PKN's {}; spell it as one of them", quote(name),
                                   listing(names_of(entry->second, pkn_))));
  return entry->second.front();
}

Node NameIndex::require(std::string_view name, std::size_t line) {
  const auto node = find(name, line);
  if (!node) source_.fail(line, fmt::format("the PKN has no node {} ({})", quote(name), nearest(name)));
  return *node;
}

std::string NameIndex::nearest(std::string_view name) const {
  const std::string wanted = fold_case(name).substr(0, 64);
  std::vector<std::pair<std::size_t, Node>> ranked;
  for (Node node = 0; node < pkn_.size(); ++node) {
    const std::string known = fold_case(pkn_.name(node)).substr(0, 64);
    const bool extends = known.starts_with(wanted) || (known.size() > 2 && wanted.starts_with(known));
    ranked.emplace_back(edit_distance(wanted, known) * (extends ? 1 : 3), node);
  }
  std::sort(ranked.begin(), ranked.end());
  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min<std::size_t>(3, ranked.size()); ++i)
    names.push_back(pkn_.name(ranked[i].second));
  return "nearest: " + listing(names);
}

bool NameIndex::read_literal(std::string_view text, std::size_t line, Literal& literal) {
  const auto negated = text.starts_with('!') ? find(trim(text.substr(1)), line) : std::nullopt;
  const auto node = negated ? negated : find(text, line);
  if (node) literal = {*node, !negated};
  return node.has_value();
}

std::size_t NameIndex::most_parts() {
  if (!most_pluses_) {
    most_pluses_ = 0;
    for (const std::string& name : pkn_.names())
      most_pluses_ = std::max<std::size_t>(*most_pluses_, std::count(name.begin(), name.end(), '+'));
  }
  return *most_pluses_ + 1;
}

Term NameIndex::term(std::string_view text, Node target, std::size_t line) {
  const std::size_t longest = most_parts();
  std::vector<std::size_t> starts{0};
  for (std::size_t i = 0; i <= text.size(); ++i)
    if (i == text.size() || text[i] == '+') starts.push_back(i + 1);
  const auto parts = [&](std::size_t from, std::size_t to) {
    return trim(text.substr(starts[from], starts[to] - starts[from] - 1));
  };

  std::vector<Readings> readings;
  for (const bool along_edges : {true, false}) {
    readings.assign(starts.size(), {});
    readings[0].count = 1;
    for (std::size_t to = 1; to < starts.size(); ++to) {
      for (std::size_t from = to - std::min(to, longest); from < to; ++from) {
        if (Literal last; readings[from].count && read_literal(parts(from, to), line, last) &&
                          (!along_edges || is_edge(pkn_, last, target)))
          readings[to] = {std::min(2, readings[to].count + readings[from].count), from, last};
      }
    }
    if (readings.back().count) break;
  }
  if (readings.back().count > 1)
    source_.fail(line, fmt::format("{} can be read in several ways; rename the nodes whose names contain +",
                                   quote(text)));
  if (!readings.back().count) {
    std::size_t stuck = starts.size() - 2;
    while (!readings[stuck].count) --stuck;
    const std::string_view name = parts(stuck, stuck + 1);
    source_.fail(line, fmt::format("the PKN has no node {}, in the term {} of {} ({})", quote(name),
                                   quote(text), pkn_.name(target), nearest(name)));
  }
  Term literals;
  for (std::size_t at = starts.size() - 1; at > 0; at = readings[at].previous)
    literals.push_back(readings[at].last);
  sort_unique(literals);
  return literals;
}

}  // namespace boolfit
