#include <unistd.h>

#include <filesystem>

#include "boolfit/io/constraints.hpp"
#include "boolfit/io/networks.hpp"
#include "boolfit/io/table.hpp"
#include "reading.hpp"

namespace boolfit::test {
namespace {

namespace fs = std::filesystem;

struct Folder {
  Folder() { fs::create_directories(path); }
  ~Folder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }
  std::string operator/(const char* name) const { return path / name; }
  std::ptrdiff_t files() const { return std::distance(fs::directory_iterator(path), {}); }

  fs::path path = fs::temp_directory_path() / ("boolfit-io-" + std::to_string(getpid()));
};

std::vector<Texts> rows_of(const Family& family, const Pkn& pkn) {
  std::vector<Texts> rows(family.size());
  for (std::size_t i = 0; i < family.size(); ++i)
    for (const TermId id : family.row(i)) rows[i].insert(term_name(family.terms()[id], pkn));
  return rows;
}

TEST_CASE("Text is decoded, and the digest is that of the bytes") {
  CHECK(make_source("", "abc").sha256 == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  const std::string bytes =
      GENERATE(std::string("\xC3\xA9\n"), "\xE9\r\n", "e\xCC\x81\r", std::string("\xFF\xFE\xE9\0\n\0", 6));
  CHECK(make_source("", bytes).text == "\xC3\xA9\n");
}

TEST_CASE("SIF reads the same however it was saved") {
  const std::string text =
      GENERATE(as<std::string>(), "a 1 b\na 1 c\nb -1 c\n", "a\t+1\tb\tc\r\n\r\nb  -1 \t c\r\nb -1 c",
               "a -> b c # both\nb -| c\n", "# made by hand\na ACTIVATION b\na stimulates c\nb Inhibits c\n",
               "source,sign,target\na,+,b\na, activates, c\nb,-,c,,\n",
               "My own signalling network\n\"a\";1.0;\"b\"\na;1;c\nb;-1;c\n;;\n",
               "a 1 b\na 1 AND1\nb -1 AND1\nAND1 1 c\n",
               "a 1 b\na -1 and2\nb 1 and1\nand1 1 and2\nand2 -1 c\nand2 1 and1\n");
  CAPTURE(text);
  const Pkn pkn = sif(text);
  CHECK(pkn.size() == 3);
  CHECK(edges(pkn) == Texts{"a>b", "a>c", "!b>c"});
}

TEST_CASE("SIF keeps awkward names and unknown signs") {
  const Pkn pkn =
      sif("A title\t\t\nbeta catenin/TCF\t1\t14-3-3 (z)\nCa2+\t?\tCa2+\nakt\t0\tAKT\nlone one\nandrogen\n");
  CHECK(edges(pkn) == Texts{"beta catenin/TCF>14-3-3 (z)", "Ca2+>Ca2+", "!Ca2+>Ca2+", "akt>AKT", "!akt>AKT"});
  CHECK(pkn.size() == 7);
  CHECK(pkn.find("lone one"));
  CHECK(pkn.find("androgen"));
  const Pkn again = sif(sif_text(pkn));
  CHECK(edges(again) == edges(pkn));
  CHECK(again.size() == pkn.size());
}

TEST_CASE("SIF refuses what it cannot be sure of") {
  CHECK_THROWS_WITH(sif("x PART_OF y\na 1 b\n"), Contains("pkn.sif:1:") && Contains("--relation PART_OF=1"));
  CHECK(edges(sif("x PART_OF y\n", {{"part_of", -1}})) == Texts{"!x>y"});
  CHECK_THROWS_WITH(sif("a 1 b\nb 1\n"), Contains("pkn.sif:2: expected a source"));
  CHECK_THROWS_WITH(sif("a,1,b\nb,c\n"), Contains("pkn.sif:2: expected a source"));
  CHECK_THROWS_WITH(sif("a 1 b\nb 2 c\n"), Contains("'2' is not a known sign"));
  CHECK_THROWS_WITH(sif("a 1 b\nb #REF! c\n"), Contains("'#REF!' is not a known sign"));
  CHECK_THROWS_WITH(sif("\n"), Contains("no edge"));
}

TEST_CASE("Weights after a SIF line's targets are no nodes") {
  const Pkn pkn =
      sif(GENERATE("a\t1\tb\t0.9\nb\t-1\tc\t4e-1\n", "a 1 b 3 PMID1\nb -1 c NA\n", "a;1;b;0,9\nb;-1;c;-2\n"));
  CHECK(pkn.size() == 3);
  CHECK(edges(pkn) == Texts{"a>b", "!b>c"});
  CHECK(edges(sif("1956 1 5594 207 0.5\n")) == Texts{"1956>5594", "1956>207"});
}

TEST_CASE("A SIF source such as a+!b is a gate, or else refused") {
  CHECK(edges(sif("s 1 a b\na+!b 1 c\n!a 1 d\na^b -1 e\n")) ==
        Texts{"s>a", "s>b", "a>c", "!b>c", "!a>d", "!a>e", "!b>e"});
  CHECK(edges(sif("Na+/K+ 1 c\nc 1 c+d\nc+d 1 e\n")) == Texts{"Na+/K+>c", "c>c+d", "c+d>e"});
  CHECK_THROWS_WITH(sif("a 1 c\na+x 1 c\n"), Contains(":2: 'a+x' may be one node or an AND"));
  CHECK_THROWS_WITH(sif("a 1 !b\n"), Contains("give the edge the sign -1"));
  const Pkn named = sif("a 1 c\na+x 1 c\na+x\n");
  CHECK(edges(sif(sif_text(named))) == Texts{"a>c", "a+x>c"});
}

TEST_CASE("Advice on a SIF line's sign fits its fault") {
  CHECK_THROWS_WITH(sif("a b 1\n"), Contains("header such as: source target sign"));
  CHECK_THROWS_WITH(sif("a inhibited_by b\n"), Contains("point backwards"));
}

TEST_CASE("An edge table is read by its header") {
  const std::string text = GENERATE(
      as<std::string>(), "source,target,sign\na,b,1\nb,c,-1\n", "source target sign\na b 1\nb c -1\n",
      "Curated edges\n\nEffect;To;From;PMID\nactivation;b;a;1\nnegative;c;b;22\n",
      "source\ttarget\tsource_genesymbol\ttarget_genesymbol\tis_directed\tis_stimulation\tis_"
      "inhibition\ttype\n"
      "P1\tP2\ta\tb\tTrue\tTrue\tFalse\tpost_translational\nP2\tP3\tb\tc\t1\t0\t1\tpost_translational\n",
      "tf,confidence,target,mor\na,A,b,1\nb,B,c,-1\n", "source,target,weight\na,b,0.8\nb,c,-0.3\n",
      "\"source\" \"sign\" \"target\"\n\"1\" \"a\" 1 \"b\"\n\"2\" \"b\" -1 \"c\"\n",
      "source,sign,target,networks,share\na,1,b,0,0\nb,-1,c,2,1\n",
      "source\ttarget\tscore\tsign\na\tb\t1\t1\nb\tc\t0.5\t-1\na\tc\t0.2\t1\nc\tb\t0\t1\n",
      "source\ttarget\tscore\tsign\na\tb\t0.4\t1\nb\tc\t0.1\t-1\n", "# source sign target\na 1 b\nb -1 c\n",
      "From EGF to ERK\na 1 b b\nb -1 c\n");
  CAPTURE(text);
  const Pkn pkn = sif(text);
  CHECK(pkn.size() == 3);
  CHECK(edges(pkn) == Texts{"a>b", "!b>c"});
}

TEST_CASE("An edge table may leave signs and directions open") {
  CHECK(edges(sif("source,target,weight\na,b,0.8\n")) == Texts{"a>b", "!a>b"});
  CHECK(edges(sif("source,target,is_directed,is_stimulation,is_inhibition\na,b,1,1,1\nb,c,0,1,0\n")) ==
        Texts{"a>b", "!a>b", "b>c", "c>b"});
  CHECK_THROWS_WITH(sif("source,target,sign\na,b,binds\n"),
                    Contains(":2:") && Contains("--relation binds=1"));
  CHECK_THROWS_WITH(sif("source,target,sign\na,b,+\nb,+\n"), Contains(":3: this row ends before its sign"));
  CHECK(sif("source,target,sign\na,b,1\nalone,,\n").names() == std::vector<std::string>{"a", "b", "alone"});
  CHECK_THROWS_WITH(sif("source,target,sign\nalone,,\n"), Contains("no edge follows"));
  CHECK_THROWS_WITH(sif("source,target,sign\na,,1\n"), Contains(":2: this row needs a source and a target"));
}

TEST_CASE("Networks are read in both spellings, with or without the PKN's edges") {
  const Pkn pkn = sif("a 1 c\nb -1 c\nCa2+ 1 c\n");
  const std::string text =
      GENERATE(as<std::string>(), "c<-a+!b,c<-Ca2++a,a<-c,c<-a,mse\n1,0,0,0,0.2\n0,1,1,0,0.3\n",
               "!b+a=c,a+Ca2+=c,c=a\n1,0,0\n0,1,1\n",
               "tolerance=2\nid;C <- A + !B;c<-Ca2++a;a<-c\nx;1,0;;\n\ny;FALSE;TRUE;1\n");
  const Source source = make_source("n.csv", text);
  CHECK(rows_of(read_networks(source, pkn), pkn) == std::vector<Texts>{{"c<-a+!b"}, {"a<-c", "c<-Ca2++a"}});
  CHECK(rows_of(read_networks(source, pkn, {0, 1}), pkn) == std::vector<Texts>{{"c<-a+!b"}});
  CHECK(read_networks(source, pkn, {1, 5}).terms().size() == 2);
  CHECK_THROWS_WITH(read_networks(source, pkn, {2, 0}), Contains("past its 2 networks"));
}

TEST_CASE("A plus in a name is resolved by the PKN's edges") {
  const Source source = make_source("n.csv", "c<-a+b\n1\n");
  CHECK(read_networks(source, sif("a+b 1 c\na 1 b\na+b\n")).network_size(0) == 1);
  CHECK(read_networks(source, sif("a 1 c a+b\nb 1 c\n")).network_size(0) == 2);
  CHECK_THROWS_WITH(read_networks(source, sif("a 1 c\nb 1 c\na+b 1 c\na+b\n")), Contains("several ways"));
}

TEST_CASE("A broken networks file is refused") {
  const auto [text, cause] =
      GENERATE(table<std::string, std::string>({{"b<-a+x\n1\n", ":1: the PKN has no node 'x'"},
                                                {"b a,size\n1,1\n", "size is not 0"},
                                                {"b<-a,a<-b\n,0\n", "zeros and empty cells"},
                                                {"b<-a\n2\n", ":2: '2' in column 'b<-a'"},
                                                {"b<-a,a<-b\n1,0\n1\n", ":3: 1 cell"},
                                                {"a,b\n1,0\n", "not a networks file"}}));
  CHECK_THROWS_WITH(read_networks(make_source("n.csv", text), sif("a 1 b")), Contains(cause));
}

TEST_CASE("Written networks have only used terms, stay text in a spreadsheet and read back") {
  const Folder folder;
  const Pkn pkn = sif("a\"b\t1\t=1+1\nx,y\t-1\t=1+1\n");
  Family family(pkn.size());
  family.add_term({0, {{1, true}}});
  family.add(Network{{{}, {}, {}}});
  const auto written = [&] {
    OutputFile file(folder / "n.csv");
    write_networks(file, family, pkn);
    file.commit();
    const Source source = read_source(folder / "n.csv");
    CHECK(rows_of(read_networks(source, pkn), pkn) == rows_of(family, pkn));
    return source.text;
  };
  CHECK(written() == "\"'=1+1<-a\"\"b\",size\n0,0\n");
  family.add(Network{{{}, {{{0, true}, {2, false}}}, {}}});
  CHECK(written() == "\"'=1+1<-a\"\"b+!x,y\",size\n0,0\n1,2\n");
}

TEST_CASE("caspots' side files") {
  const Pkn pkn = sif("a 1 d\nb -1 d\nc 1 d\n");
  const auto partial = [&](const char* text) { return read_partial_functions(make_source("p", text), pkn); };
  const auto functions = partial("# known\nd = a+!b | c..\nc =\n");
  REQUIRE(functions.size() == 2);
  CHECK(formula(functions[0].terms, pkn) == "a & !b");
  CHECK(formula(functions[0].stems, pkn) == "c");
  CHECK(functions[1].terms.empty());
  CHECK_THROWS_WITH(partial("d = b"), Contains("p:1: the PKN has no edge b 1 d"));
  CHECK_THROWS_WITH(partial("d = a\nd = c"), Contains("already in line 1"));
}

TEST_CASE("Steady states in untidy files") {
  const Pkn pkn = sif("a 1 d\nb -1 d\nc 1 d\n");
  Notes notes;
  const auto fixpoints = [&](const char* text) {
    return formula(read_fixpoints(make_source("f", text), pkn, &notes), pkn);
  };
  for (const char* text :
       {"b 0 -1\na  1\t0\n", "b 0 -1\na\t1\t0\n", "b,0,-1\r\n\r\na,1,0", "# states\nb;0,0;-1,0\na;1,0;0,0\n",
        ",b,0,,-1,\n,a,1,,0,\n,,,,,\n", "b,0,\na,1,0\n", "\"B\"\tFALSE\tNA\n\"A\"\tTRUE\tFALSE\n"}) {
    INFO(text);
    CHECK(fixpoints(text) == "a & !b | !a");
  }
  CHECK(notes.empty());
  for (const char* text :
       {"Steady states, May 2024\n\nb;0;-1\na;1;0\n", "Table 1\nb 0 -1\na 1 0\n",
        "node,on,off\nb,0,-1\na,1,0\n", ",0,1\nb,0,-1\na,1,0\n", "\"V1\" \"V2\"\n\"b\" 0 -1\n\"a\" 1 0\n"}) {
    INFO(text);
    notes.clear();
    CHECK(fixpoints(text) == "a & !b | !a");
    CHECK_THAT(notes.at(0), Contains("1 row above line"));
  }
  CHECK(fixpoints("a 1") == "a");

  CHECK_THROWS_WITH(fixpoints("a 1 0\nb 1\n"), Contains("f:2: 1 value"));
  CHECK_THROWS_WITH(fixpoints("a 2\n"), Contains("must be 0, 1 or -1"));
  CHECK_THROWS_WITH(fixpoints("a,on,off\nb,1,0\n"), Contains("f:1:") && Contains("must be 0, 1 or -1"));
  CHECK_THROWS_WITH(fixpoints("aa,1,0\nb,1,0\n"), Contains("f:1: the PKN has no node"));
  CHECK_THROWS_WITH(fixpoints("aa,1,\nb,1,0\n"), Contains("f:1: the PKN has no node"));
  CHECK_THROWS_WITH(fixpoints("a,1,0\n,1,0\n"), Contains("f:2: this row does not start with a node's name"));
  CHECK_THROWS_WITH(fixpoints("a,b\n1,0\n"), Contains("give each node a row"));
  CHECK_THROWS_WITH(fixpoints("a|1|0\n"), Contains("between commas"));
}

TEST_CASE("Output appears whole or not at all") {
  const Folder folder;
  const std::string path = folder / "out";
  write_file(path, "old");
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  OutputFile(path).write(std::string(1 << 20, 'x'));
  CHECK(read_source(path).text == "old");
  CHECK(folder.files() == 1);

  fs::create_symlink(path, folder / "link");
  CHECK_THROWS_WITH(OutputFile(folder / "link", {path}), Contains("is an input"));
  write_file(folder / "link", "new");
  CHECK(read_source(path).text == "new");
  CHECK(fs::status(path).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK_THROWS_WITH(OutputFile(folder / "absent/out"), Contains("No such file"));
  CHECK_THROWS_WITH(OutputFile(folder / "."), Contains("Is a directory"));
  CHECK_THROWS_WITH(read_source(path, 2), Contains("larger than the limit"));
}

}  // namespace
}  // namespace boolfit::test
