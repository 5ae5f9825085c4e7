#include "boolfit/workflow/report.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <filesystem>

#include "workflow/json.hpp"
#include "workflow/options.hpp"
#include "workflow/outputs.hpp"
#include "workflow/page.hpp"
#include "workflow/records.hpp"

namespace boolfit::workflow {
namespace {

/// As it would be typed into a shell.
std::string shell_command(const std::vector<std::string>& arguments) {
  std::string text = "boolfit";
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    const std::string& word = arguments[i];
    const bool plain = !word.empty() && std::ranges::all_of(word, [](unsigned char c) {
      return std::isalnum(c) ||
             std::string_view("+,-./:=@_").find(static_cast<char>(c)) != std::string_view::npos;
    });
    text += plain ? " " + word : fmt::format(" '{}'", boost::replace_all_copy(word, "'", "'\\''"));
  }
  return text;
}

/// With its folder, since most data files are called data.csv.
std::string short_path(const std::filesystem::path& path) {
  const std::filesystem::path folder = path.parent_path().filename();
  return (folder == "." || folder == ".." ? path.filename() : folder / path.filename()).string();
}

}  // namespace

Standing recorded_standing(const Record& record) {
  if (record.is_validation()) return {};
  const Field options = record["options"];
  if (options["true_positives"].as<bool>() || options["force_weight"].as<std::optional<Weight>>()) return {};
  return {record["score"].as<std::optional<Weight>>(), record["optimal"].as<bool>(),
          record["complete"].as<bool>() &&
              !(record.top().has("shard") && record["shard"]["of"].as<unsigned>() != 1)};
}

Provenance provenance_of(const Inputs& inputs, std::vector<std::string> claims, const Standing& standing,
                         const std::vector<std::string>& command, const std::optional<Origin>& origin) {
  Provenance provenance{"Boolean networks", "", standing,        std::move(claims),
                        inputs.summary,     {}, BOOLFIT_VERSION, {}};
  for (const auto& [role, path, digest] : inputs.digests) {
    provenance.digests.push_back({role, path, digest});
    if (role == "data") provenance.title += " for " + short_path(path);
  }
  if (!inputs.reading.cell_line.empty()) provenance.title += ", " + inputs.reading.cell_line;
  if (origin && !origin->command.empty()) provenance.commands.push_back(shell_command(origin->command));
  if (origin && origin->version != provenance.version)
    provenance.version += ", from networks found by " + origin->version;
  if (!command.empty()) provenance.commands.push_back(shell_command(command));
  const Json identity{provenance.digests, provenance.claims, provenance.summary, provenance.commands};
  provenance.fingerprint = make_source("", json_text(identity)).sha256.substr(0, 6);
  return provenance;
}

ReportResult report(const ReportRequest& request, const Monitor& monitor) {
  check_range("--sample", request.sample, 0);
  check_range("--max-edges", request.max_edges, 1, 2000);
  Job job(monitor, request.limits.time_limit);
  ReportResult result;
  const Study study = load_study(request, result, job);
  ReportOptions options{study.options, request.sample, request.max_edges.value_or(0), request.curves};
  options.max_work = request.limits.max_work.value_or(report_work);
  if (request.assessment) options.assessment = read_assessment(request.assessment, result.inputs);
  if (request.controls) options.controls = read_controls(request.controls, result.inputs);
  Outputs outputs(result.inputs.paths());
  OutputFile* page = outputs.open(request.page_path);
  job.start(result.inputs.summary);
  job.report({"drawing the report"});
  Provenance provenance =
      provenance_of(result.inputs, result.claims, study.standing, request.command, study.origin);
  if (!request.title.empty()) provenance.title = request.title;
  result.report = make_report(result.inputs.problem, result.networks, provenance, options);
  job.throw_if_stopping();

  std::vector<OutputFile*> files;
  if (page) files.emplace_back(page)->write(result.report.page);
  if (!request.export_folder.empty()) {
    std::error_code error;
    std::filesystem::create_directories(request.export_folder, error);
    if (error) throw InputError(fmt::format("cannot write {}: {}", request.export_folder, error.message()));
    for (const auto& [name, text] : result.report.parts)
      files.emplace_back(outputs.open(std::filesystem::path(request.export_folder) / name))->write(text);
  }
  commit_together(files);
  for (const OutputFile* file : files) result.files.push_back(file->path());
  result.seconds = job.seconds();
  return result;
}

std::string summary(const ReportResult& result) {
  std::string text = study_summary(result);
  for (const std::string& path : result.files) text += fmt::format("Wrote {}\n", path);
  return text;
}

std::string json(const ReportResult& result) {
  return json_text(
             {{"files", result.files}, {"claims", result.claims}, {"warnings", result.report.warnings}}) +
         '\n';
}

}  // namespace boolfit::workflow
