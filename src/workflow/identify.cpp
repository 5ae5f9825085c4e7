#include "boolfit/workflow/identify.hpp"

#include <algorithm>
#include <map>

#include "boolfit/io/edge_table.hpp"
#include "workflow/evidence.hpp"
#include "workflow/figures.hpp"
#include "workflow/options.hpp"
#include "workflow/outputs.hpp"
#include "workflow/page.hpp"
#include "workflow/recorded_run.hpp"

namespace boolfit::workflow {
namespace {

bool counts(const IdentifyRequest& request) { return request.count || !request.frequencies_path.empty(); }

void check(const IdentifyRequest& request) {
  check_search(request);
  check_range("--weight-tolerance", request.weight_tolerance, 0);
  check_range("--mincard-tolerance", request.mincard_tolerance, 0, 1e9);
  check_range("--limit", request.limit, 0);
  check_range("--sample", request.sample, 1);
  check_range("--diverse", request.diverse, 1);
  check_exclusive("--sample", request.sample.has_value(), "--diverse", request.diverse.has_value());
  const char* choice = request.sample ? "--sample" : "--diverse";
  check_exclusive(choice, request.sample || request.diverse, "--limit", request.limit.has_value());
  check_exclusive(choice, request.sample || request.diverse, "--shard", request.shard.has_value());
  check_exclusive("--true-positives", request.true_positives, "--count and --frequencies", counts(request));
  check_shard(request.shard);
}

Json census_json(const Census& census, const Pkn& pkn) {
  const auto frequencies = [&](const auto& uses) {
    std::map<std::string, Json> sorted;
    for (const auto& [term, count] : uses)
      if (count != 0) sorted[term_name(term, pkn)] = frequency(count, census.networks);
    return Json::object_t(sorted.begin(), sorted.end());
  };
  return {{"networks", big_number(census.networks)},
          {"exact", census.exact},
          {"terms", frequencies(census.terms)},
          {"edges", frequencies(census.edges)}};
}

class Identifier {
 public:
  Identifier(const IdentifyRequest& request, const Monitor& monitor)
      : request_(request), job_(monitor, request.limits.time_limit) {}

  IdentifyResult run() && {
    result_.inputs =
        request_.true_positives
            ? load_problem(without_rest(request_.problem, "--true-positives"), job_.flag(), request_.factor)
            : load_problem(request_.problem, job_.flag(), request_.factor);
    if (request_.candidates) candidates_ = load_networks(request_.candidates, result_.inputs);
    choose_options();

    Outputs outputs(result_.inputs.paths());
    list_.networks = outputs.open(request_.networks_path);
    list_.record = outputs.open_beside(list_.networks, record_suffix);
    if (result_.inputs.compression && list_.record) result_.edges_path = edges_path(request_.networks_path);
    OutputFile* edges = outputs.open(result_.edges_path);
    OutputFile* frequencies = outputs.open(request_.frequencies_path);
    OutputFile* witness = outputs.open(request_.evidence.witness_path);
    OutputFile* errors = outputs.open(request_.evidence.errors_path);
    OutputFile* page = outputs.open(request_.report_path);
    job_.start(result_.inputs.summary);

    const Identification& found = result_.found = search_networks(problem(), options_, job_);
    if (found.cancelled) result_.stop = job_.cause();
    if (request_.family != FamilyKind::all)
      result_.minimal = found.complete || (found.minimal && found.optimal && !found.undecided);
    if (request_.candidates && !found.cancelled) count_dropped();
    // The list is saved first, so that nothing which follows can lose it.
    save(list_);
    if (const auto& compression = result_.inputs.compression; edges && compression)
      finish(*edges, original_edges_csv(*compression, found.networks));
    if (frequencies) finish(*frequencies, census_csv(found.census.value_or(Census()), problem().pkn));

    if (witness || errors || request_.evidence.suspects) {
      gather_evidence(witness, errors);
      save(list_.again());
    }
    if (page) write_page(*page);
    if (request_.resting_state) find_resting_state();
    return std::move(result_);
  }

 private:
  const Problem& problem() const { return result_.inputs.problem; }

  void choose_options() {
    options_ = search_options(request_, result_, job_);
    options_.family = request_.family;
    options_.weight_tolerance = request_.weight_tolerance;
    options_.mincard_tolerance = request_.mincard_tolerance;
    options_.true_positives = request_.true_positives;
    options_.count = counts(request_);
    options_.selection = request_.sample    ? Selection::sample
                         : request_.diverse ? Selection::diverse
                                            : Selection::first;
    const EvidenceRequest& evidence = request_.evidence;
    const bool list_wanted =
        !options_.count || evidence.suspects ||
        !(request_.networks_path + request_.report_path + evidence.witness_path + evidence.errors_path)
             .empty();
    result_.limit = options_.limit = request_.sample.value_or(
        request_.diverse.value_or(request_.limit.value_or(list_wanted ? options_.limit : 1)));
    options_.shard = request_.shard.value_or(Shard());
    if (request_.candidates) options_.candidates = &candidates_;
    // Parts that are not proved cannot be merged.
    options_.effort =
        problem().constraints.rest != Rest::none && !request_.limits.time_limit && !request_.shard;
  }

  /// Without experiments and without a price, the whole family is the candidates that may compete.
  void count_dropped() {
    Problem bare = problem();
    bare.data.experiments.clear();
    IdentifyOptions all;
    all.threads = options_.threads;
    all.cancel = options_.cancel;
    all.max_clause_length = options_.max_clause_length;
    all.fully_controllable = options_.fully_controllable;
    all.candidates = &candidates_;
    all.family = FamilyKind::all;
    all.limit = 0;
    const Identification competing = boolfit::identify(bare, all);
    if (competing.complete) result_.dropped = candidates_.size() - competing.networks.size();
  }

  void allow_grace() {
    job_.allow_grace();
    options_.cancel = job_.flag();
  }

  void gather_evidence(OutputFile* witness, OutputFile* errors) {
    allow_grace();
    const Family& networks = result_.found.networks;
    std::optional<Weight> best = result_.found.score;
    if (witness || options_.force_weight || options_.weight_tolerance || !result_.found.weighed) {
      const std::vector<Fit> fits = weigh(result_.inputs, networks, options_, job_, witness);
      best =
          Validation(judge(problem(), networks, fits, 0, job_.stopping()), options_.size_price).best_score();
      if (witness)
        result_.certified = std::ranges::count_if(fits, [](const Fit& one) { return bool(one.weight); });
    }
    if (errors || request_.evidence.suspects) {
      job_.report({"finding the contradicted measurements"});
      result_.suspects =
          best ? find_suspects(problem(), networks, *best, options_) : Suspects{{}, networks.empty()};
      if (errors) finish(*errors, suspects_csv(*result_.suspects, problem()));
    }
    if (job_.stopping()) result_.stop = job_.cause();
  }

  void write_page(OutputFile& page) {
    allow_grace();
    job_.report({"drawing the report"});
    const Record record(make_source("the record", result_.record));
    ReportOptions options{options_};
    options.max_work = request_.limits.max_work.value_or(report_work);
    Report report = make_report(
        problem(), result_.found.networks,
        provenance_of(result_.inputs, recorded_claims(record), recorded_standing(record), request_.command),
        options);
    if (job_.stopping()) result_.stop = job_.cause();
    finish(page, report.page);
    result_.warnings = std::move(report.warnings);
  }

  void find_resting_state() {
    if (!starts_at_rest(problem().constraints.rest) || result_.found.networks.empty()) return;
    allow_grace();
    const std::size_t first = 0;
    fit(problem(), result_.found.networks.select({&first, 1}), options_,
        [&](std::size_t, const Witness& witness) { result_.resting_state = witness.rest; });
  }

  void save(ListFiles files) {
    result_.seconds = job_.seconds();
    result_.record = publish(files, result_.found.networks, problem().pkn, record(), request_.shard);
  }

  Json record() const {
    const Identification& found = result_.found;
    Json json = begin_record(identification_format, request_, result_, request_.candidates.range);
    add_search_options(json, options_);
    json["options"]["selection"] = spelling(options_.selection);
    json["options"]["candidates"] = bool(request_.candidates);
    json["limits"]["limit"] = options_.limit;
    json["score"] = to_json(found.score);
    json["weight"] = to_json(found.weight);
    json["bound"] = found.bound;
    json["weighed"] = found.weighed;
    json["rmse"] = to_json(found.rmse);
    set_list(json, found.networks, problem().pkn);
    json["optimal"] = found.optimal;
    json["complete"] = found.complete;
    json["minimal"] = to_json(result_.minimal);
    json["out_of_effort"] = found.out_of_effort;
    json["cut"] = found.cut;
    json["undecided_checks"] = found.undecided;
    if (result_.dropped) json["dropped"] = *result_.dropped;
    if (found.true_positives) set_true_positives(json, found.networks.size(), *found.true_positives);
    if (found.census) {
      if (options_.count) json["count"] = big_number(found.census->networks);
      json["census"] = census_json(*found.census, problem().pkn);
    }
    if (result_.certified) json["certified"] = *result_.certified;
    if (result_.suspects) add_suspects(json, *result_.suspects, problem());
    if (request_.statistics) {
      Json& statistics = json["statistics"];
      for (const auto& [name, count] : found.statistics.counters) statistics["counters"][name] = count;
      for (const auto& [phase, seconds] : found.statistics.seconds) statistics["seconds"][phase] = seconds;
    }
    return json;
  }

  const IdentifyRequest& request_;
  Job job_;
  IdentifyResult result_;
  IdentifyOptions options_;
  Family candidates_;
  ListFiles list_;
};

}  // namespace

NetworksRequest IdentifyResult::list() const {
  return {{}, found.networks, {}, make_source("the record", record)};
}

IdentifyResult identify(const IdentifyRequest& request, const Monitor& monitor) {
  check(request);
  return Identifier(request, monitor).run();
}

}  // namespace boolfit::workflow
