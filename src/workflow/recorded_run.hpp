#pragma once

#include "workflow/records.hpp"

namespace boolfit::workflow {

/// The run that made a list, as seen from a workflow that is given that list: which options it hands down,
/// and which of its claims still hold.
class RecordedRun {
 public:
  /// Reads the request's files into memory, since their digests decide how they are parsed.
  RecordedRun(Record record, FitRequest& request);

  /// The record's rules, price and factor.
  void hand_down_scoring(FitRequest& request);
  /// If it was made from the same files, the way to read them, but for the options whose keys are in
  /// `except`.
  void hand_down_reading(FitRequest& request, std::initializer_list<std::string_view> except = {});

  /// Gives an option its recorded value, unless it is given or the record has none. The summary mentions a
  /// value other than the `usual` one.
  template <class Value>
  void hand_down(const char* key, Value& value, const Json& usual = {}) {
    const Field options = record_["options"];
    if (value != Value() || !options.has(key)) return;
    value = options[key].as<Value>();
    if (value != Value() && options[key].json() != usual) taken_ += assignment(key);
  }

  /// Adds the record's digest to the inputs, and a line on the options handed down.
  void mention(Inputs& inputs) const;

  const Record& record() const { return record_; }
  bool same_files() const { return same_files_; }
  /// Why the record says nothing of these networks; empty if it is theirs.
  std::string objection(const Family& networks, const Pkn& pkn) const;
  /// The recorded options and constraints that are not those of `now` under `semantics`, each after a space.
  std::string differences(const FitResult& now, Semantics semantics) const;

 private:
  std::string assignment(const std::string& key) const;

  Record record_;
  bool same_files_ = false;
  std::string taken_;
};

/// Sentences on what a run proved.
std::vector<std::string> recorded_claims(const Record& record);

}  // namespace boolfit::workflow
