#include "reading.hpp"

namespace boolfit::test {
namespace {

TEST_CASE("MIDAS reads the same however it was saved") {
  const std::string text = GENERATE(
      as<std::string>(), "TR:egf,TR:rafi,DA:ALL,DV:erk\n1,0,0,0.1\n1,0,2.5,0.9\n",
      "TR:egf,TR:rafi,DA:ALL,DV:erk\r1,0,0,0.1\r1,0,2.5,0.9",
      "\xEF\xBB\xBFTR:egf,TR:rafi,DA:ALL,DV:erk\r\n1,0,0,0.1\r\n1,0,2.5,0.9\r\n",
      "Donn\xE9"
      "es \"2024;;\n\nTR:egf;TR:rafi;DA:ALL;DV:erk;;\n1;;0;0,1;;\n;;;\n1;;2,5;0,9\n",
      "TR:egf\tDV:erk\tDA:ALL\n1,000\t0,1\t0\n1,000\t0,9\t2,500\n",
      "TR:egf\tTR:rafi\tDA:ALL\tDV:erk\n1\t\t0\t0.1\n1\t\t2.5\t9e-1\n",
      " tr:EGF , TR:RAFi , da:Erk , \"DV:ERK\" \n 1 , , 0 , 0.1 \n1.0,0,2.5,\"0.9\"\n",
      "DV:erk (75),ID:well,DA:erk (75),TR:raf:Inhibitors,TR:egf:Stimuli\n0.9,\"a\nb\",2.5,0,1\n0.1,c,0,0,1\n",
      "TR:NO-LIG:Stimuli,TR:egf,TR:x:Cell "
      "type,TR:NOINHIB,TR:rafi:Inhibitors,DA:ALL,DV:erk,DV:other\n,10,1,1,,0,0.1,7\n,10,1,1,,2.5,0.9,8\n",
      "TR:egf,DA:ALL,DV:erk,DV:akt,DA:erk\nTRUE,0,0.1,NA,\nTRUE,9,0.9,NaN,2.5\n",
      "TR:egf,DA:ALL,DV:erk\n1,0,0.1\n# second plate\nTR:egf,DA:ALL,DV:erk\n1,2.5,0.8\n1,2.5,1\n");
  CAPTURE(text);
  CHECK(Reader()(text) == "egf [egf] 0:erk=0.1, 2.5:erk=0.9,\n");
}

TEST_CASE("Each value is at its own time") {
  CHECK(Reader()("TR:egf,DA:erk,DA:akt,DV:erk,DV:akt\n1,0,0,0,0\n1,0.5,0.7,1,1\n") ==
        "egf [egf] 0:erk=0,akt=0, 0.5:erk=1, 0.7:akt=1,\n");
}

TEST_CASE("Treatments become clamps") {
  Reader read;
  const std::string text = "TR:egf,TR:raf,TR:rafi,DA:ALL,DV:raf\n0,0,0,0,0\n1,0,0,1,1\n0,1,1,1,1\n";
  CHECK(read(text) == "egf [egf] 0:raf=0, 1:raf=1,\nraf + rafi [!egf & !raf] 0:raf=0, 1:raf=1,\n");
  CHECK_THAT(joined(read.notes), Contains("free where not applied") && Contains("1 measurement at odds") &&
                                     Contains("controls and not experiments: untreated"));
  read.options.clamp_unapplied_stimuli = true;
  read.options.other_stimuli = {read.pkn.add_node("tnf")};
  CHECK_THAT(read(text), Contains("egf [egf & !raf & !tnf]"));
}

TEST_CASE("A trailing i is read against the PKN") {
  Reader read;
  read.pkn = sif("gli 1 x\nab 1 x\nabi 1 x\n");
  const std::string rows = ",DA:ALL,DV:x\n1,0,0\n1,1,1\n";
  CHECK_THAT(read("TR:gli" + rows), Contains("[gli]"));
  CHECK_THAT(read("TR:abi:Stimuli" + rows), Contains("[abi]"));
  CHECK_THAT(read("TR:ab:Inhibitors" + rows), Contains("[!ab]"));
  CHECK_THROWS_WITH(read("TR:abi" + rows), Contains("may stimulate abi or inhibit ab"));
  read.pkn = sif("Ab 1 x\nAB 1 x\n");
  CHECK_THAT(read("TR:AB" + rows), Contains("[AB]"));
  CHECK_THROWS_WITH(read("TR:ab" + rows), Contains("any of the PKN's Ab, AB"));
}

TEST_CASE("Renaming keeps the kind of a treatment") {
  Reader read;
  const std::string text = "TR:BRAFi,TR:mix,DA:ALL,DV:MAPK\n1,1,0,0\n1,1,1,1\n0,0,1,1\n";
  CHECK_THROWS_WITH(read(text),
                    Contains("data.csv:1:") && Contains("nearest: raf") && Contains("--rename BRAF=NODE"));
  read.options.renames = {{"BRAF", "raf"}, {"mix", "egf+tnf"}, {"MAPK", "erk"}};
  CHECK_THAT(read(text), Contains("egf + tnf + rafi [egf & !raf & tnf] 0:erk=0, 1:erk=1,"));
  read.options.renames = {{"BRAFi", "raf"}};
  CHECK_THROWS_WITH(read(text), Contains("write --rename BRAF=raf"));
  read.options.renames = {{"MAPK", "erk"}};
  read.options.dropped_treatments = {"BRAF", "mix"};
  CHECK(read(text + "0,0,0,0\n") == "untreated [] 0:erk=0, 1:erk=1,\n");
}

TEST_CASE("Conditions share the time-0 row of their control") {
  Reader read;
  const std::string header = "TR:egf,TR:rafi,DA:ALL,DV:erk\n";
  CHECK(read(header + "0,0,0,0.1\n0,1,0,0.2\n1,0,5,0.8\n1,1,5,0.9\n") ==
        "egf [egf] 0:erk=0.1, 5:erk=0.8,\negf + rafi [egf & !raf] 0:erk=0.2, 5:erk=0.9,\n");
  CHECK(read(header + "0,1,0,0.2\n1,0,5,0.8\n") == "egf [egf] 0:erk=0.2, 5:erk=0.8,\n");
  CHECK(read(header + "0,1,0,0.2\n1,0,0,0.3\n1,1,5,0.8\n") == "egf + rafi [egf & !raf] 0: 5:erk=0.8,\n");
  CHECK_THAT(joined(read.notes), Contains("start is unmeasured"));
}

TEST_CASE("Replicates are averaged or kept apart") {
  Reader read;
  const std::string text = "TR:egf,DA:ALL,DV:erk,DV:akt\n1,0,0,0\n1,5,0.2,NA\n1,5,0.6,1\n";
  CHECK(read(text) == "egf [egf] 0:erk=0,akt=0, 5:erk=0.4,akt=1,\n");
  read.options.separate_replicates = true;
  CHECK(read(text) == "egf [egf] 0:erk=0,akt=0, 5:erk=0.2,\negf #2 [egf] 0:erk=0,akt=0, 5:erk=0.6,akt=1,\n");
}

TEST_CASE("Cell lines are read together, or one is chosen") {
  const std::string text = GENERATE(as<std::string>(),
                                    "TR:id:CellLine,TR:A:CellLine,TR:B:CellLine,DA:ALL,DV:erk\nw1,1,,0,0\nw2,"
                                    ",1,0,1\nw3,1,,5,1\nw4,,1,5,0\n",
                                    "TR:CellLine,DA:ALL,DV:erk\nA,0,0\nB,0,1\nA,5,1\nB,5,0\n");
  Reader read;
  CHECK(read(text) == "A: untreated [] 0:erk=0, 5:erk=1,\nB: untreated [] 0:erk=1, 5:erk=0,\n");
  read.options.experiments = {"b: untreated"};
  CHECK(read(text) == "B: untreated [] 0:erk=1, 5:erk=0,\n");
  read.options.experiments = {};
  read.options.cell_line = "b";
  CHECK(read(text) == "untreated [] 0:erk=1, 5:erk=0,\n");
  read.options.cell_line = "C";
  CHECK_THROWS_WITH(read(text), Contains("takes: A, B"));
}

TEST_CASE("Each cell line has its own controls and scale, and may be a number") {
  Reader read;
  read.options.normalization = Normalization::max;
  const std::string text = "TR:x:CellLine,TR:egf,DA:ALL,DV:erk\n1,0,0,1\n1,1,5,4\n2,0,0,50\n2,1,5,100\n";
  CHECK(read(text) == "x: egf [egf] 0:erk=0.25, 5:erk=1,\n2: egf [egf] 0:erk=0.5, 5:erk=1,\n");
  read.options.cell_line = "1";
  CHECK(read(text) == "egf [egf] 0:erk=0.25, 5:erk=1,\n");
  CHECK_THROWS_WITH(Reader()("TR:CellLine,DA:ALL,DV:erk\nw1,0,0\nw2,5,1\n"), Contains("at one time only"));
}

TEST_CASE("An inhibitor's column may name a node that stands for the drug") {
  Reader read;
  read.pkn = sif("DRUGi -1 p\nMEKi -1 p\ngli 1 p\n");
  CHECK_THAT(
      read("TR:DRUG:Inhibitors,TR:MEKi:Inhibitors,TR:gli:Inhibitors,DA:ALL,DV:p\n0,0,0,0,1\n1,1,1,5,0\n"),
      Contains("[DRUGi & MEKi & !gli]"));
}

TEST_CASE("A short row is read only where no number can have moved") {
  const std::string expected = "untreated [] 0:erk=0.1, 5:erk=0.9,\n";
  CHECK(Reader()("DA:ALL,DV:erk,ID:note\n0,0.1,bubble\n5,0.9\n") == expected);
  CHECK(Reader()("DA:ALL,DV:erk,DV:akt\n0,0.1\n5,0.9\n") == expected);
  CHECK_THROWS_WITH(Reader()("DA:ALL,DV:erk,DV:akt\n0,0.1\n5,0.9,0.2\n"),
                    Contains(":2: 2 cells, but other rows have 3"));
  CHECK_THROWS_WITH(Reader()("DA:ALL,DV:erk,ID:well\n0,0.1,1\n5,1\n"), Contains(":3: 2 cells"));
}

TEST_CASE("Advice on an unknown treatment names the option that applies") {
  Reader read;
  read.options.drop_option = "--test-drop-treatments";
  const std::string text = "TR:PBS,TR:serum,DA:ALL,DV:erk\n0,1,0,0\n1,1,5,1\n";
  CHECK_THROWS_WITH(read(text), Contains("--test-drop-treatments PBS,serum"));
  read.options.dropped_treatments = {"PBS", "serum"};
  CHECK_THROWS_WITH(read(text),
                    Contains("every row applies a treatment that --test-drop-treatments leaves out"));
}

TEST_CASE("Written treatments all have a suffix, or none has") {
  const Pkn pkn = sif("egf 1 gli\nbmi 1 gli\ngli 1 x\nx 1 y\n");
  const auto header = [&](const std::vector<Node>& stimuli) {
    return midas_text({stimuli, {1, 3}, {4}, {}}, pkn);
  };
  CHECK(header({0}) == "TR:boolfit:CellLine,TR:egf,TR:glii,TR:xi,DA:ALL,DV:y\n");
  const std::string suffixed = header({0, 2});
  CHECK(suffixed ==
        "TR:boolfit:CellLine,TR:egf:Stimuli,TR:bmi:Stimuli,TR:glii:Inhibitors,TR:x:Inhibitors,DA:ALL,DV:y\n");
  Reader read;
  read.pkn = pkn;
  CHECK_THAT(read(suffixed + "1,1,1,1,1,0,0\n1,1,1,1,1,5,0\n"), Contains("[egf & !gli & bmi & !x]"));
}

TEST_CASE("Values are brought into the unit interval") {
  Reader read;
  const std::string raw = "DA:ALL,DV:erk,DV:akt,DV:p38\n0,100,100,0\n1,150,50,0\n2,200,200,3\n";
  CHECK_THROWS_WITH(read(raw), Contains("data.csv:2:") && Contains("--normalize"));
  CHECK(read("DA:ALL,DV:erk\n0,-0.3\n1,1.2\n") == "untreated [] 0:erk=0, 1:erk=1,\n");
  CHECK_THAT(joined(read.notes), Contains("2 values a little outside"));
  read.options.normalization = Normalization::max;
  CHECK(read(raw) ==
        "untreated [] 0:erk=0.5,akt=0.5,p38=0, 1:erk=0.75,akt=0.25,p38=0, 2:erk=1,akt=1,p38=1,\n");
  read.options.normalization = Normalization::fold;
  CHECK(read(raw) == "untreated [] 0:erk=0,akt=0.385, 1:erk=0.5,akt=0, 2:erk=0.8,akt=1,\n");
  CHECK_THAT(joined(read.notes), Contains("2 values of 0 or less taken as missing"));
  read.options = {};
  read.options.threshold = 0.2;
  CHECK(read("DA:ALL,DV:erk\n0,0.1\n1,0.2\n2,0.6\n") == "untreated [] 0:erk=0.25, 1:erk=0.5, 2:erk=0.75,\n");
}

TEST_CASE("Times, readouts and experiments can be chosen") {
  Reader read;
  const std::string text =
      "TR:egf,TR:rafi,DA:ALL,DV:erk,DV:akt\n1,0,0,0,0\n1,0,5,1,0\n1,1,5,0,0\n1,1,9,1,1\n1,1,20,0,1\n1,0,9,1,"
      "1\n";
  read.options.time_from = 5;
  read.options.time_to = 10;
  read.options.readouts = {"AKT"};
  read.options.experiments = {GENERATE("2", "rafi+EGF")};
  CHECK(read(text) == "egf + rafi [egf & !raf] 5:akt=0, 9:akt=1,\n");
  read.options.experiments = {"3"};
  CHECK_THROWS_WITH(read(text), Contains("numbers 1 to 2"));
  read.options.readouts = {"p38"};
  CHECK_THROWS_WITH(read(text), Contains("--readouts names 'p38'"));
}

TEST_CASE("A MIDAS file that cannot be read is refused with its cause") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"", "not a MIDAS file"},
      {"DA:ALL,DV:erk\n", "no row of data"},
      {"DA:ALL,DV:erk1\n0,0\n", "erk1 (nearest: erk"},
      {"TR:egf,DV:erk\n1,0\n", "add a column DA:erk"},
      {"DA:ALL,DV:erk,DV:ERK\n0,0,0\n", "both measure erk"},
      {"DA:ALL,DV:erk\n0,0\n,1\n", ":3: the value of DV:erk has no time"},
      {"DA:ALL,DV:erk\n0,0\n1,high\n", ":3: 'high' in column 'DV:erk' is not a number"},
      {"DA:ALL,DV:erk\n0,0,1\n", ":2: 3 cells"},
      {"DA:ALL,DV:erk\n0,\"1,234\"\n", "thousands separator"},
      {"DA:ALL;DV:erk\n0;0,5\n1;1.234\n", "mixes decimal points and commas"},
      {"DA:ALL,DV:erk,ID:x\n0,0,\"a\n1,1,b\n", ":2: a quotation mark is never closed"},
      {"DA:ALL,DV:erk,DV:akt\n0,0,0\n1,0.", ":3: 2 cells"},
      {"DA:ALL,DV:erk\n10,0\n", "all rows in use are at time 10"},
      {"TR:egf,DA:ALL,DV:erk\n1,0,0\n10,0,0\n", ":3: TR:egf has the doses 1 and 10"},
      {std::string("PK\3\4\0", 5), "not a text file"},
  }));
  CHECK_THROWS_WITH(Reader()(text), Contains(cause));
}

TEST_CASE("MIDAS can be read raw, without a PKN") {
  const std::string text =
      "TR:x:CellLine,TR:NOCYTO,TR:egf,TR:AKTi,DA:ALL,DV:akt (7)\n1,,1,1,0,-20\n1,,1,1,5,300\n";
  Reader read;
  read.pkn = pkn_of_midas(make_source("", text)).value_or(Pkn());
  read.options.normalization = Normalization::raw;
  CHECK(read.pkn.names() == std::vector<std::string>{"akt", "egf"});
  CHECK(read(text) == "egf + akti [!akt & egf] 0:akt=-20, 5:akt=300,\n");
  CHECK_FALSE(pkn_of_midas(make_source("", "time,a\n0,1\n")));
}

TEST_CASE("Written MIDAS reads back") {
  Reader read;
  read.pkn = sif("ab 1 x,y\nabi 1 x,y\nx,y 1 z\n");
  Notes notes;
  const std::string text =
      "TR:abi:Stimuli,TR:ab:Inhibitors,DA:ALL,\"DV:x,y\",DV:z\n0,0,0,0.25,NA\n1,0,1.5,1,0\n0,1,2,NA,0.125\n";
  CHECK(read(midas_text(read_midas(make_source("", text), read.pkn, {}, notes), read.pkn)) == read(text));
}

}  // namespace
}  // namespace boolfit::test
