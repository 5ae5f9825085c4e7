#include <fmt/core.h>

#include "boolfit/io/table.hpp"
#include "io/edge_list.hpp"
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

bool is_whole_number(std::string_view name) { return name.find_first_not_of("0123456789") == name.npos; }

/// Whether a cell after the first target is a weight. Whole numbers are names where the edge's ends are too.
bool is_weight(std::string_view cell, Cells line) {
  if (is_whole_number(cell)) return !is_whole_number(line[0]) && !is_whole_number(line[2]);
  return parse_cell_number(cell) || is_one_of(cell, {"nan", "#n/a"}) || cell == "NA";
}

class SifLines {
 public:
  SifLines(const Source& source, const Relations& relations) : source_(source), edges_(source, relations) {}

  void read(const Line& line) {
    const std::string_view text = trim(line.text);
    if (text.starts_with('#') || text.find_first_not_of(" \t,;") == text.npos) return;
    // Names may contain spaces and commas, so the separator is the first that puts a sign in second place.
    std::vector<std::string> misfit;
    for (const char separator : {'\t', ';', ',', ' '}) {
      if (separator != ' ' && !line.text.contains(separator)) continue;
      auto& cells = splitter_.words(line.text, separator);
      drop_comment(cells);
      if (const auto sign = cells.size() > 2 ? edges_.sign_of(cells[1]) : std::nullopt)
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

  GatedGraph finish(Notes& notes) {
    for (const Misfit& misfit : misfits_) settle(misfit, notes);
    if (!edges_.pkn().size() || (!has_edges_ && has_title_))
      source_.fail(
          0,
          "no edge in this file; expected lines such as `egf 1 ras`, or a table whose header names the "
          "columns source, target and sign");
    if (weights_)
      notes.push_back(
          fmt::format("The weights after the targets of {} are ignored", counted(weights_, "line")));
    if (!lone_.empty()) notes.push_back("Named on a line without an edge: " + listing(lone_));
    return edges_.finish(notes);
  }

 private:
  /// A line that is no edge. What it is depends on the rest of the file.
  struct Misfit {
    Line line;
    std::vector<std::string> cells;
    bool above_edges;
  };

  void add_edges(Cells cells, int sign, char separator, std::size_t line) {
    has_edges_ = true;
    std::size_t column = 2;
    for (; column < cells.size() && (column == 2 || !is_weight(cells[column], cells)); ++column)
      edges_.add_edge(cells[0], sign, cells[column], line);
    weights_ += column < cells.size();
    if (separator == '\t' && !spaced_names_)
      spaced_names_ = std::any_of(cells.begin(), cells.end(), [](auto cell) { return cell.contains(' '); });
  }

  void add_lone(const std::string& name) {
    edges_.add_node(name);
    lone_.push_back(name);
  }

  void settle(const Misfit& misfit, Notes& notes) {
    const auto& [line, cells, above_edges] = misfit;
    const bool signed_pair = cells.size() == 2 && edges_.sign_of(cells[1]);
    if (cells.size() == 1 && !has_edges_ && line.text.contains(' ')) return add_lone(cells[0]);
    if (spaced_names_ && !above_edges && !signed_pair && !line.text.contains('\t'))
      return add_lone(std::string(line.text));
    const bool header =
        cells.size() > 2 && is_one_of(cells[0], {"source", "from", "regulator", "node1", "source node"});
    const bool names_node =
        !cells.empty() && (edges_.pkn().find(cells.front()) || edges_.pkn().find(cells.back()));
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
    if (edges_.sign_of(cells[2]) || parse_cell_number(cells[2]))
      if (!is_whole_number(cells[0]) || is_whole_number(cells[1]))
        source_.fail(
            line.number,
            fmt::format(
                "the sign belongs between the source and the target, unlike in {}. For another order, "
                "start the file with a header such as: source target sign",
                quote(line.text)));
    source_.fail(line.number, EdgeList::unknown_sign(cells[1]) +
                                  ". Names with spaces need tabs between them, and comments start with #");
  }

  const Source& source_;
  EdgeList edges_;
  RowSplitter splitter_;
  std::vector<Misfit> misfits_;
  std::vector<std::string> lone_;
  std::size_t weights_ = 0;
  bool has_edges_ = false, has_title_ = false, spaced_names_ = false;
};

}  // namespace

GatedGraph read_sif_lines(const Source& source, const Relations& relations, Notes& notes) {
  SifLines reader(source, relations);
  Lines lines(source.text);
  for (Line line; lines.next(line);) reader.read(line);
  return reader.finish(notes);
}

}  // namespace boolfit
