#include "opencl.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <filesystem>
#include <fstream>
#include <memory>
#include <sstream>
#include <stdexcept>

namespace bench::opencl {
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

/// Lasts as long as the process.
struct session {
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
  std::string version;
};

std::optional<session> open_session() {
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
    cl_context context = create(clCreateContext, nullptr, 1, &device, nullptr, nullptr);
    return session{device, context, create(clCreateCommandQueue, context, device, 0), text};
  }
  return std::nullopt;
}

const std::optional<session> &the_session() {
  static const std::optional<session> only = open_session();
  return only;
}

std::string read_source(const std::string &kernel) {
  const auto path = std::filesystem::path(__FILE__).parent_path() / "opencl" / (kernel + ".cl");
  std::string source;
  if (!std::getline(std::ifstream(path), source, '\0'))
    throw std::runtime_error("cannot read " + path.string());
  return source;
}

std::shared_ptr<_cl_kernel> build(const session &cl, const launch &wanted) {
  std::ostringstream options;
  options.precision(9); // Enough for a float.
  options << "-cl-single-precision-constant";
  for (const auto &[name, value] : wanted.macros)
    options << " -D" << name << '=' << value;

  const std::string source = read_source(wanted.kernel);
  const char *text = source.c_str();
  const std::shared_ptr<_cl_program> program(
      create(clCreateProgramWithSource, cl.context, 1, &text, nullptr), clReleaseProgram);
  if (clBuildProgram(program.get(), 1, &cl.device, options.str().c_str(), nullptr, nullptr) !=
      CL_SUCCESS) {
    char log[16384] = {};
    clGetProgramBuildInfo(program.get(), cl.device, CL_PROGRAM_BUILD_LOG, sizeof log, log, nullptr);
    throw std::runtime_error("cannot build " + wanted.kernel + ".cl\n" + log);
  }
  return {create(clCreateKernel, program.get(), wanted.kernel.c_str()), clReleaseKernel};
}

} // namespace

std::optional<std::string> version() {
  const std::optional<session> &cl = the_session();
  return cl ? std::optional(cl->version) : std::nullopt;
}

std::function<void()> prepare(const launch &wanted) {
  const std::optional<session> &cl = the_session();
  if (!cl)
    throw std::logic_error("there is no OpenCL CPU device");
  const std::shared_ptr<_cl_kernel> kernel = build(*cl, wanted);
  std::vector<std::shared_ptr<_cl_mem>> buffers;
  for (cl_uint index = 0; const auto &[data, bytes, is_array] : wanted.arguments) {
    if (!is_array) {
      check(clSetKernelArg(kernel.get(), index++, bytes, data));
      continue;
    }
    cl_mem buffer =
        create(clCreateBuffer, cl->context, CL_MEM_USE_HOST_PTR, bytes, const_cast<void *>(data));
    buffers.emplace_back(buffer, clReleaseMemObject);
    check(
        clSetKernelArg(kernel.get(), index++, sizeof(cl_mem), static_cast<const void *>(&buffer)));
  }
  return [kernel, kept_alive = std::move(buffers), queue = cl->queue, threads = wanted.threads,
          block = wanted.block] {
    check(clEnqueueNDRangeKernel(queue, kernel.get(), threads.size(), nullptr, threads.data(),
                                 block.empty() ? nullptr : block.data(), 0, nullptr, nullptr));
    check(clFinish(queue));
  };
}

} // namespace bench::opencl
