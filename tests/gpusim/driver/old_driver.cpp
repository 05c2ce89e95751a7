// A second libcuda.so.1: a driver so old that it lacks most entry points.
#include "tests/gpusim/driver/api.hpp"

namespace gpusim {

Result cuInit(unsigned) { return CUDA_SUCCESS; }

Result cuDriverGetVersion(int *version) {
  *version = 9000;
  return CUDA_SUCCESS;
}

Result cuDeviceGetCount(int *count) {
  *count = 1;
  return CUDA_SUCCESS;
}

Result cuGetErrorName(Result code, const char **name) {
  return describe(code, &ResultInfo::name, name);
}

Result cuGetErrorString(Result code, const char **description) {
  return describe(code, &ResultInfo::description, description);
}

} // namespace gpusim
