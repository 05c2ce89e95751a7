// The form of the GPU code of Kernels.h.
#include "tests/support/Workspace.h"

#include <gmock/gmock.h>

#include <fstream>
#include <regex>
#include <sstream>

using namespace kcc::test;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

namespace {

const std::string GenericAccess = "\t(ld|st)\\.(v[24]\\.)?[bfsu][0-9]+ ";

std::string read(const char *Path) {
  std::ostringstream Text;
  Text << std::ifstream(Path).rdbuf();
  return Text.str();
}

/// The first function whose heading matches, or nothing.
std::string functionIn(const std::string &Ptx, const std::string &Heading) {
  std::smatch Match;
  if (!std::regex_search(Ptx, Match, std::regex(Heading + "\\(")))
    return "";
  const std::size_t Start = Match.position();
  return Ptx.substr(Start, Ptx.find("\n}\n", Start) - Start);
}

std::string entry(const std::string &Kernel, const std::string &Suffix, const char *Path) {
  const std::string Code = functionIn(read(Path), "\\.entry kcc_" + Kernel + "_[0-9]+" + Suffix);
  EXPECT_NE(Code, "") << Kernel << Suffix;
  return Code;
}

std::string general(const std::string &Kernel) { return entry(Kernel, "", NATIVE_PTX); }
std::string fast(const std::string &Kernel) { return entry(Kernel, "_fast", NATIVE_PTX); }

/// From the first label that a later branch returns to, up to that branch.
std::string firstLoopOf(const std::string &Code) {
  for (std::size_t At = 0; (At = Code.find("\n$L", At + 1)) != std::string::npos;) {
    const std::string Label = Code.substr(At + 1, Code.find(':', At) - At - 1);
    if (const std::size_t Back = Code.find(Label + ";", At); Back != std::string::npos)
      return Code.substr(At, Back - At);
  }
  ADD_FAILURE() << "no loop in " << Code;
  return "";
}

TEST(Ptx, ElementwiseLoopsMove128BitsAtATime) {
  const auto Wide = AllOf(ContainsRegex("ld\\.global(\\.nc)?\\.(v4\\.b32|v2\\.b64)"),
                          ContainsRegex("st\\.global\\.(v4\\.b32|v2\\.b64)"));
  for (const char *Kernel : {"saxpy", "addRaw", "invertBytes", "swapHalves", "copyQuads", "add"})
    EXPECT_THAT(fast(Kernel), Wide);
  for (const char *Kernel : {"saxpy", "addRaw", "copyQuads"})
    EXPECT_THAT(fast(Kernel), HasSubstr("ld.global.nc.v"));
  EXPECT_THAT(fast("add"), Not(HasSubstr(".nc"))) << "it may work in place";
  EXPECT_THAT(fast("branchy"),
              AllOf(HasSubstr("ld.global.nc.v2.b32"), HasSubstr("st.global.v2.b64")));
  EXPECT_THAT(fast("sum"), HasSubstr("ld.global.nc.v4.b32"));
  EXPECT_THAT(fast("ownersInTwoLoops"), HasSubstr("st.global.v4.b32"));
}

TEST(Ptx, MembersAreAsFastAsSpans) {
  for (const char *Kernel : {"moveMesh", "move"})
    EXPECT_THAT(fast(Kernel), AllOf(ContainsRegex("ld\\.global\\.nc\\.(v4\\.b32|v2\\.b64)"),
                                    ContainsRegex("st\\.global\\.(v4\\.b32|v2\\.b64)"),
                                    Not(ContainsRegex(GenericAccess)),
                                    Not(ContainsRegex("ld\\.global(\\.nc)?\\.b64"))));
}

TEST(Ptx, OtherLoopsKeepNeighbouringThreadsOnNeighbouringElements) {
  for (const char *Kernel : {"differences", "keepPositives", "checkedCopy", "ownersInUnlikeLoops"})
    EXPECT_THAT(fast(Kernel), Not(ContainsRegex("global(\\.nc)?\\.v")));
}

TEST(Ptx, UniformMathKeepsTheDealingWhereItCouldShow) {
  EXPECT_THAT(entry("sum", "_fast", UNIFORM_PTX), Not(ContainsRegex("global(\\.nc)?\\.v")));
  EXPECT_THAT(entry("saxpy", "_fast", UNIFORM_PTX), HasSubstr("st.global.v4.b32"));
}

TEST(Ptx, GeneralEntriesAssumeNothing) {
  for (const char *Kernel : {"saxpy", "addRaw", "swapHalves", "sum", "inner"})
    EXPECT_THAT(general(Kernel), Not(ContainsRegex("\\.nc|global\\.v")));
  EXPECT_THAT(general("reread"), HasSubstr("ld.global"));
  EXPECT_THAT(fast("reread"), Not(HasSubstr("ld.global")));
}

TEST(Ptx, ReadOnlyLoadsNeedEveryWriteAccountedFor) {
  for (const char *Kernel : {"differences", "inner", "checkedCopy"})
    EXPECT_THAT(fast(Kernel), HasSubstr("ld.global.nc"));
  EXPECT_THAT(fast("writeThroughElements") + fast("readAfterFlag"), Not(HasSubstr(".nc")));
  EXPECT_THAT(read(NATIVE_PTX), Not(ContainsRegex("kcc_rotateTwice_[0-9]+_fast")));
}

TEST(Ptx, GridLoopsCountIn32Bits) {
  for (const char *Kernel : {"saxpy", "addRaw", "differences", "inner", "number", "numberRows"})
    EXPECT_THAT(fast(Kernel), Not(ContainsRegex("(setp|div|rem|min)[a-z.]*[bsu]64")));
  EXPECT_THAT(general("saxpy"), HasSubstr("setp.lt.u64"));
}

TEST(Ptx, ViewsAreIndexedIn32Bits) {
  for (const char *Kernel : {"inner", "number", "farNeighbours"})
    EXPECT_THAT(firstLoopOf(fast(Kernel)), Not(ContainsRegex("(mul|mad)\\.lo\\.[su]64")));
}

TEST(Ptx, ArraysThatOnlyCountersIndexAreRegisters) {
  EXPECT_THAT(general("runningMaxima") + general("secondLargest"), Not(HasSubstr(".local")));
}

TEST(Ptx, WholeWarpsNeedNoRollCall) {
  EXPECT_THAT(general("wholeWarps"), Not(ContainsRegex("vote|popc")));
  EXPECT_THAT(general("brokenWarps"), HasSubstr("vote"));
}

TEST(Ptx, NoLoopDividesForEachElement) {
  for (const char *Kernel : {"inner", "number"})
    for (const std::string &Code : {general(Kernel), fast(Kernel)})
      EXPECT_THAT(firstLoopOf(Code), AllOf(HasSubstr("st.global"), Not(ContainsRegex("div|rem"))));
}

TEST(Ptx, ConditionsRemoveFailuresThatCannotHappen) {
  EXPECT_THAT(general("inner"), HasSubstr("exit"));
  EXPECT_THAT(fast("inner") + fast("number"), Not(HasSubstr("exit")));
  EXPECT_THAT(fast("checkedCopy"), HasSubstr("exit"));
}

TEST(Ptx, ParametersStayOutOfLocalMemory) {
  for (const char *Kernel : {"lookUp", "sumWeights", "choose", "inner"})
    for (const std::string &Code : {general(Kernel), fast(Kernel)})
      EXPECT_THAT(Code, Not(HasSubstr(".local")));
  EXPECT_THAT(general("changeWeights"), HasSubstr("st.local"));
}

TEST(Ptx, AccessesNameTheirAddressSpace) {
  for (const char *Kernel : {"saxpy", "addRaw", "sum", "inner", "lookUp", "choose"})
    for (const std::string &Code : {general(Kernel), fast(Kernel)})
      EXPECT_THAT(Code, Not(ContainsRegex(GenericAccess)));
  EXPECT_THAT(
      functionIn(read(NATIVE_PTX), "\\) _Z7addPair\\w+"),
      AllOf(HasSubstr("ld.global"), HasSubstr("ld.shared"), Not(ContainsRegex(GenericAccess))));
  EXPECT_THAT(general("callHelper"), Not(ContainsRegex(GenericAccess)));
  EXPECT_THAT(general("writeThroughElements"), ContainsRegex(GenericAccess));
  EXPECT_THAT(general("sum"), Not(HasSubstr("shared.b8")));
}

TEST(Ptx, AtomicsHaveTheNarrowestScopeThatTheirMeaningAllows) {
  EXPECT_THAT(general("countInScopes"),
              AllOf(HasSubstr("st.relaxed.cta.shared"), HasSubstr("atom.relaxed.cta.shared.cas"),
                    HasSubstr("atom.relaxed.gpu.global.cas"), HasSubstr("atom.global.add"),
                    ContainsRegex("atom\\.sys\\.(global\\.)?add")));
  EXPECT_THAT(general("rotateTwice"),
              AllOf(HasSubstr("fence.acq_rel.gpu"), Not(ContainsRegex("fence\\.sc|\\.sys"))));
  EXPECT_THAT(general("readAfterFlag"), HasSubstr("ld.acquire.sys"));
}

TEST(Ptx, PtxasAcceptsIt) {
  const Workspace Folder;
  if (!Folder.run("command -v ptxas").succeeded())
    GTEST_SKIP() << "ptxas is not installed";
  const CommandResult Result = Folder.run("ptxas -v -arch sm_90 " + shellQuote(NATIVE_PTX));
  EXPECT_TRUE(Result.succeeded()) << Result;
  EXPECT_THAT(Result.Err, Not(ContainsRegex("[1-9][0-9]* bytes spill")));
}

} // namespace
