// A kernel, cuBLAS and another kernel, in order in one CUDA stream, with no copy between them.
// It needs the CUDA toolkit to build and a GPU to run.
#include <kcc/kcc.hpp>

#include <cublas_v2.h>
#include <cuda_runtime_api.h>

#include <algorithm>
#include <iostream>

namespace {

constexpr int size = 256;
constexpr float bias = -3;

// Small whole numbers, whose sums are exact in any order.
float weight(int row, int column) { return float((row + 2 * column) % 5 - 2); }
float input(int row) { return float(row % 7 - 3); }
float activation(float sum) { return std::max(sum + bias, 0.f); }

[[kernel]] void prepare(std::span<float> weights, std::span<float> inputs) {
  for (auto [column, row] : kcc::grid2(size, size))
    weights[column * size + row] = weight(row, column); // cuBLAS is column-major.
  for (auto row : kcc::grid(size))
    inputs[row] = input(row);
}

[[kernel]] void activate(std::span<float> sums) {
  for (auto row : kcc::grid(size))
    sums[row] = activation(sums[row]);
}

void check(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(cudaGetErrorString(status));
}

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw std::runtime_error(cublasGetStatusString(status));
}

std::vector<float> run_layer() {
  // kcc and the CUDA runtime both start on the first GPU, and share its primary context.
  cudaStream_t native = nullptr;
  check(cudaStreamCreate(&native));
  cublasHandle_t blas = nullptr;
  check(cublasCreate(&blas));
  check(cublasSetStream(blas, native));

  // Either side can use the other's memory.
  void *memory = nullptr;
  check(cudaMalloc(&memory, sizeof(float) * size * size));
  const std::span weights(static_cast<float *>(memory), size * size);
  kcc::buffer<float> inputs(size), outputs(size);
  {
    kcc::stream work(native);
    const float one = 1, zero = 0;
    kcc::launch(work, prepare, weights, inputs);
    check(cublasSgemv(blas, CUBLAS_OP_N, size, size, &one, weights.data(), size, inputs.data(), 1,
                      &zero, outputs.data(), 1));
    kcc::launch(work, activate, outputs);
    work.synchronize();
  }
  check(cudaFree(memory));
  check(cublasDestroy(blas));
  check(cudaStreamDestroy(native));
  return outputs.to_vector();
}

} // namespace

int main() try {
  if (!kcc::current_device().is_gpu())
    throw std::runtime_error("this example needs a GPU; kcc doctor says why none is in use");
  const std::vector<float> outputs = run_layer();
  int wrong = 0;
  for (int row = 0; row < size; ++row) {
    float sum = 0;
    for (int column = 0; column < size; ++column)
      sum += weight(row, column) * input(column);
    wrong += outputs[row] != activation(sum);
  }
  std::cout << size - wrong << " of " << size << " outputs match the host's\n";
  return wrong != 0;
} catch (const std::exception &error) {
  std::cerr << "dense_layer: " << error.what() << '\n';
  return 1;
}
