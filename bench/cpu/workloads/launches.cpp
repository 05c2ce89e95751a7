#include "bench/cpu/empty_kernel.hpp"
#include "bench/cpu/workloads.hpp"

namespace bench {
namespace {

void empty_loop(unsigned blocks) {
#pragma omp parallel for schedule(static)
  for (unsigned block = 0; block < blocks; ++block)
    asm volatile(""); // Keeps the compiler from deleting the loop.
}

result launch_and_wait(contest &race, unsigned blocks) {
  race.add_kcc([=] { with_kcc::launch_empty(blocks); });
  race.add_openmp("parallel loop", [=] { empty_loop(blocks); });
  race.add_opencl({"nothing", {}, {std::size_t{blocks} * empty_block}, {empty_block}});
  const auto has_no_results = [](const std::function<void()> &run) {
    run();
    return true;
  };
  return race.run(counted(blocks, blocks == 1 ? "block" : "blocks"), blocks, has_no_results);
}

} // namespace

result workloads::empty_launch(contest &race) { return launch_and_wait(race, 1); }

result workloads::empty_blocks(contest &race) { return launch_and_wait(race, 65536); }

} // namespace bench
