// Compiled kernels between another library's work, in that library's memory and stream.
#include <kcc/kcc.hpp>

#include <cstdio>
#include <cstdlib>

// From cuda.h, which may not be installed. A device address is passed as a pointer is.
extern "C" {
int cuInit(unsigned Flags);
int cuDevicePrimaryCtxRetain(void **Context, int Device);
int cuCtxSetCurrent(void *Context);
int cuCtxGetCurrent(void **Context);
int cuMemAlloc_v2(int **Memory, std::size_t Bytes);
int cuStreamCreate(CUstream_st **Stream, unsigned Flags);
int cuStreamSynchronize(CUstream_st *Stream);
int cuMemsetD32Async(int *To, unsigned Value, std::size_t Count, CUstream_st *Stream);
int cuMemcpyDtoDAsync_v2(int *To, const int *From, std::size_t Bytes, CUstream_st *Stream);
int cuMemcpyDtoH_v2(int *To, const int *From, std::size_t Bytes);
}

static void check(int Result) {
  if (Result != 0)
    std::exit(1);
}

[[kernel]] void scaleAndNumber(std::span<int> Values) {
  for (auto I : kcc::grid(Values.size()))
    Values[I] = 10 * Values[I] + static_cast<int>(I);
}

int main() {
  constexpr std::size_t Count = 3, Bytes = Count * sizeof(int);
  constexpr unsigned NonBlocking = 1;
  void *Context = nullptr, *ContextAfter = nullptr;
  int *Memory = nullptr, Result[Count] = {};
  CUstream_st *Native = nullptr;
  check(cuInit(0));
  check(cuDevicePrimaryCtxRetain(&Context, 0));
  check(cuCtxSetCurrent(Context));
  check(cuMemAlloc_v2(&Memory, Bytes));
  check(cuStreamCreate(&Native, NonBlocking));

  kcc::buffer<int> Ours(Count);
  kcc::stream Work(Native);
  check(cuMemsetD32Async(Memory, 7, Count, Native));
  kcc::launch(Work, scaleAndNumber, {Memory, Count});
  check(cuMemcpyDtoDAsync_v2(Ours.data(), Memory, Bytes, Native));
  kcc::launch(Work, scaleAndNumber, Ours);
  check(cuStreamSynchronize(Native));
  check(cuMemcpyDtoH_v2(Result, Ours.data(), Bytes));
  check(cuCtxGetCurrent(&ContextAfter));

  const auto Totals = kcc::stats();
  std::printf("%d %d %d, %d bytes copied, %s context", Result[0], Result[1], Result[2],
              static_cast<int>(Totals.bytes_to_device + Totals.bytes_to_host),
              ContextAfter == Context ? "same" : "another");
}
