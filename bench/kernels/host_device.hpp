#pragma once

/// Marks arithmetic that the CUDA versions share. Only nvcc needs to be told.
#ifdef __NVCC__
#define BENCH_HOST_DEVICE __host__ __device__
#else
#define BENCH_HOST_DEVICE
#endif
