#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <sstream>

namespace {

TEST(Diagnostics, EachCheckHasATestAndAnEntryInTheManual) {
  const std::filesystem::path Root = KCC_SOURCE_TREE;
  std::ostringstream Page;
  Page << std::ifstream(Root / "docs/diagnostics.md").rdbuf();
  for (const std::string Name : {
#define KCC_CHECK(Identifier, Name, Level, Message) Name,
#include "frontend/Checks.def"
       }) {
    EXPECT_THAT(Page.str(), testing::HasSubstr("| `" + Name + "` |"));
    EXPECT_TRUE(exists(Root / "tests/e2e/refused" / (Name + ".cpp"))) << Name;
  }
}

} // namespace
