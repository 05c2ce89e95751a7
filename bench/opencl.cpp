#include "opencl.hpp"

#include <stdexcept>

namespace bench {
namespace {

void check(cl_int status) {
  if (status != CL_SUCCESS)
    throw std::runtime_error("OpenCL error " + std::to_string(status));
}

template <class Function, class... Arguments> auto create(Function make, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  const auto made = make(arguments..., &status);
  check(status);
  return made;
}

} // namespace

std::optional<opencl> opencl::on_cpu(const char *source, const std::string &options) {
  cl_uint count = 0;
  if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0)
    return std::nullopt;
  std::vector<cl_platform_id> platforms(count);
  check(clGetPlatformIDs(count, platforms.data(), nullptr));
  for (cl_platform_id platform : platforms) {
    cl_device_id device = nullptr;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr) != CL_SUCCESS)
      continue;
    char text[1024] = {};
    check(clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof text, text, nullptr));
    opencl found;
    found.version = text;
    found.context_ = create(clCreateContext, nullptr, 1, &device, nullptr, nullptr);
    found.queue_ = create(clCreateCommandQueue, found.context_, device, 0);
    found.program_ = create(clCreateProgramWithSource, found.context_, 1, &source, nullptr);
    check(clBuildProgram(found.program_, 1, &device, options.c_str(), nullptr, nullptr));
    return found;
  }
  return std::nullopt;
}

std::function<void()> opencl::launcher(const char *name,
                                       const std::vector<std::span<float>> &arguments,
                                       const std::vector<std::size_t> &threads,
                                       const std::vector<std::size_t> &block) const {
  cl_kernel kernel = create(clCreateKernel, program_, name);
  for (cl_uint index = 0; const std::span<float> memory : arguments) {
    cl_mem buffer =
        create(clCreateBuffer, context_, CL_MEM_USE_HOST_PTR, memory.size_bytes(), memory.data());
    check(clSetKernelArg(kernel, index++, sizeof(cl_mem), static_cast<const void *>(&buffer)));
  }
  return [=, queue = queue_] {
    check(clEnqueueNDRangeKernel(queue, kernel, threads.size(), nullptr, threads.data(),
                                 block.data(), 0, nullptr, nullptr));
    check(clFinish(queue));
  };
}

} // namespace bench
