// Threads together: divergence, waiting, calls and faults.
#include "tests/gpusim/tests/device.hpp"

namespace gpusim {
namespace {

using Execution = Device;

TEST_F(Execution, LanesMeetAgainAfterALoop) {
  EXPECT_EQ(run(R"(mov.b32 %s, 0;
      again: add.s32 %s, %s, 1; setp.le.s32 %p, %s, %t; @%p bra again;
      activemask.b32 %r; add.s32 %r, %r, %s; st.b32 [%mine], %r;)",
                {1, 32}),
            tabulate(32, [](int t) { return t; }));
}

TEST_F(Execution, CostsAreCountedForEachWarp) {
  const auto cost_of = [](const std::string &body, std::size_t GpusimCosts::*kind) {
    GpusimCosts before{}, after{};
    gpusimCosts(&before);
    run(".shared .align 16 .b32 tile[1024]; .local .b32 own; mov.u32 %u, tile;" + body, {1, 32});
    gpusimCosts(&after);
    return after.*kind - before.*kind;
  };
  const auto shared_load = [](int stride) {
    return "mad.lo.u32 %s, %t, " + std::to_string(stride) + ", %u; ld.shared.b32 %r, [%s];";
  };
  EXPECT_EQ(cost_of("add.s32 %r, %t, 1;", &GpusimCosts::warp_instructions),
            cost_of("", &GpusimCosts::warp_instructions) + 1);
  EXPECT_EQ(cost_of("st.b32 [%mine], 1;", &GpusimCosts::sectors), 4U);
  EXPECT_EQ(cost_of("st.b32 [%mine+4], 1;", &GpusimCosts::sectors), 5U);
  for (const auto &[stride, conflicts] : {std::pair(0, 0U), {4, 0U}, {8, 1U}, {128, 31U}})
    EXPECT_EQ(cost_of(shared_load(stride), &GpusimCosts::bank_conflicts), conflicts) << stride;
  EXPECT_EQ(cost_of("bar.sync 0; bar.sync 0;", &GpusimCosts::barriers), 2U);
  EXPECT_EQ(
      cost_of("red.add.u32 [%data], 1; red.add.u32 [%mine], 1;", &GpusimCosts::colliding_atomics),
      31U);
  EXPECT_EQ(cost_of("st.local.b32 [own], 1;", &GpusimCosts::local_accesses), 1U);
  // Lanes meet at the end of each iteration, even if that stands before the loop in the text.
  EXPECT_EQ(cost_of(R"(mov.b32 %r, 0; bra head;
      latch: add.s32 %r, %r, 1; setp.ge.s32 %p, %r, 9; @%p bra done;
      head: st.b32 [%data], %r;
      and.b32 %s, %t, 1; setp.eq.b32 %p, %s, 0; @%p bra latch; mov.b32 %s, 0; bra latch;
      done: st.b32 [%data], %r;)",
                    &GpusimCosts::sectors),
            10U);
}

TEST_F(Execution, ShufflesPairUpAcrossBranches) {
  EXPECT_EQ(run(R"(and.b32 %s, %t, 1; setp.eq.b32 %p, %s, 0; @%p bra even;
      shfl.sync.bfly.b32 %r, %t, 1, 31, -1; bra done;
      even: add.s32 %s, %t, 100; shfl.sync.bfly.b32 %r, %s, 1, 31, -1;
      done: st.b32 [%mine], %r;)",
                {1, 32}),
            tabulate(32, [](int t) { return t % 2 ? t + 99 : t + 1; }));
}

TEST_F(Execution, ExitedThreadsAreNotWaitedFor) {
  EXPECT_EQ(run(R"(setp.ge.u32 %p, %t, 40; @%p bra leave;
      bar.red.popc.u32 %r, 0, !%p; redux.sync.add.s32 %s, 100, -1;
      add.s32 %r, %r, %s; st.b32 [%mine], %r;
      leave: exit;)",
                {1, 100}),
            tabulate(100, [](int t) { return t < 32   ? 3240
                                             : t < 40 ? 840
                                                      : 0; }));
}

TEST_F(Execution, ACountedBarrierJoinsProducerAndConsumer) {
  EXPECT_EQ(run(R"(.shared .b32 value; shr.u32 %s, %t, 5;
      setp.eq.b32 %p, %s, 2; @%p st.shared.b32 [value], 7; @%p bar.arrive 3, 64;
      setp.eq.b32 %p, %s, 0; @%p bar.sync 3, 64; @%p ld.shared.b32 %r, [value];
      @%p st.b32 [%mine], %r; bar.sync 0;)",
                {1, 96}),
            tabulate(96, [](int t) { return t < 32 ? 7 : 0; }));
}

TEST_F(Execution, EachLaneHasItsOwnStackTop) {
  const std::string allocate =
      "stacksave.u64 %e; mad.wide.s32 %d, %t, -4, 8; alloca.u64 %d, %d, 4;";
  EXPECT_EQ(outcome(allocate + "st.local.b32 [%d], 1;", {1, 2}), CUDA_SUCCESS);
  EXPECT_EQ(outcome(allocate + "st.local.b32 [%d+4], 1;", {1, 2}), CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_EQ(outcome(allocate + "stackrestore.u64 %e; st.local.b32 [%d], 1;"),
            CUDA_ERROR_ILLEGAL_ADDRESS);
}

TEST_F(Execution, LanesOfOneWarpShareALock) {
  EXPECT_EQ(run(R"(spin: atom.cas.b32 %r, [%data+4], 0, 1; setp.ne.b32 %p, %r, 0; @%p bra spin;
      ld.b32 %r, [%data]; add.s32 %r, %r, 1; st.b32 [%data], %r; st.release.gpu.b32 [%data+4], 0;)",
                {3, 64})[0],
            192);
}

TEST_F(Execution, CooperativeBlocksAreResidentTogether) {
  const std::string meet = R"(red.add.u32 [%data], 1; mov.u32 %s, %nctaid.x;
      spin: ld.acquire.gpu.b32 %r, [%data]; setp.lt.u32 %p, %r, %s; @%p bra spin;)";
  EXPECT_EQ(outcome(meet, {64, 1, 0, true}), CUDA_SUCCESS);
  EXPECT_EQ(outcome(meet, {65, 1, 0, true}), CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
  EXPECT_EQ(outcome(meet, {65, 1}), CUDA_ERROR_LAUNCH_TIMEOUT);
}

TEST_F(Execution, WaitingInACircleFails) {
  const std::string split = "setp.lt.u32 %p, %t, 16;";
  EXPECT_EQ(outcome(split + "@%p bar.warp.sync -1; barrier.sync 0;", {1, 32}),
            CUDA_ERROR_LAUNCH_TIMEOUT);
  EXPECT_EQ(outcome(split + "@%p barrier.sync 0; @!%p barrier.sync 0;", {1, 32}), CUDA_SUCCESS);
  EXPECT_EQ(outcome(split + "@%p bar.sync 0; @!%p bar.sync 0;", {1, 32}),
            CUDA_ERROR_ILLEGAL_INSTRUCTION);
  EXPECT_EQ(outcome("bar.warp.sync 1;", {1, 2}), CUDA_ERROR_ILLEGAL_INSTRUCTION);
}

TEST_F(Execution, BranchTablesAndExitInACallee) {
  EXPECT_EQ(run(R"(table: .branchtargets a, b, c; brx.idx %t, table;
      a: call quit, (); b: st.b32 [%mine], 5; ret; c: st.b32 [%mine], 6;)",
                {1, 3}, ".func quit() { exit; }"),
            (std::vector<int>{0, 5, 6}));
}

TEST_F(Execution, InitialisersHoldAddresses) {
  std::string bytes = "9";
  for (std::string mask = "0xFF"; mask.size() <= 18; mask += "00")
    bytes += ", " + mask + "(generic(table)+4)";
  EXPECT_EQ(
      run(R"(mov.b64 %d, packed; ld.global.b64 %e, [%d+8]; shl.b64 %e, %e, 56;
      ld.global.b64 %d, [%d]; shr.u64 %d, %d, 8; or.b64 %d, %d, %e; ld.b32 %r, [%d];
      st.b32 [%data], %r;)",
          {}, ".const .u32 table[] = {1, 42}; .global .align 8 .u8 packed[16] = {" + bytes + "};"),
      std::vector<int>{42});
}

TEST_F(Execution, RecursionIsBoundedByTheStackLimit) {
  const std::string recurse = R"(.func down(.param .b32 n) {
      .local .b8 ballast[64]; .reg .b32 left; .reg .pred more; .param .b32 next;
      ld.param.b32 left, [n]; sub.s32 left, left, 1; st.param.b32 [next], left;
      setp.gt.s32 more, left, 0; @more call down, (next); })";
  const std::string body = ".param .b32 n; st.param.b32 [n], 100; call down, (n);";
  EXPECT_EQ(outcome(body, {}, recurse), CUDA_ERROR_ILLEGAL_ADDRESS);
  restart();
  must(cuCtxSetLimit(0, 16384));
  EXPECT_EQ(launch(load(module_with(body, recurse)), {}, Address{0}), CUDA_SUCCESS);
  EXPECT_EQ(outcome(".local .b8 big[100000]; st.local.b8 [big+99999], 1;"), CUDA_SUCCESS);
}

TEST_F(Execution, BadAccessesFault) {
  const std::string dynamic = ".extern .shared .align 4 .b8 dynamic[];";
  EXPECT_EQ(outcome("st.b32 [%data+508], 1;"), CUDA_SUCCESS);
  EXPECT_EQ(outcome("st.b8 [%data+512], 1;"), CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_EQ(outcome("ld.b8 %r, [%data+-1];"), CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_EQ(outcome("ld.v2.b32 {%r, %s}, [%data+4];"), CUDA_ERROR_MISALIGNED_ADDRESS);
  EXPECT_EQ(outcome("st.shared.b32 [dynamic+4], 1;", {1, 1, 8}, dynamic), CUDA_SUCCESS);
  EXPECT_EQ(outcome("st.shared.b32 [dynamic+8], 1;", {1, 1, 8}, dynamic),
            CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_EQ(outcome(".local .b32 x; cvta.local.u64 %d, x; red.add.u32 [%d], 1;"),
            CUDA_ERROR_INVALID_ADDRESS_SPACE);
  EXPECT_EQ(outcome("cvta.const.u64 %d, c; st.b32 [%d], 1;", {}, ".const .b32 c;"),
            CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_EQ(outcome("f: .callprototype _ (); call %data, (), f;"), CUDA_ERROR_INVALID_PC);
  EXPECT_EQ(outcome("trap;"), CUDA_ERROR_LAUNCH_FAILED);
}

TEST_F(Execution, NonCoherentLoadsNeedMemoryThatNothingWrites) {
  const std::string read = "ld.global.nc.v2.b32 {%r, %s}, [%data];";
  EXPECT_EQ(outcome(read + "st.b32 [%data+8], 1;" + read), CUDA_SUCCESS);
  EXPECT_EQ(outcome(read + "st.b8 [%data+7], 1;"), CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_EQ(outcome("st.global.b32 [%data+4], 1;" + read), CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_EQ(outcome(read + "red.add.u32 [%data], 1;"), CUDA_ERROR_ILLEGAL_ADDRESS);
}

TEST_F(Execution, StorageStartsAsGarbage) {
  for (const std::string read :
       {"", ".shared .b32 x; ld.shared.b32 %r, [x];", ".local .b32 x; ld.local.b32 %r, [x];"})
    EXPECT_NE(run(read + "st.b32 [%data], %r;", {})[0], 0) << read;
}

} // namespace
} // namespace gpusim
