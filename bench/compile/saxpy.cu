// The CUDA twin of saxpy.cpp.
#include <cstdio>
#include <span>
#include <vector>

__global__ void saxpy(float a, const float *x, float *y, size_t n) {
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n;
       i += size_t{gridDim.x} * blockDim.x)
    y[i] += a * x[i];
}

int main() {
  std::vector<float> x(1 << 20, 1.f), y(1 << 20, 2.f);
  const size_t bytes = y.size() * sizeof(float);
  float *device_x, *device_y;
  cudaMalloc(&device_x, bytes);
  cudaMalloc(&device_y, bytes);
  cudaMemcpy(device_x, x.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(device_y, y.data(), bytes, cudaMemcpyHostToDevice);
  saxpy<<<4096, 256>>>(3.f, device_x, device_y, y.size());
  cudaMemcpy(y.data(), device_y, bytes, cudaMemcpyDeviceToHost);
  std::printf("%g\n", y[0]);
}
