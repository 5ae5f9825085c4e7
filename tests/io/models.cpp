#include <filesystem>
#include <random>

#include "boolfit/io/model.hpp"
#include "boolfit/io/networks.hpp"
#include "reading.hpp"

namespace boolfit::test {
namespace {

Model model(const std::string& name, const std::string& text) {
  Notes notes;
  return read_model(make_source(name, text), notes);
}

/// A random expression over a to e, and its truth table: bit s is its value in state s.
std::pair<std::string, std::uint32_t> random_expression(std::mt19937& random, int depth) {
  constexpr std::array<std::uint32_t, 7> tables{0xAAAAAAAA, 0xCCCCCCCC, 0xF0F0F0F0, 0xFF00FF00,
                                                0xFFFF0000, 0,          0xFFFFFFFF};
  if (depth == 0) {
    const std::size_t leaf = random() % 16 ? random() % 5 : 5 + random() % 2;
    return {std::string(1, "abcde01"[leaf]), tables[leaf]};
  }
  const auto [a, x] = random_expression(random, depth - 1);
  const auto [b, y] = random_expression(random, depth - 1);
  const auto [c, z] = random_expression(random, 0);
  switch (random() % 3) {
    case 0:
      return {"!(" + a + " & " + b + ")", ~(x & y)};
    case 1:
      return {"(" + a + "|" + b + " & !" + c + ")", x | (y & ~z)};
    default:
      return {"(" + a + "&" + b + ")", x & y};
  }
}

TEST_CASE("Random models keep their logic through every format, and their graph has only edges that matter") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::string text;
    std::vector<std::uint32_t> tables;
    for (const char name : {'a', 'b', 'c', 'd', 'e'}) {
      const auto [expression, table] = random_expression(random, static_cast<int>(random() % 4));
      text += std::string(1, name) + ", " + expression + "\n";
      tables.push_back(table);
    }
    CAPTURE(text);
    const Model read = model("m.bnet", text);
    for (Node node = 0; node < 5; ++node) {
      std::uint32_t table = 0;
      std::set<Literal> influences;
      for (unsigned state = 0; state < 32; ++state) {
        table |= static_cast<std::uint32_t>(read.network.next(node, State(5, state))) << state;
        for (Node other = 0; other < 5; ++other)
          if ((tables[node] >> state & 1) > (tables[node] >> (state ^ 1U << other) & 1))
            influences.insert({other, (state >> other & 1) != 0});
      }
      if (influences == std::set<Literal>{{node, true}}) influences.clear();
      REQUIRE(table == tables[node]);
      REQUIRE(read.pkn.regulators(node) == Term(influences.begin(), influences.end()));
    }
    for (const std::string name : {"m.bnet", "m.sif", "m.json", "m.sbml"}) {
      if (name == "m.sbml" && trial % 10) continue;
      CAPTURE(name);
      const Model again =
          model(name, model_text(model_format(name).value_or(ModelFormat::dot), read.network, read.pkn));
      REQUIRE(network_over(again, read.pkn, {}) == read.network);
    }
  }
}

TEST_CASE("Awkward names survive every format") {
  const Model first =
      model("m.sif",
            "14-3-3\t1\tand1\na b\t-1\tand1\nand1\t1\ta_b\n<b>x</b>\t1\ta\"b\n=1+1\t1\tall\nNF-\xCE\xBA"
            "B\t1\ta/b\n");
  const auto [format, name] = GENERATE(table<ModelFormat, std::string>({{ModelFormat::bnet, "piped"},
                                                                        {ModelFormat::sbml, "piped"},
                                                                        {ModelFormat::json, "piped"},
                                                                        {ModelFormat::sif, "m.sif"}}));
  const Model again = model(name, model_text(format, first.network, first.pkn));
  CHECK(again.pkn.names() == first.pkn.names());
  CHECK(again.network == first.network);
  CHECK_THAT(bnet_text(first.network, first.pkn),
             Contains("\na_b, n_14_3_3 & !a_b_2\n") && Contains("\nn_all, _1_1\n"));
  CHECK_THAT(model_text(ModelFormat::dot, first.network, first.pkn), Contains(R"(label="a\"b")"));
}

TEST_CASE("A model stands for its interaction graph, in which inputs and constants have no regulator") {
  Notes notes;
  const Pkn pkn = read_pkn(make_source("m.bnet", "# note\nx, x\nk, 1\ny, x & !u | y & k\n"), {}, notes);
  CHECK(edges(pkn) == Texts{"x>y", "!u>y", "y>y", "k>y"});
  CHECK_THAT(joined(notes), Contains("not assumed: k"));
}

TEST_CASE("A broken model is refused") {
  std::string wide = "a, 1";
  for (int i = 0; i < 20; ++i) wide += " & (x" + std::to_string(i) + " | y" + std::to_string(i) + ")";
  const auto [text, cause] =
      GENERATE_COPY(table<std::string, std::string>({{"a, b &\n", "m.bnet:1: the rule of 'a' ends too early"},
                                                     {"a, b\na, c\n", ":2: 'a' already has a rule"},
                                                     {"a, b c\n", "cannot be read from 'c'"},
                                                     {"a, b, 0.5\n", "probabilities"},
                                                     {"a, " + std::string(5000, '('), "nests more"},
                                                     {wide, "more than 20000 terms"}}));
  CHECK_THROWS_WITH(model("m.bnet", text), Contains(cause));
}

TEST_CASE("SBML-qual as other tools write it") {
  const auto sbml = [](const std::string& levels) {
    return R"(<sbml xmlns="http://www.sbml.org/sbml/level3/version1/core" level="3" version="1" q:required="true"
      xmlns:q="http://www.sbml.org/sbml/level3/version1/qual/version1"><model><q:listOfQualitativeSpecies>
      <q:qualitativeSpecies q:id="S1" q:name="a" q:constant="true" q:maxLevel=")" +
           levels + R"("/>
      <q:qualitativeSpecies q:id="S2" q:name="b" q:constant="false"/></q:listOfQualitativeSpecies>
      <q:listOfTransitions><q:transition><q:listOfInputs><q:input q:id="t" q:qualitativeSpecies="S1" q:thresholdLevel="1"/>
      </q:listOfInputs><q:listOfOutputs><q:output q:qualitativeSpecies="S2"/></q:listOfOutputs><q:listOfFunctionTerms>
      <q:defaultTerm q:resultLevel="1"/><q:functionTerm q:resultLevel="0"><math xmlns="http://www.w3.org/1998/Math/MathML">
      <apply><xor/><apply><geq/><ci>S1</ci><ci>t</ci></apply><apply><lt/><cn>0</cn><ci>S2</ci></apply></apply></math>
      </q:functionTerm></q:listOfFunctionTerms></q:transition></q:listOfTransitions></model></sbml>)";
  };
  const Model read = model("m.xml", sbml("1"));
  CHECK(bnet_text(read.network, read.pkn) == "targets, factors\na, a\nb, !a & !b | a & b\n");
  CHECK_THROWS_WITH(model("m.xml", sbml("2")), Contains("m.xml:3: 'S1' has more than two levels"));
  CHECK_THROWS_WITH(model("m.xml", sbml("1").substr(0, 700)), Contains("invalid SBML"));
}

TEST_CASE("SBML levels above 1 are read only where the logic stays Boolean") {
  const auto rules = [](const std::string& a, const std::string& b, const std::string& math) {
    const Model read =
        model("m.sbml",
              fmt::format(R"(<sbml xmlns="http://www.sbml.org/sbml/level3/version2/core" level="3" version="2"
      q:required="true" xmlns:q="http://www.sbml.org/sbml/level3/version1/qual/version1"><model>
      <q:listOfQualitativeSpecies><q:qualitativeSpecies q:id="a" {}/><q:qualitativeSpecies q:id="b" {}/>
      </q:listOfQualitativeSpecies><q:listOfTransitions><q:transition><q:listOfOutputs>
      <q:output q:qualitativeSpecies="b"/></q:listOfOutputs><q:listOfFunctionTerms><q:defaultTerm q:resultLevel="0"/>
      <q:functionTerm q:resultLevel="1"><math xmlns="http://www.w3.org/1998/Math/MathML">{}</math></q:functionTerm>
      </q:listOfFunctionTerms></q:transition></q:listOfTransitions></model></sbml>)",
                          a, b, math));
    return bnet_text(read.network, read.pkn);
  };
  const auto at_least = [](const char* name, int level) {
    return fmt::format("<apply><geq/><ci>{}</ci><cn>{}</cn></apply>", name, level);
  };
  CHECK_THAT(rules(R"(q:constant="true" q:initialLevel="2")", "", at_least("a", 2)),
             Contains("a, 1\nb, a\n"));
  CHECK_THAT(rules("", R"(q:maxLevel="2")", at_least("a", 1)), Contains("a, a\nb, a\n"));
  CHECK_THAT(rules("", "", "<apply><implies/>" + at_least("a", 1) + at_least("b", 1) + "</apply>"),
             Contains("b, !a | b\n"));
  CHECK_THROWS_WITH(rules("", "", at_least("a", 2)), Contains("'a' has more than two levels"));
  CHECK_THROWS_WITH(rules("", R"(q:initialLevel="2")", at_least("a", 1)),
                    Contains("'b' has more than two levels"));
}

TEST_CASE("Another tool's format is refused by name, in whatever role") {
  const auto [name, text, tool] = GENERATE(
      table<std::string, std::string, std::string>({{"m.bnd", "node A {\n  logic = B;\n}\n", "MaBoSS"},
                                                    {"-", "Node A {\n  logic = B;\n}\n", "MaBoSS"},
                                                    {"m.AEON", "A -> B\n", "AEON"},
                                                    {"m.txt", "A -> B\n$B: A\n", "AEON"},
                                                    {"m.txt", "A* = B and not C\n", "BooleanNet"}}));
  const Source source = make_source(name, text);
  const auto by_name = Contains(tool), with_list = Contains("SBML-qual");
  Notes notes;
  CHECK_THROWS_WITH(read_model(source, notes), by_name && with_list);
  CHECK_THROWS_WITH(read_pkn(source, {}, notes), by_name && with_list);
  CHECK_THROWS_WITH(pkn_of_networks(source), by_name && with_list);
}

TEST_CASE("A rule with too many terms still gives a PKN") {
  std::string wide = "a, !z";
  for (int i = 0; i < 20; ++i) wide += fmt::format(" & !(x{0} & !y{0})", i);
  Notes notes;
  const Texts found = edges(read_pkn(make_source("m.bnet", wide), {}, notes));
  CHECK(found.size() == 41);
  CHECK((found.contains("!x19>a") && found.contains("y0>a") && found.contains("!z>a")));
}

TEST_CASE("Published models read to the same functions from .bnet and SBML") {
  const std::filesystem::path folder = BOOLFIT_SOURCE_DIR "/../shared/data/models";
  if (!exists(folder)) {
    WARN("skipped: no " << folder);
    return;
  }
  int pairs = 0;
  for (std::filesystem::path path : std::filesystem::directory_iterator(folder)) {
    if (path.extension() != ".sbml") continue;
    CAPTURE(path);
    Notes notes;
    const Model sbml = read_model(read_source(path), notes),
                bnet = read_bnet(read_source(path.replace_extension(".bnet")));
    CHECK(network_over(bnet, sbml.pkn, {}) == sbml.network);
    ++pairs;
  }
  CHECK(pairs > 0);
}

}  // namespace
}  // namespace boolfit::test
