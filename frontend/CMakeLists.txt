kcc_compiler_library(kcc_frontend clang
  Diagnostics.cpp Evaluation.cpp Frontend.cpp GridLoops.cpp Identity.cpp Kernel.cpp Layouts.cpp
  Library.cpp Matchers.cpp Parameters.cpp Reach.cpp Types.cpp UnusableConstructs.cpp
  UnusableNames.cpp)
