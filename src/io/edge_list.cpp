#include "io/edge_list.hpp"

#include <fmt/core.h>

#include "boolfit/io/table.hpp"
#include "io/text.hpp"

namespace boolfit {
namespace {

/// CellNOptR joins the inputs of an AND with `+`, cellnopt with `^`.
constexpr std::string_view and_marks = "+^&";

/// Legal, but more often a slip.
void note_case_twins(const Pkn& pkn, Notes& notes) {
  std::vector<std::string> twins;
  std::unordered_map<std::string, Node> first;
  for (Node node = 0; node < pkn.size(); ++node)
    if (const auto [entry, added] = first.emplace(fold_case(pkn.name(node)), node); !added)
      twins.push_back(pkn.name(entry->second) + " and " + pkn.name(node));
  if (!twins.empty()) notes.push_back("Separate nodes that differ only in letter case: " + listing(twins));
}

/// The literals of `a+!b`. The last `+` of `Ca2++a` is the one that joins.
std::vector<std::string> conjuncts(std::string_view name) {
  std::vector<std::string> parts;
  std::size_t begin = 0;
  for (std::size_t at = 1; at + 1 < name.size(); ++at) {
    if (!and_marks.contains(name[at]) || and_marks.contains(name[at + 1])) continue;
    parts.emplace_back(trim(name.substr(begin, at - begin)));
    begin = at + 1;
  }
  parts.emplace_back(trim(name.substr(begin)));
  return parts;
}

bool has_negation(const std::vector<std::string>& parts) {
  return std::ranges::any_of(parts, [](const std::string& part) { return part.starts_with('!'); });
}

}  // namespace

bool is_gate_name(std::string_view name) {
  return name.size() > 3 && is_one_of(name.substr(0, 3), {"and"}) &&
         name.find_first_not_of("0123456789", 3) == name.npos;
}

bool may_be_conjunction(std::string_view name) {
  return name.starts_with('!') || name.find_first_of(and_marks, 1) < name.size() - 1;
}

EdgeList::EdgeList(const Source& source, const Relations& relations) : source_(source) {
  for (const auto& [word, sign] : relations) relations_.emplace(fold_case(word), sign);
}

std::optional<int> EdgeList::sign_of(std::string_view cell) const {
  const std::string word = fold_case(cell);
  if (const auto given = relations_.find(word); given != relations_.end()) return given->second;
  if (const auto number = parse_cell_number(word); number == 1.0 || number == -1.0 || number == 0.0)
    return static_cast<int>(*number);
  // `inhibited_by` points the other way, and `activation/inhibition` has no one sign.
  if (word.ends_with("by") || (word.contains("activ") && word.contains("inhib"))) return std::nullopt;
  if (is_one_of(word, {"+", "->"}) || word.starts_with("activ") || word.starts_with("stim")) return 1;
  if (is_one_of(word, {"-", "-|"}) || word.starts_with("inhib")) return -1;
  if (word == "?") return 0;
  return std::nullopt;
}

std::string EdgeList::unknown_sign(std::string_view word) {
  if (fold_case(word).ends_with("by"))
    return fmt::format("{} is not a known sign, and seems to point backwards; put the regulator first",
                       quote(word));
  return fmt::format(
      "{} is not a known sign; write --relation {}=1 if the source activates the target, =-1 if it "
      "inhibits it, or =0 if it may do either",
      quote(word), shell_word(word));
}

void EdgeList::add_edge(std::string_view source, int sign, std::string_view target, std::size_t line) {
  if (may_be_conjunction(target) && has_negation(conjuncts(target)))
    source_.fail(line,
                 fmt::format("the target {} has a !; name the node alone, and give the edge the sign -1",
                             quote(target)));
  const Node from = pkn_.add_node(std::string(source)), to = pkn_.add_node(std::string(target));
  if (may_be_conjunction(source)) conjunctions_.emplace(from, line);
  if (sign >= 0) pkn_.add_edge({from, true}, to);
  if (sign <= 0) pkn_.add_edge({from, false}, to);
  if (sign == 0 && !unsigned_++) first_unsigned_ = line;
}

void EdgeList::add_node(std::string_view name) { declared_.insert(pkn_.add_node(std::string(name))); }

/// False if the name is a node's after all.
bool EdgeList::expand_conjunction(Node node, const std::vector<bool>& is_plain) {
  const std::string name = pkn_.name(node);
  const std::vector<std::string> parts = conjuncts(name);
  const std::size_t known = std::ranges::count_if(parts, [&](const std::string& part) {
    const auto found = pkn_.find(part);
    return found && *found < is_plain.size() && is_plain[*found];
  });
  const auto refuse = [&] {
    source_.fail(
        conjunctions_.at(node),
        fmt::format("{} may be one node or an AND of several. If it is one, put its name on a line of its "
                    "own too; if not, give each input an edge of its own",
                    quote(name)));
  };
  if (!has_negation(parts) && known == 0) return false;
  if (!has_negation(parts) && known < parts.size()) refuse();
  for (const std::string& part : parts) {
    const bool negated = part.starts_with('!');
    const std::string input(trim(std::string_view(part).substr(negated)));
    if (input.empty() || may_be_conjunction(input) || input.starts_with('(')) refuse();
    pkn_.add_edge({pkn_.add_node(input), !negated}, node);
  }
  return true;
}

GatedGraph EdgeList::finish(Notes& notes) {
  std::vector<bool> is_plain(pkn_.size(), true), is_gate;
  for (const auto& [node, line] : conjunctions_)
    is_plain[node] = declared_.contains(node) || !pkn_.regulators(node).empty();
  for (Node node = 0; node < pkn_.size(); ++node)
    is_gate.push_back(is_gate_name(pkn_.name(node)) ||
                      (node < is_plain.size() && !is_plain[node] && expand_conjunction(node, is_plain)));
  if (unsigned_)
    notes.push_back(fmt::format("{} of unknown sign: either sign is allowed", counted(unsigned_, "edge")));
  note_case_twins(pkn_, notes);
  return {std::move(pkn_), std::move(is_gate), first_unsigned_};
}

}  // namespace boolfit
