#include "reading.hpp"

namespace boolfit::test {
namespace {

TEST_CASE("A condition of many words is not taken for the header") {
  const std::string rows = "none,0,erk,0.1\negf + tnf + rafi,60,erk,0.2\negf + tnf + rafi,90,erk,0.3\n";
  CHECK_THAT(Reader()("condition,time,protein,value\n" + rows),
             Contains("0:erk=0.1, 60:erk=0.2, 90:erk=0.3,"));
}

TEST_CASE("A laboratory's table reads as its MIDAS file does") {
  const std::string text = GENERATE(
      as<std::string>(),
      // R's write.table, with its defaults and with tabs and changed names.
      "\"TR:egf\" \"TR:rafi\" \"DA:ALL\" \"DV:erk\"\n\"1\" 0 0 0 0.1\n\"2\" 1 0 60 0.9\n\"3\" 1 1 60 0.2\n",
      "TR.egf\tTR.raf.Inhibitors\tDA.ALL\tDV.erk\n4\t0\t0\t0\t0.1\n7\t1\t0\t60\t0.9\n9\t1\t1\t60\t0.2\n",
      // A value a row.
      "condition,time,protein,value\ncontrol,0,erk,0.1\nEGF,60,erk,0.9\nEGF + RAFi,60,erk,0.2\n",
      "Plate 3, March\nValue;Protein;Time "
      "(min);Treatment;SD\n0,1;ERK;0;DMSO;1\n0,9;ERK;60;egf;2\n0,2;ERK;60;egf_rafi;3\n",
      "stimulus,inhibitor,time,readout,value,replicate\nnone,none,0,erk,0.1,a\negf,,60,erk,0.8,a\negf,NA,60,"
      "erk,1,b\n"
      "egf,raf,60,erk,0.2,b\negf,raf,60,erk,NA,a\n",
      "egf,rafi,hours,marker,mfi,well\n0,no,0min,erk,0.1,A1\n1,no,1h,erk,0.9,A2\n1,yes,60 min,erk,0.2,A3\n",
      "ligand,dose,drug,time,phospho,level\nPBS,0,DMSO,0,erk,0.1\negf,10,DMSO,60,erk,0.9\negf,10,raf,60,erk,"
      "0.2\n",
      "\"cond\" \"time\" \"gene\" \"value\"\n\"1\" \"none\" 0 \"erk\" 0.1\n\"2\" \"egf\" 60 \"erk\" 0.9\n"
      "\"3\" \"egf, rafi\" 60 \"erk\" 0.2\n",
      "treatment,time,protein,rep1,rep2\nnone,0,erk,0.1,0.1\negf,60,erk,0.8,1\negf+rafi,60,erk,0.2,NA\n",
      "treatment,time,protein,value\nnone,0,erk,0.1\negf,60,ERK,0.9\negf+rafi,60,Erk,0.2\n",
      "Sample,Condition,Time,Target,Normalised "
      "MFI\ns1,ctrl,0,erk,0.1\ns2,egf,60,erk,0.9\ns3,egf+rafi,60,erk,0.2\n",
      // A readout a column.
      "Inhibitor,Stimulus,Time,Trial,erk,other\nnone,none,0,1,0.1,0.5\nnone,egf,60,1,0.9,0.6\nraf,egf,60,1,0."
      "2,0.7\n",
      "egf,rafi,time,erk\n0,0,0,0.1\n1,0,60,0.9\n1,1,60,0.2\n",
      // A readout a row.
      "protein,ctrl_0min,EGF_1h_rep1,EGF_1h_rep2,EGF+RAFi_60min\nerk,0.1,0.8,1,0.2\n");
  CAPTURE(text);
  CHECK(Reader()(text) ==
        "egf [egf] 0:erk=0.1, 60:erk=0.9,\negf + rafi [egf & !raf] 0:erk=0.1, 60:erk=0.2,\n");
}

TEST_CASE("A long table's replicates follow their labels, or else their order") {
  Reader read;
  read.options.separate_replicates = true;
  const std::string expected =
      "egf [egf] 0:erk=0.1,akt=0.3, 5:erk=0.8,\negf #2 [egf] 0:erk=0.2,akt=0.4, 5:erk=0.9,\n";
  CHECK(read("treatment,time,protein,value,replicate\negf,0,erk,0.1,x\negf,0,erk,0.2,y\negf,0,akt,0.4,y\n"
             "egf,0,akt,0.3,x\negf,5,erk,0.9,y\negf,5,erk,0.8,x\n") == expected);
  CHECK(read("treatment,time,protein,value\negf,0,erk,0.1\negf,0,erk,0.2\negf,0,akt,0.3\negf,0,akt,0.4\n"
             "egf,5,erk,0.8\negf,5,erk,0.9\n") == expected);
}

TEST_CASE("A long table takes the options of a MIDAS file") {
  Reader read;
  read.options.renames = {{"U0126", "raf"}, {"pERK", "erk"}};
  read.options.dropped_treatments = {"heat"};
  read.options.cell_line = "b";
  CHECK(
      read(
          "cell "
          "line,treatment,inhibitor,time,protein,value\nA,egf,,0,pERK,1\nB,,,0,pERK,0\nB,egf,U0126,5,pERK,1\n"
          "B,heat,,5,pERK,1\nB,egf,U0126,5,other,1\n") == "egf + rafi [egf & !raf] 0:erk=0, 5:erk=1,\n");
}

TEST_CASE("A drug that the PKN has as an input is turned on") {
  Reader read;
  read.pkn = sif("U0126 -1 erk\n");
  CHECK_THAT(read("drug,time,erk\nnone,0,0.9\nU0126,5,0.1\n"), Contains("[U0126]"));
}

TEST_CASE("A laboratory's table that has no one reading is refused with its cause") {
  const std::string header = "treatment,time,protein,value";
  const auto [text, cause] = GENERATE_COPY(table<std::string, std::string>({
      {header + ",dose\nnone,0,erk,0,0\negf,5,erk,0.2,1\negf,5,erk,0.9,100\n",
       ":4: this row and line 3 measure the same but for the column 'dose'"},
      {header + ",genotype\nnone,0,erk,0,wt\negf,5,erk,0.2,wt\negf,5,erk,0.9,mutant\n",
       "the column 'genotype'"},
      {header + ",dose\negf,0,erk,0,0\negf,5,erk,0.9,10\negf,9,erk,0.1,0\n",
       ":4: this row and line 3 have the same treatments but differ in the column 'dose'"},
      {header + "\negf,0,erk,0\n,5,erk,1\nnone,0,erk,0\n,5,erk,0\n", "as merged cells have"},
      {header + "\nnone,0,erk,0\negf,5,erk.,1\n", ":3: the readouts 'erk' and 'erk.' differ only"},
      {header + "\nnone,0:00,erk,0\negf,1:30,erk,1\n", "'0:00' in column 'time' is no time"},
      {header + "\nnone,0,erk,0\nEGF 10nM,5,erk,1\n", "--rename 'EGF 10nM'=NODE"},
      {header + "\n", "no row of data"},
      {header + "\nnone,0,erk,0\nigf,5,erk,1\n", "no node for TR:igf"},
      {header + "\nnone,0,erk,0\negf,5,,1\n", ":3: this row does not say what was measured"},
      {header + "\nnone,0,erk,0\negf,,erk,1\n", ":3: this row has no 'time'"},
      {header + "\nnone,0,erk,0\negf,5,erk\n", ":3: 3 cells"},
      {header + "\nnone,0,erk,0.5\negf,5,erk,high\n", ":3: 'high' in column 'value' is not a number"},
      {header + "\nnone,0,erk,0.5\negf,5,erk,900\n", ":3: DV:erk is 900"},
      {"treatment,time,protein,raw,scaled\nnone,0,erk,0.5,0.2\n", "which column holds their values"},
      {"treatment,stage,protein,value\nnone,2,erk,0.5\n", "add a column named 'time'"},
      {"a,b\n1,2\n", "nor a table with a column named 'time'"},
  }));
  CHECK_THROWS_WITH(Reader()(text), Contains(cause));
}

}  // namespace
}  // namespace boolfit::test
