// As much of OpenCL as the comparison needs. What it creates lasts as long as the process.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace bench {

class opencl {
public:
  /// Builds `source` for the first CPU device, if there is one. Throws on any other failure.
  static std::optional<opencl> on_cpu(const char *source, const std::string &options);

  /// A function that runs the kernel on this memory, in place, and waits for it.
  [[nodiscard]] std::function<void()> launcher(const char *name,
                                               const std::vector<std::span<float>> &arguments,
                                               const std::vector<std::size_t> &threads,
                                               const std::vector<std::size_t> &block) const;

  std::string version;

private:
  cl_context context_ = nullptr;
  cl_command_queue queue_ = nullptr;
  cl_program program_ = nullptr;
};

} // namespace bench
