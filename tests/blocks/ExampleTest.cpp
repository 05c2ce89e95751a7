#include <gtest/gtest.h>

/// The main function of the example that this file is linked with.
int runExample();

TEST(Example, FindsItsResultsRight) { EXPECT_EQ(runExample(), 0); }
