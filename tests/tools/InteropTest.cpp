// kcc beside CUDA's libraries and MPI.

#include "tests/tools/InstalledKcc.h"

namespace kcc::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using Interop = InstalledKcc;

TEST_F(Interop, KernelsShareMemoryAndAStreamWithTheDriverApi) {
  EXPECT_EQ(output(R"(kcc --cpu-arch=x86-64 "$source/tests/tools/programs/driver_api.cpp" )" +
                   shellQuote(KCC_SIMULATOR_FOLDER "/libcuda.so.1") + " && " + OnSimulator +
                   "./a.out"),
            "700 711 722, 0 bytes copied, same context");
}

TEST_F(Interop, TheCublasExampleBuilds) {
  const CommandResult Configured = run(R"(CXX=g++ cmake -S "$source/examples/cublas" -B build)");
  if (!Configured.succeeded() && Configured.Err.find("FindCUDAToolkit") != std::string::npos)
    GTEST_SKIP() << "needs the CUDA toolkit";
  if (Configured.Err.find("CUDA::cublas") != std::string::npos)
    GTEST_SKIP() << "needs cuBLAS";
  ASSERT_TRUE(Configured.succeeded()) << Configured;
  output("cmake --build build");
  EXPECT_THAT(errors("build/dense_layer"), HasSubstr("needs a GPU"));
  // Only where there is a real GPU, since cuBLAS cannot run on the simulator.
  if (run("KCC_DEVICE=auto kcc doctor | grep -q 'chosen device: cuda'").succeeded()) {
    EXPECT_THAT(output("KCC_DEVICE=cuda build/dense_layer"), HasSubstr("256 of 256"));
  }
}

TEST_F(Interop, TwoMpiRanksGiveTheResultOfOne) {
  if (!has("ompi_info") || !has("mpicxx"))
    GTEST_SKIP() << "needs Open MPI";
  output(R"(OMPI_CXX=kcc mpicxx -O2 -Wall -Wextra --cpu-arch=x86-64 --math=uniform \
            "$source/examples/mpi_heat/heat.cpp" -o heat)");
  // The ranks stay on this machine, and talk through shared memory.
  const std::string Start =
      "KCC_THREADS=1 mpirun --allow-run-as-root --oversubscribe --bind-to none --timeout 120 "
      "--mca plm isolated --mca oob_tcp_if_include lo --mca pml ob1 --mca btl self,vader "
      "--mca btl_vader_single_copy_mechanism none --mca mpi_yield_when_idle 1 -n ";

  const std::string Alone = output(Start + "1 ./heat one");
  ASSERT_THAT(Alone, HasSubstr("steps: "));
  EXPECT_LT(std::stod(Alone.substr(Alone.rfind(' '))), 1e-14);

  output(Start + "2 ./heat two");
  EXPECT_TRUE(Files.read("two") == Files.read("one"));

  EXPECT_THAT(
      output(OnSimulator + "KCC_DEVICE=cuda:rank GPUSIM_DEVICES=2 " + Start + "2 ./heat gpus"),
      AllOf(HasSubstr("rank 0 runs on Simulated GPU 0"),
            HasSubstr("rank 1 runs on Simulated GPU 1")));
  EXPECT_TRUE(Files.read("gpus") == Files.read("one"));
}

} // namespace
} // namespace kcc::test
