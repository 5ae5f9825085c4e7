#include "boolfit/workflow/validate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "workflow/evidence.hpp"
#include "workflow/options.hpp"
#include "workflow/outputs.hpp"
#include "workflow/recorded_run.hpp"

namespace boolfit::workflow {
namespace {

void check(const ValidateRequest& request) {
  check_fit(request);
  check_range("--weight-tolerance", request.weight_tolerance, 0);
  check_range("--force-weight", request.force_weight, 0);
  check_range("--max-clause-length", request.max_clause_length, 0, 1e9);
  check_range("--optimum-time", request.optimum_time, 0, 1e8);
  check_shard(request.shard);
}

class Validator {
 public:
  Validator(ValidateRequest request, const Monitor& monitor)
      : request_(std::move(request)), monitor_(monitor), job_(monitor, request_.limits.time_limit) {}

  ValidateResult run() && {
    load();
    Outputs outputs(result_.inputs.paths());
    ListFiles list{outputs.open(request_.networks_path)};
    list.record = outputs.open_beside(list.networks, record_suffix);
    OutputFile* table = outputs.open(request_.table_path);
    OutputFile* tee = outputs.open(request_.tee_path);
    OutputFile* witness = outputs.open(request_.evidence.witness_path);
    OutputFile* errors = outputs.open(request_.evidence.errors_path);
    job_.start(result_.inputs.summary);

    const std::vector<Fit> fits = weigh(result_.inputs, networks_, options_, job_, witness, first_row_);
    if (std::ranges::any_of(fits, [](const Fit& one) { return !one.weight; })) result_.stop = job_.cause();
    std::vector<Judgement> judgements =
        judge(problem(), networks_, fits, first_row_, result_.stop != Stop::none);
    compare_with_optimum(judgements);
    const Validation& validation = result_.validation = {std::move(judgements), options_.size_price};
    result_.true_positives =
        networks_where([](const Judgement& one) { return one.verdict == Verdict::true_positive; });
    // The list is saved first, so that nothing which follows can lose it.
    save(list);
    if (table) finish(*table, validation.csv());
    if (tee) finish(*tee, validation.closing_line());
    if (errors || request_.evidence.suspects) {
      find_errors(errors);
      save(list.again());
    }
    return std::move(result_);
  }

 private:
  const Problem& problem() const { return result_.inputs.problem; }

  void load() {
    if (auto record = Record::of(request_.networks)) {
      RecordedRun& run = run_.emplace(std::move(*record), request_);
      // A list that was learned on part of the data is checked on all of them.
      run.hand_down_reading(request_, {"time_from", "time_to", "readouts", "experiments"});
      run.hand_down_scoring(request_);
      run.hand_down("weight_tolerance", request_.weight_tolerance, 0);
      run.hand_down("max_clause_length", request_.max_clause_length, 0);
      run.hand_down("fully_controllable", request_.fully_controllable, true);
      if (run.same_files()) run.hand_down("force_weight", request_.force_weight);
    }
    result_.inputs = load_problem(request_.problem, job_.flag(), request_.factor);
    networks_ = load_networks(request_.networks, result_.inputs);
    if (run_) run_->mention(result_.inputs);
    static_cast<FitOptions&>(options_) =
        settle_options(request_, result_, job_, request_.force_weight.has_value());
    options_.weight_tolerance = request_.weight_tolerance.value_or(0);
    options_.max_clause_length = request_.max_clause_length.value_or(0);
    options_.fully_controllable = request_.fully_controllable.value_or(true);

    const Shard shard = request_.shard.value_or(Shard());
    const std::size_t skipped = networks_.size() * shard.index / shard.count;
    first_row_ = request_.networks.range.from + skipped;
    if (shard.count == 1) return;
    std::vector<std::size_t> rows(networks_.size() * (shard.index + 1) / shard.count - skipped);
    std::iota(rows.begin(), rows.end(), skipped);
    networks_ = networks_.select(rows);
  }

  /// The optimum of this very problem, if the list's record has proved it.
  std::optional<Weight> recorded_optimum() const {
    if (!run_ || !run_->same_files()) return std::nullopt;
    const Record& record = run_->record();
    if (record.is_validation() || !record.top().has("list_digest")) return std::nullopt;
    const Field recorded = record["options"];
    const auto semantics = recorded["semantics"].as<Semantics>();
    const bool same_question =
        (semantics == Semantics::permissive || recorded["true_positives"].as<bool>()) &&
        run_->differences(result_, semantics).empty() && !recorded["candidates"].as<bool>() &&
        recorded["max_clause_length"].as<std::size_t>() == options_.max_clause_length &&
        recorded["fully_controllable"].as<bool>() == options_.fully_controllable;
    return same_question && record["optimal"].as<bool>() ? record["score"].as<std::optional<Weight>>()
                                                         : std::nullopt;
  }

  Optimum find_optimum() {
    if (const auto forced = request_.force_weight) return {*forced, forced, true};
    if (const auto known = recorded_optimum()) return {*known, known};
    // Weighing a network is easy where finding the best is not, so the search has a time limit of its own.
    Monitor inner;
    inner.cancel = job_.flag();
    if (monitor_.progress) inner.progress = [&](const Progress& progress) { job_.report(progress); };
    Job search(inner, request_.optimum_time);
    IdentifyOptions options = options_;
    options.semantics = Semantics::permissive;
    options.weight_tolerance = 0;
    options.limit = 1;
    options.cancel = search.flag();
    try {
      const Identification found = search_networks(problem(), options, search);
      return {found.optimal ? found.score.value_or(0) : found.bound, found.score};
    } catch (const InputError&) {
      return {};  // The problem is too large to search, though not to weigh.
    }
  }

  /// A network that contradicts no measurement needs no comparison.
  void compare_with_optimum(std::vector<Judgement>& judgements) {
    for (Judgement& one : judgements) {
      if (one.verdict != Verdict::true_positive || one.weight == 0) continue;
      const Optimum& optimum = result_.optimum ? *result_.optimum : result_.optimum.emplace(find_optimum());
      const Weight needed = one.weight.value_or(0) + options_.size_price * static_cast<Weight>(one.size) -
                            options_.weight_tolerance;
      if (needed <= optimum.bound) continue;
      one.verdict = optimum.found && needed > optimum.found ? Verdict::not_optimal : Verdict::undecided;
      if (one.verdict == Verdict::undecided) result_.stop = job_.cause();
    }
  }

  Family networks_where(const std::function<bool(const Judgement&)>& wanted) const {
    std::vector<std::size_t> rows;
    for (const Judgement& one : result_.validation.judgements())
      if (wanted(one)) rows.push_back(one.row - first_row_);
    return networks_.select(rows);
  }

  void find_errors(OutputFile* file) {
    job_.report({"finding the contradicted measurements"});
    const Validation& validation = result_.validation;
    const Weight best = validation.best_score().value_or(0);
    // A network of unknown weight may be among the best.
    const Family may_be_best = networks_where([&](const Judgement& one) {
      return one.verdict != Verdict::no_steady_state && validation.score_bound(one) <= best;
    });
    Suspects& suspects = result_.suspects.emplace(find_suspects(problem(), may_be_best, best, options_));
    suspects.proved &= validation.best_proved();
    if (!suspects.proved) result_.stop = job_.cause();
    if (file) finish(*file, suspects_csv(suspects, problem()));
  }

  void save(ListFiles files) {
    result_.seconds = job_.seconds();
    result_.record = publish(files, result_.true_positives, problem().pkn, record(), request_.shard);
  }

  Json record() const {
    Json json = begin_record(validation_format, request_, result_, request_.networks.range);
    Json& options = json["options"];
    options["weight_tolerance"] = options_.weight_tolerance;
    options["max_clause_length"] = options_.max_clause_length;
    options["fully_controllable"] = options_.fully_controllable;
    options["force_weight"] = to_json(request_.force_weight);
    if (const auto& optimum = result_.optimum)
      json["optimum"] = {{"bound", optimum->bound}, {"found", to_json(optimum->found)}};
    if (result_.suspects) add_suspects(json, *result_.suspects, problem());
    set_validation(json, result_.validation);
    return json;
  }

  ValidateRequest request_;
  const Monitor& monitor_;
  Job job_;
  std::optional<RecordedRun> run_;
  ValidateResult result_;
  IdentifyOptions options_;
  Family networks_;
  std::size_t first_row_ = 0;
};

std::string optimum_line(const Optimum& optimum, const char* measure) {
  if (optimum.found == optimum.bound)
    return fmt::format(
        "The optimum is {} {}: {}.\n", measure, optimum.bound,
        optimum.forced ? "as forced" : "the least of any admissible network, under the permissive bound");
  return fmt::format(
      "The optimum is not proved: it is at least {} {}{}. A longer --optimum-time may prove it.\n", measure,
      optimum.bound, optimum.found ? fmt::format(", and at most {}", *optimum.found) : "");
}

}  // namespace

ValidateResult validate(const ValidateRequest& request, const Monitor& monitor) {
  check(request);
  return Validator(request, monitor).run();
}

std::string summary(const ValidateResult& result) {
  const Validation& validation = result.validation;
  std::string text = price_line(result) + '\n' + validation.table() + '\n' + validation.best_summary();
  if (result.optimum) text += optimum_line(*result.optimum, result.size_price ? "score" : "weight");
  if (result.suspects) text += suspects_summary(*result.suspects, result.inputs.problem);
  if (result.stop != Stop::none) return text + stop_line(result.stop);
  const auto unweighed = [](const Judgement& one) {
    return one.verdict == Verdict::undecided && !one.weight;
  };
  if (std::ranges::any_of(validation.judgements(), unweighed))
    text += "Raise --max-work, --max-states or --max-memory to decide the rest.\n";
  return text;
}

}  // namespace boolfit::workflow
