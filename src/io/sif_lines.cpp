#include "io/sif_lines.hpp"

#include <fmt/core.h>

#include "boolfit/io/table.hpp"
#include "io/row_splitter.hpp"
#include "io/text.hpp"

namespace boolfit {
namespace {

void drop_comment(std::vector<std::string_view>& cells) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    // In a sign's place, `#N/A` is a spreadsheet's error.
    if (cells[i].starts_with('#') && (i != 1 || cells[i] == "#" || cells[i].starts_with("# ")))
      cells.resize(i);
  }
}

/// Legal, but more often a slip.
void note_case_twins(const Pkn& pkn, Notes& notes) {
  std::vector<std::string> twins;
  std::unordered_map<std::string, Node> first;
  for (Node node = 0; node < pkn.size(); ++node)
    if (const auto [entry, added] = first.emplace(fold_case(pkn.name(node)), node); !added)
      twins.push_back(pkn.name(entry->second) + " and " + pkn.name(node));
  if (!twins.empty()) notes.push_back("Separate nodes that differ only in letter case: " + listing(twins));
}

class SifLines {
 public:
  SifLines(const Source& source, const Relations& relations) : source_(source) {
    for (const auto& [word, sign] : relations) relations_.emplace(fold_case(word), sign);
  }

  void read(const Line& line) {
    const std::string_view text = trim(line.text);
    if (text.starts_with('#') || text.find_first_not_of(" \t,;") == text.npos) return;
    // Names may contain spaces and commas, so the separator is the first that puts a sign in second place.
    std::vector<std::string> misfit;
    for (const char separator : {'\t', ';', ',', ' '}) {
      if (separator != ' ' && line.text.find(separator) == text.npos) continue;
      auto& cells = splitter_.words(line.text, separator);
      drop_comment(cells);
      if (const auto sign = cells.size() > 2 ? sign_of(cells[1]) : std::nullopt)
        return add_edges(cells, *sign, separator, line.number);
      if (misfit.empty() &&
          (cells.size() > 2 || separator == ' ' || (cells.size() == 1 && line.text.ends_with(separator))))
        misfit.assign(cells.begin(), cells.end());
      if (separator == '\t' && cells.size() > 2) break;
    }
    // A bare `a,b` is a broken edge rather than a name, and several words at the top may be a title.
    const bool lone = misfit.size() == 1 && (misfit[0] != text || text.find_first_of(",;") == text.npos);
    if (lone && (has_edges_ || misfit[0].find(' ') == text.npos)) return add_lone(misfit[0]);
    if (misfit.empty() && text.starts_with('"'))
      source_.fail(line.number, "a quotation mark is never closed");
    misfits_.push_back({{text, line.number}, std::move(misfit), !has_edges_});
  }

  Pkn finish(Notes& notes, bool allow_unknown_signs) {
    for (const Misfit& misfit : misfits_) settle(misfit, notes);
    if (!pkn_.size() || (!has_edges_ && has_title_))
      source_.fail(0, "no edge in this file; expected lines such as: egf 1 ras");
    if (unsigned_ && !allow_unknown_signs)
      source_.fail(first_unsigned_, "an edge of a model needs a sign, 1 or -1");
    if (unsigned_)
      notes.push_back(fmt::format("{} of unknown sign: either sign is allowed", counted(unsigned_, "edge")));
    if (!lone_.empty()) notes.push_back("Named on a line without an edge: " + listing(lone_));
    note_case_twins(pkn_, notes);
    return std::move(pkn_);
  }

 private:
  /// A line that is no edge. What it is depends on the rest of the file.
  struct Misfit {
    Line line;
    std::vector<std::string> cells;
    bool above_edges;
  };

  std::optional<int> sign_of(std::string_view cell) const {
    const std::string word = fold_case(cell);
    if (const auto given = relations_.find(word); given != relations_.end()) return given->second;
    if (const auto number = parse_number(word)) {
      if (*number == 1 || *number == -1 || *number == 0) return static_cast<int>(*number);
    }
    if (is_one_of(word, {"+", "->"}) || word.starts_with("activ") || word.starts_with("stim")) return 1;
    if (is_one_of(word, {"-", "-|", "\u22121"}) || word.starts_with("inhib")) return -1;
    if (word == "?") return 0;
    return std::nullopt;
  }

  void add_edges(Cells cells, int sign, char separator, std::size_t line) {
    has_edges_ = true;
    const Node regulator = pkn_.add_node(std::string(cells[0]));
    for (const std::string_view name : cells.subspan(2)) {
      const Node target = pkn_.add_node(std::string(name));
      if (sign >= 0) pkn_.add_edge({regulator, true}, target);
      if (sign <= 0) pkn_.add_edge({regulator, false}, target);
      if (sign == 0 && !unsigned_++) first_unsigned_ = line;
    }
    if (separator == '\t' && !spaced_names_)
      spaced_names_ =
          std::any_of(cells.begin(), cells.end(), [](auto cell) { return cell.find(' ') != cell.npos; });
  }

  void add_lone(const std::string& name) {
    pkn_.add_node(name);
    lone_.push_back(name);
  }

  void settle(const Misfit& misfit, Notes& notes) {
    const auto& [line, cells, above_edges] = misfit;
    const bool signed_pair = cells.size() == 2 && sign_of(cells[1]);
    if (cells.size() == 1 && !has_edges_ && line.text.find(' ') != line.text.npos) return add_lone(cells[0]);
    if (spaced_names_ && !above_edges && !signed_pair && line.text.find('\t') == line.text.npos)
      return add_lone(std::string(line.text));
    const bool header =
        cells.size() > 2 && is_one_of(cells[0], {"source", "from", "regulator", "node1", "source node"});
    const bool names_node = !cells.empty() && (pkn_.find(cells.front()) || pkn_.find(cells.back()));
    if (above_edges && !names_node && !signed_pair && (header || cells.size() != 3)) {
      has_title_ = true;
      notes.push_back(
          fmt::format("Line {} of the PKN is taken for a title: {}", line.number, quote(line.text)));
      return;
    }
    if (cells.size() < 3)
      source_.fail(line.number,
                   fmt::format("expected a source, a sign and a target, not {}; start a comment with #",
                               quote(line.text)));
    source_.fail(
        line.number,
        fmt::format(
            "{} is not a known sign; say what it means with --relation {}=1 (or -1, or 0 for either). "
            "Names with spaces need tabs between them, and comments start with #",
            quote(cells[1]), cells[1]));
  }

  const Source& source_;
  Relations relations_;
  RowSplitter splitter_;
  Pkn pkn_;
  std::vector<Misfit> misfits_;
  std::vector<std::string> lone_;
  std::size_t unsigned_ = 0, first_unsigned_ = 0;
  bool has_edges_ = false, has_title_ = false, spaced_names_ = false;
};

}  // namespace

Pkn read_sif_lines(const Source& source, const Relations& relations, Notes& notes, bool allow_unknown_signs) {
  SifLines reader(source, relations);
  Lines lines(source.text);
  for (Line line; lines.next(line);) reader.read(line);
  return reader.finish(notes, allow_unknown_signs);
}

}  // namespace boolfit
