// kcc's own declarations of the Driver API, against NVIDIA's.
#include "runtime/cuda/driver.hpp"

#include <gtest/gtest.h>

#ifdef HAVE_CUDA_H
#include <cuda.h>

namespace {

namespace own = kcc::detail::cuda;

template <class Theirs, class Ours>
constexpr bool passed_alike =
    std::is_enum_v<Theirs> ? sizeof(Theirs) == sizeof(Ours) : std::is_same_v<Theirs, Ours>;

TEST(Declarations, MatchCudaH) {
  // The parameter lists name cuda.h's types here, and kcc's types in the runtime.
  // NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a name and a parameter list.
#define KCC_CUDA_FUNCTION(name, parameters)                                                        \
  EXPECT_TRUE((std::is_same_v<decltype(name), CUresult parameters>)) << #name;
#include "runtime/cuda/functions.def"
  // NOLINTEND(bugprone-macro-parentheses)
#define KCC_CUDA_CONSTANT(name, value) EXPECT_EQ(static_cast<int>(name), value) << #name;
#include "runtime/cuda/constants.def"

  static_assert(
      passed_alike<CUresult, own::CUresult> && passed_alike<CUdevice, own::CUdevice> &&
      passed_alike<CUdevice_attribute, own::CUdevice_attribute> &&
      passed_alike<CUfunction_attribute, own::CUfunction_attribute> &&
      passed_alike<CUjit_option, own::CUjit_option> && passed_alike<CUlimit, own::CUlimit> &&
      passed_alike<CUpointer_attribute, own::CUpointer_attribute> &&
      passed_alike<CUdeviceptr, own::CUdeviceptr> && passed_alike<CUcontext, own::CUcontext> &&
      passed_alike<CUevent, own::CUevent> && passed_alike<CUfunction, own::CUfunction> &&
      passed_alike<CUmodule, own::CUmodule> && passed_alike<CUstream, own::CUstream>);
}

} // namespace
#else
TEST(Declarations, MatchCudaH) { GTEST_SKIP() << "cuda.h is not installed"; }
#endif
