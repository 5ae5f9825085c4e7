#include "boolfit/workflow/merge.hpp"

#include "terminal.hpp"

namespace boolfit::cli {
namespace {

class MergeCommand : public Command {
 public:
  void declare(Parser& parser) override {
    parser.add("PARTS", paths_, "The CSV file of each part, with its record beside it").required();
    parser
        .add("-o,--output", request_.networks_path,
             "Write the joined networks or edges to this CSV, and a record to OUTPUT.json")
        .required();
    parser.flag("--json", terminal_.json, "Print the joined record in place of the summary");
  }

  ExitStatus run() override {
    if (request_.networks_path.empty()) throw workflow::OptionError("--output needs a file name");
    request_.command = command_line();
    for (const std::string& path : paths_) request_.parts.emplace_back().file = path;
    auto result = merge(request_, terminal_.monitor({request_.networks_path}));
    terminal_.show(request_, result);
    terminal_.hand_over(std::move(result.networks), std::move(result.pkn));
    return success;
  }

 private:
  workflow::MergeRequest request_;
  std::vector<std::string> paths_;
  Terminal terminal_;
};

const bool merge_registered = register_command<MergeCommand>(
    "merge", "Join the parts that --shard made", "boolfit merge part-*.csv --output networks.csv");

}  // namespace
}  // namespace boolfit::cli
