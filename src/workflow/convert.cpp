#include "boolfit/workflow/convert.hpp"

#include <fmt/core.h>

#include <numeric>

#include "boolfit/io/model.hpp"
#include "boolfit/workflow/spelling.hpp"
#include "io/names.hpp"
#include "io/text.hpp"
#include "workflow/options.hpp"

namespace boolfit::workflow {
namespace {

/// Nothing for a networks CSV.
std::optional<ModelFormat> output_format(const ConvertRequest& request) {
  const std::string name =
      request.format ? std::string(".") + spelling(*request.format) : request.output_path;
  const std::optional<ModelFormat> format = model_format(name);
  if (!format && !name.empty() && !fold_case(name).ends_with(".csv"))
    throw InputError(fmt::format(
        "cannot tell the format of {}; end it in .bnet, .sbml, .sif, .dot, .json or .csv, or use --to",
        name));
  return format;
}

/// Positions among the `count` networks that were read.
std::vector<std::size_t> chosen_networks(const ConvertRequest& request, std::size_t count) {
  const std::string name = request.networks.file ? request.networks.file.name() : "the family";
  if (!count) throw InputError(name + " lists no network");
  std::vector<std::size_t> chosen(request.rows.empty() ? count : 0);
  std::iota(chosen.begin(), chosen.end(), 0);
  const std::size_t first = request.networks.range.from, last = first + count - 1;
  for (const std::uint64_t row : request.rows) {
    if (row < first || row > last)
      throw InputError(
          fmt::format("--network {} is no row of {}; choose from {} to {}", row, name, first, last));
    chosen.push_back(row - first);
  }
  sort_unique(chosen);
  return chosen;
}

void write_models(const std::string& pattern, ModelFormat format, ConvertResult& result, Job& job) {
  const std::size_t mark = pattern.find("{}"), count = result.rows.size();
  if (count > 1 && mark == pattern.npos)
    throw InputError(
        fmt::format("a model file holds one network, not {}; choose one with --network {}, or put {{}} in "
                    "the output's name",
                    count, result.rows[0]));
  const std::vector<std::string> sources = result.inputs.paths();
  for (const std::size_t row : result.rows) {
    result.paths.push_back(mark == pattern.npos ? pattern
                                                : std::string(pattern).replace(mark, 2, std::to_string(row)));
    // A bad name is refused before the first file is written.
    if (count > 1) const OutputFile probe(result.paths.back(), sources);
  }
  job.start(result.inputs.summary);
  for (std::size_t i = 0; i < count; ++i) {
    job.throw_if_stopping();
    write_file(result.paths[i], model_text(format, result.networks.network(i), result.inputs.problem.pkn),
               sources);
    job.report({.phase = "Writing models", .done = static_cast<double>(i + 1), .total = count});
  }
}

}  // namespace

ConvertResult convert(const ConvertRequest& request, const Monitor& monitor) {
  check_exclusive("a PKN in memory", request.pkn_value.has_value(), "--pkn", bool(request.pkn));
  const std::optional<ModelFormat> format = output_format(request);
  Job job(monitor, 0);
  ConvertResult result;
  Inputs& inputs = result.inputs;
  Pkn& pkn = inputs.problem.pkn;
  if (request.pkn_value) pkn = *request.pkn_value;
  if (request.pkn)
    pkn = read_pkn(*inputs.read("pkn", request.pkn), parse_relations(request.relations), inputs.summary);
  const Family family = load_networks(request.networks, inputs);
  result.rows = chosen_networks(request, family.size());
  result.networks = family.select(result.rows);
  for (std::size_t& row : result.rows) row += request.networks.range.from;

  if (request.output_path.empty()) {
    job.start(inputs.summary);
  } else if (format) {
    write_models(request.output_path, *format, result, job);
  } else {
    OutputFile file(request.output_path, inputs.paths());
    job.start(inputs.summary);
    write_networks(file, result.networks, pkn);
    job.throw_if_stopping();
    file.commit();
    result.paths = {request.output_path};
  }
  return result;
}

}  // namespace boolfit::workflow
