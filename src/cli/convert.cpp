#include <fmt/core.h>

#include <numeric>

#include "arguments.hpp"
#include "boolfit/io/model.hpp"
#include "boolfit/model/error.hpp"
#include "io/names.hpp"
#include "io/text.hpp"

namespace boolfit::cli {
namespace {

class ConvertCommand : public Command {
 public:
  void declare(Parser& parser) override {
    cli::declare(parser, networks_, "INPUT", "A networks CSV, or a model as .bnet, .sbml, .sif or .json")
        .required();
    parser
        .add("OUTPUT", output_,
             "The file to write, or - for the standard output; {} stands for a network's row")
        .required();
    parser.add("--to", format_, "The format, if OUTPUT's ending does not give it")
        .choices({"bnet", "sbml", "sif", "dot", "json", "csv"});
    parser.add("--network", rows_, "The rows to convert, counted from 0: 0,5");
    parser.add("--pkn", pkn_path_,
               "Give the model all of this PKN's nodes, and resolve names that contain +");
    parser.add("--relation", relations_, "WORD=1, -1 or 0 (either): the sign of a relation in the PKN");
  }

  ExitStatus run() override {
    const std::string name = format_.empty() ? output_ : "." + format_;
    const std::optional<ModelFormat> format = model_format(name);
    if (!format && !fold_case(name).ends_with(".csv"))
      throw InputError(fmt::format(
          "cannot tell the format of {}; end it in .bnet, .sbml, .sif, .dot, .json or .csv, or use --to",
          output_));

    workflow::Inputs inputs;
    Pkn& pkn = inputs.problem.pkn;
    if (!pkn_path_.empty())
      pkn = read_pkn(read_source(pkn_path_), workflow::parse_relations(relations_), inputs.summary);
    const Family family = load_networks(networks_, inputs);
    const std::vector<std::size_t> chosen = choose(family.size());
    for (const std::string& line : inputs.summary) fmt::print(stderr, "{}\n", line);

    const std::vector<std::string> sources{networks_.file.name(), pkn_path_};
    if (!format) {
      OutputFile file(output_, sources);
      write_networks(file, family.select(chosen), pkn);
      file.commit();
      return success;
    }
    if (chosen.size() > 1 && output_.find("{}") == output_.npos)
      throw InputError(
          fmt::format("a model file holds one network, not {}; choose one with --network {}, or put {{}} in "
                      "the output's name",
                      chosen.size(), networks_.range.from + chosen[0]));
    // A bad name is refused before the first file is written.
    if (chosen.size() > 1)
      for (const std::size_t index : chosen) const OutputFile probe(path_of(index), sources);
    for (const std::size_t index : chosen)
      write_file(path_of(index), model_text(*format, family.network(index), pkn), sources);
    return success;
  }

 private:
  /// Positions among the `count` networks that were read.
  std::vector<std::size_t> choose(std::size_t count) const {
    if (!count) throw InputError(networks_.file.name() + " lists no network");
    std::vector<std::size_t> chosen(rows_.empty() ? count : 0);
    std::iota(chosen.begin(), chosen.end(), 0);
    const auto first = static_cast<double>(networks_.range.from),
               last = first + static_cast<double>(count - 1);
    for (const double row : rows_) {
      if (row < first || row > last || row != std::floor(row))
        throw InputError(fmt::format("--network {} is no row of {}; choose from {} to {}", row,
                                     networks_.file.name(), first, last));
      chosen.push_back(static_cast<std::size_t>(row - first));
    }
    sort_unique(chosen);
    return chosen;
  }

  std::string path_of(std::size_t index) const {
    const std::size_t mark = output_.find("{}");
    return mark == output_.npos
               ? output_
               : std::string(output_).replace(mark, 2, std::to_string(networks_.range.from + index));
  }

  workflow::NetworksRequest networks_;
  std::string output_, format_, pkn_path_;
  std::vector<double> rows_;
  std::vector<std::string> relations_;
};

const bool convert_registered = register_command<ConvertCommand>(
    "convert", "Write networks as .bnet, SBML-qual, SIF, DOT or JSON, and read them back",
    "boolfit convert networks.csv best.bnet --network 0");

}  // namespace
}  // namespace boolfit::cli
