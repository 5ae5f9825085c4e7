#pragma once

#include "boolfit/report/report.hpp"
#include "boolfit/workflow/study.hpp"

namespace boolfit::workflow {

struct ReportRequest : StudyRequest {
  std::size_t sample = ReportOptions().fitted_networks;  ///< The most networks to fit; 0: all.
  std::optional<std::size_t> max_edges;
  bool curves = true;
  std::string title;           ///< By default, made from the data's name.
  Input assessment, controls;  ///< What `assess` and `control` print under `--json`, to be shown too.
  std::string page_path, export_folder;  ///< Written if named.
};

struct ReportResult : StudyResult {
  Report report;
  std::vector<std::string> files;  ///< Those written.
};

/// Draws a family of networks and its fit on one HTML page.
ReportResult report(const ReportRequest& request, const Monitor& monitor = {});

std::string summary(const ReportResult& result);
std::string json(const ReportResult& result);

}  // namespace boolfit::workflow
