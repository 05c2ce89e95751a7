// The CUDA Driver API, declared here and loaded at run time, so that kcc needs no toolkit.
#pragma once

#include <cstddef>
#include <string>

struct CUctx_st;
struct CUevent_st;
struct CUfunc_st;
struct CUmod_st;
struct CUstream_st;

namespace kcc::detail::cuda {

using std::size_t;

using CUresult = int;
using CUdevice = int;
using CUdevice_attribute = int;
using CUfunction_attribute = int;
using CUjit_option = int;
using CUlimit = int;
using CUpointer_attribute = int;
using CUdeviceptr = unsigned long long;
using CUcontext = CUctx_st *;
using CUevent = CUevent_st *;
using CUfunction = CUfunc_st *;
using CUmodule = CUmod_st *;
using CUstream = CUstream_st *;

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member.
#define KCC_CUDA_CONSTANT(name, value) constexpr int name = (value);
#include "runtime/cuda/constants.def"

template <class Signature> struct function {
  const char *symbol;
  Signature *address = nullptr;
};

struct driver {
  // NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are a name and a parameter list.
#define KCC_CUDA_FUNCTION(name, parameters) function<CUresult parameters> name{#name};
#include "runtime/cuda/functions.def"

  std::string load_error;               ///< Empty where libcuda.so.1 was found.
  const char *missing_symbol = nullptr; ///< The first function that it lacks.
};

/// Loads the library on first use, but does not initialise it.
const driver &api();

/// Whether anything in the process has loaded the library. Loads nothing.
bool driver_is_loaded();

/// "cuMemAlloc failed with CUDA_ERROR_OUT_OF_MEMORY (out of memory)".
std::string describe_failure(const char *symbol, CUresult result);

/// 12040 gives "12.4".
std::string version_text(int driver_version);

} // namespace kcc::detail::cuda
