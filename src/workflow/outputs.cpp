#include "workflow/outputs.hpp"

#include <algorithm>
#include <filesystem>

#include "boolfit/model/error.hpp"

namespace boolfit::workflow {

OutputFile* Outputs::open(const std::string& path) {
  if (path.empty()) return nullptr;
  OutputFile& file = files_.emplace_back(path, inputs_);
  const bool standard = is_standard_output(path);
  if (file.is_stream() && !standard) return &file;
  const std::string place =
      standard ? "-" : std::filesystem::weakly_canonical(std::filesystem::absolute(file.destination()));
  if (std::ranges::find(opened_, place) != opened_.end())
    throw InputError(standard ? "the standard output can take only one result; name a file"
                              : path + ": two results would go to this file; give each its own name");
  opened_.push_back(place);
  return &file;
}

OutputFile* Outputs::open_beside(const OutputFile* file, const char* suffix) {
  return file && !file->is_stream() ? open(file->path() + suffix) : nullptr;
}

void finish(OutputFile& file, std::string_view text) {
  file.write(text);
  commit_together({&file});
}

}  // namespace boolfit::workflow
