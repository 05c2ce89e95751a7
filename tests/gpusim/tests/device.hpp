#pragma once

#include "tests/gpusim/driver/api.hpp"
#include "tests/gpusim/queries.hpp"

#include <gtest/gtest.h>

#include <array>
#include <stdexcept>
#include <string>
#include <vector>

namespace gpusim {

inline void must(Result result) {
  if (result != CUDA_SUCCESS)
    throw std::runtime_error("the driver returned " + std::to_string(result));
}

struct Shape {
  unsigned blocks = 1;
  unsigned threads = 1;
  unsigned shared = 0;
  bool cooperative = false;
};

/// A fresh current context for each test.
class Device : public testing::Test {
protected:
  void SetUp() override {
    must(cuInit(0));
    must(cuDevicePrimaryCtxRetain(&context, 0));
    must(cuCtxPushCurrent_v2(context));
  }

  void TearDown() override {
    must(cuCtxPopCurrent_v2(nullptr));
    must(cuDevicePrimaryCtxRelease_v2(0));
  }

  /// Clears a fault, and with it every allocation and module.
  void restart() {
    TearDown();
    SetUp();
  }

  template <class T> static Address upload(const std::vector<T> &values) {
    Address address = 0;
    must(cuMemAlloc_v2(&address, values.size() * sizeof(T)));
    must(cuMemcpyHtoD_v2(address, values.data(), values.size() * sizeof(T)));
    return address;
  }

  template <class T> static std::vector<T> download(Address address, std::size_t count) {
    std::vector<T> values(count);
    must(cuMemcpyDtoH_v2(values.data(), address, count * sizeof(T)));
    return values;
  }

  static Handle load(const std::string &ptx, const char *name = "test") {
    Handle module = 0, function = 0;
    must(cuModuleLoadData(&module, ptx.c_str()));
    must(cuModuleGetFunction(&function, module, name));
    return function;
  }

  /// Launches a kernel and waits for it.
  template <class... Arguments>
  static Result launch(Handle kernel, Shape shape, Arguments... values) {
    void *arguments[] = {static_cast<void *>(&values)..., nullptr};
    const Result launched =
        shape.cooperative ? cuLaunchCooperativeKernel(kernel, shape.blocks, 1, 1, shape.threads, 1,
                                                      1, shape.shared, 0, arguments)
                          : cuLaunchKernel(kernel, shape.blocks, 1, 1, shape.threads, 1, 1,
                                           shape.shared, 0, arguments, nullptr);
    return launched != CUDA_SUCCESS ? launched : cuCtxSynchronize();
  }

  /// A module with the kernel `test(.u64 data)`. Its body finds the thread's index in %t, `data` in
  /// %data and the address of the thread's word in %mine, and has registers of every width.
  static std::string module_with(const std::string &body, const std::string &declarations = "") {
    return ".version 8.3\n.target sm_90\n.address_size 64\n" + declarations + R"(
      .visible .entry test(.param .u64 data) {
        .reg .pred %p, %q; .reg .b16 %h, %g; .reg .b32 %t, %r, %s, %u; .reg .b64 %d, %e, %data, %mine;
        ld.param.u64 %data, [data];
        mov.u32 %t, %tid.x;
        mad.wide.u32 %mine, %t, 4, %data;
      )" + body +
           "\n}";
  }

  /// Runs a body on 128 zeroed words, and returns the first of them for each thread.
  static std::vector<int> run(const std::string &body, Shape shape,
                              const std::string &declarations = "") {
    const Address data = upload(std::vector<int>(128));
    must(launch(load(module_with(body, declarations)), shape, data));
    return download<int>(data, shape.threads);
  }

  Result outcome(const std::string &body, Shape shape = {}, const std::string &declarations = "") {
    restart();
    return launch(load(module_with(body, declarations)), shape, upload(std::vector<int>(128)));
  }

  Handle context = 0;
};

template <class Function> std::vector<int> tabulate(int count, Function function) {
  std::vector<int> values(count);
  for (int i = 0; i < count; ++i)
    values[i] = function(i);
  return values;
}

} // namespace gpusim
