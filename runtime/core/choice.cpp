#include "runtime/core/choice.hpp"

#include "runtime/core/text.hpp"
#include "runtime/cpu/cpu_backend.hpp"
#include "runtime/cuda/discovery.hpp"

namespace kcc::detail {
namespace {

constexpr unsigned default_gpu_arch = 75;

/// Open MPI, MVAPICH, MPICH and Intel MPI, Cray, and last Slurm, inside which the others may run.
constexpr const char *local_rank_variables[] = {"OMPI_COMM_WORLD_LOCAL_RANK",
                                                "MV2_COMM_WORLD_LOCAL_RANK",
                                                "MPI_LOCALRANKID",
                                                "PMI_LOCAL_RANK",
                                                "PALS_LOCAL_RANKID",
                                                "SLURM_LOCALID"};

/// A process that no launcher started is rank 0.
std::uint64_t local_rank() {
  for (const char *variable : local_rank_variables) {
    const std::string_view value = environment(variable);
    if (const auto rank = parse_count(value))
      return *rank;
    if (!value.empty())
      fail("KCC_DEVICE is 'cuda:rank', but ", variable, " is '", value, "', which is no rank");
  }
  return 0;
}

device_choice choose_automatically() {
  const cuda::inventory &found = cuda::discover();
  std::string problem = found.problem;
  for (cuda::gpu *gpu : found.gpus) {
    try {
      if (gpu->arch() < default_gpu_arch)
        fail(gpu->label, " is sm_", gpu->arch(), ", older than sm_", default_gpu_arch,
             "; KCC_DEVICE=cuda uses it with kernels built for it");
      gpu->open();
      return {gpu};
    } catch (const error &unusable) {
      problem = unusable.what();
    }
  }
  return {&cpu::device(), problem, found.is_broken || !found.gpus.empty()};
}

device_choice choose_gpu(std::string_view request, std::uint64_t index, bool wrap_around) {
  const cuda::inventory &found = cuda::discover();
  const std::size_t count = found.gpus.size();
  if (count == 0)
    fail("KCC_DEVICE is '", request, "', but ", found.problem);
  if (index >= count && !wrap_around)
    fail("KCC_DEVICE is '", request, "', but the last GPU is cuda:", count - 1);
  found.gpus[index % count]->open();
  return {found.gpus[index % count]};
}

} // namespace

device_choice choose_device() {
  const std::string_view request = environment("KCC_DEVICE");
  if (request.empty() || request == "auto")
    return choose_automatically();
  if (request == "cpu")
    return {&cpu::device(), "KCC_DEVICE is 'cpu'"};
  if (request == "cuda")
    return choose_gpu(request, 0, false);
  if (request == "cuda:rank")
    return choose_gpu(request, local_rank(), true);
  if (constexpr std::string_view prefix = "cuda:"; request.starts_with(prefix))
    if (const auto index = parse_count(request.substr(prefix.size())))
      return choose_gpu(request, *index, false);
  fail("KCC_DEVICE is '", request, "'; use auto, cpu, cuda, cuda:N or cuda:rank");
}

} // namespace kcc::detail
