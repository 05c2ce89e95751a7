// Takes the place of opencl.cpp where there is no OpenCL to link with.
#include "opencl.hpp"

#include <stdexcept>

namespace bench::opencl {

std::optional<std::string> version() { return std::nullopt; }

std::function<void()> prepare(const launch &) {
  throw std::logic_error("the benchmark was built without OpenCL");
}

} // namespace bench::opencl
