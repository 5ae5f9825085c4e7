// A reader may refuse its input, but must not crash or return anything out of range. What is written must
// read back to the same. BOOLFIT_READER names the reader: pkn, data, series, bnet, networks or side.
#include <array>
#include <cstdlib>

#include "boolfit/io/constraints.hpp"
#include "boolfit/io/midas.hpp"
#include "boolfit/io/model.hpp"
#include "boolfit/io/networks.hpp"
#include "boolfit/io/pkn.hpp"
#include "boolfit/model/compression.hpp"
#include "boolfit/model/diagnosis.hpp"
#include "boolfit/model/error.hpp"
#include "boolfit/reconstruct/series.hpp"

namespace boolfit {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

template <class Read>
void attempt(Read read) {
  try {
    read();
  } catch (const InputError& error) {
    require(*error.what() != '\0');
  }
}

const Pkn& fixed_pkn() {
  Notes notes;
  static const Pkn pkn =
      read_sif(make_source("pkn", "a 1 b c\nb -1 c\nc ? d\nA 1 ai\nx+ 1 a+b d\nd 1 e\ne 1 f"), {}, notes);
  return pkn;
}

void fuzz_midas(const Source& source) {
  const std::size_t choice = source.text.size();
  MidasOptions options;
  using enum Normalization;
  options.normalization = std::array{none, none, max, fold, log_ratio, range}[choice / 2 % 6];
  options.separate_replicates = choice % 2;
  if (choice % 5 == 0) options.time_from = 1;
  if (choice % 7 == 0) options.threshold = 0.3;
  if (choice % 11 == 0) options.cell_line = "x";
  options.renames = {{"m", "a+d"}, {"r", "c"}};
  options.dropped_treatments = {"z"};
  Notes notes;
  Problem problem{fixed_pkn(), read_midas(source, fixed_pkn(), options, notes), {}};
  for (const Experiment& experiment : problem.data.experiments) {
    require(experiment.points.size() > 1);
    for (const TimePoint& point : experiment.points)
      for (const Measurement& measured : point.measurements)
        require(measured.value >= 0 && measured.value <= 1);
  }
  diagnose(problem, true, 100);
  compress(problem);
}

void fuzz_bnet(const Source& source) {
  std::optional<Model> model;
  attempt([&] { model = read_bnet(source); });
  if (!model || model->network.size() > 1000) return;
  require(read_bnet(make_source("again", bnet_text(model->network, model->pkn))).network == model->network);
}

void fuzz(std::string_view reader, const Source& source) {
  Notes notes;
  if (reader == "pkn") {
    attempt([&] { sif_text(read_pkn(source, {{"part_of", 1}}, notes)); });
    attempt([&] { read_model(source, notes); });
  } else if (reader == "data") {
    attempt([&] { fuzz_midas(source); });
  } else if (reader == "series") {
    attempt([&] { read_time_courses({source}, {}, notes); });
  } else if (reader == "bnet") {
    fuzz_bnet(source);
  } else if (reader == "networks") {
    attempt([&] { read_networks(source, fixed_pkn()); });
    attempt([&] { read_networks(source, pkn_of_networks(source), {1, 2}); });
  } else {
    attempt([&] { read_partial_functions(source, fixed_pkn()); });
    attempt([&] { read_fixpoints(source, fixed_pkn()); });
  }
}

}  // namespace
}  // namespace boolfit

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const char* const reader = std::getenv("BOOLFIT_READER");
  std::optional<boolfit::Source> source;
  boolfit::attempt([&] { source = boolfit::make_source("input.sif", std::string(bytes, bytes + size)); });
  if (source) boolfit::fuzz(reader ? reader : "data", *source);
  return 0;
}
