#pragma once

#include "boolfit/search/identify.hpp"
#include "boolfit/workflow/request.hpp"
#include "boolfit/workflow/verdicts.hpp"
#include "workflow/json.hpp"

/// The JSON object that `--json` prints and that is stored beside a networks file.
namespace boolfit::workflow {

inline constexpr const char* record_suffix = ".json";
inline constexpr const char* identification_format = "boolfit-identification";
inline constexpr const char* validation_format = "boolfit-validation";
inline constexpr const char* assessment_format = "boolfit-assessment";

/// Where the use of the uncompressed PKN's edges goes, beside a networks file.
inline std::string edges_path(const std::string& networks_path) {
  return networks_path.substr(0, networks_path.size() - (networks_path.ends_with(".csv") ? 4 : 0)) +
         ".edges.csv";
}

/// Visits the options that say how files are read, with their keys in a record. The rules are not among them.
template <class Options, class Visit>
void visit_reading(Options& reading, Visit visit) {
  visit("normalize", reading.normalize);
  visit("threshold", reading.threshold);
  visit("replicates", reading.replicates);
  visit("cell_line", reading.cell_line);
  visit("time_from", reading.time_from);
  visit("time_to", reading.time_to);
  visit("renames", reading.renames);
  visit("relations", reading.relations);
  visit("readouts", reading.readouts);
  visit("experiments", reading.experiments);
  visit("dropped_treatments", reading.dropped_treatments);
  visit("control_nodes", reading.control_nodes);
  visit("compress", reading.compress);
}

/// The options that decide a network's score.
Json scoring_options(const FitResult& result);

/// What the record of any workflow says. `range` is that of the networks given.
Json begin_record(const char* format, const FitRequest& request, const FitResult& result, RowRange range);
void add_search_options(Json& record, const IdentifyOptions& options);
void add_suspects(Json& record, const Suspects& suspects, const Problem& problem);
/// Sets `count`, `listed`, `size`, `mean_distance` and `functions`.
void set_list(Json& record, const Family& networks, const Pkn& pkn);
void set_true_positives(Json& record, std::size_t kept, const TruePositives& tally);
void set_validation(Json& record, const Validation& validation);
std::vector<Judgement> read_judgements(const Field& record);

/// A number while every JSON reader holds it exactly, and beyond that a string of digits.
Json big_number(const BigCount& count);
BigCount read_big_number(const Field& field);
/// One entry of a census: `count` of `total` networks use a term or an edge.
Json frequency(const BigCount& count, const BigCount& total);

/// Tells a list from one with other networks, whatever the order of rows and columns.
std::string list_digest(const Family& networks, const Pkn& pkn);

/// A networks file and the record beside it; either may be null.
struct ListFiles {
  OutputFile *networks = nullptr, *record = nullptr;

  /// What to publish when the record has grown. It is never replaced alone, in case another run has written
  /// the list meanwhile; a stream has no record, and takes its list once.
  ListFiles again() const { return record ? *this : ListFiles(); }
};

/// Ties `record` to the list and to its shard, replaces the files together, and returns the record's text.
std::string publish(ListFiles files, const Family& networks, const Pkn& pkn, Json record,
                    const std::optional<Shard>& shard = {});
std::string record_text(const Json& record);

/// A stored record of `identify` or `validate`, with the fields that older versions did not write filled in.
class Record {
 public:
  /// Throws InputError.
  explicit Record(const Source& source);
  /// The one that comes with the list, if any.
  static std::optional<Record> of(const NetworksRequest& list);

  Field operator[](const char* key) const { return top()[key]; }
  Field top() const { return {json_, name_}; }
  const std::string& name() const { return name_; }
  const std::string& sha256() const { return sha256_; }
  bool is_assessment() const { return json_["format"] == assessment_format; }
  bool is_validation() const { return json_["format"] == validation_format; }

 private:
  std::string name_, sha256_;
  Json json_;
};

}  // namespace boolfit::workflow
