// A kernel call from start to end.
#include "runtime/core/activity.hpp"
#include "runtime/core/fast_entry.hpp"
#include "runtime/core/gpu_rules.hpp"
#include "runtime/core/handles.hpp"
#include "runtime/core/shape.hpp"
#include "runtime/core/work.hpp"
#include "runtime/data/placed.hpp"
#include "runtime/data/residence.hpp"
#include "runtime/data/staging.hpp"

namespace kcc::detail {
namespace {

constinit thread_local launch_scope *innermost_scope = nullptr;

constexpr const char *one_kernel_rule =
    "the function given to kcc::launch must call exactly one kernel";

/// Puts the kernel's name on the errors of one step. Waits stay outside it, because what they
/// throw is about earlier kernels.
template <class Step> decltype(auto) naming(const abi::kernel &kernel, Step step) {
  try {
    return step();
  } catch (const error &problem) {
    fail("kernel '", kernel.name, "': ", problem.what());
  }
}

class kernel_call {
public:
  kernel_call(abi::kernel &kernel, void *const *values, backend &device, presence &present)
      : device_(device), present_(present), code_(code_of(kernel)), block_(code_, values) {
    fill_block(kernel, block_, device, present);
  }

  /// Whether the arguments are as a serial kernel's first code takes them to be.
  bool keeps_assumptions() {
    const abi::kernel &kernel = code_.descriptor;
    const std::uint32_t flags = data_of(kernel) ? kernel.data->flags : 0;
    return copies_stay_fresh(kernel, block_, present_) &&
           ((flags & abi::overlap_spoils_only_copies) ||
            are_disjoint(kernel, block_, device_, present_,
                         device_.is_gpu() || (flags & abi::overlap_costs_loops)));
  }

  /// Gives false where there is nothing to run.
  bool prepare(const config *request) {
    const abi::kernel &kernel = code_.descriptor;
    check_shared_memory(kernel, request ? request->shared_bytes : 0, device_);
    const auto requested = request ? requested_shape(kernel, *request) : std::nullopt;
    if (request && !requested && !(kernel.flags & abi::returns_value))
      return false;
    memory_.check(kernel, block_, device_, present_);
    if (kernel.flags & (abi::one_thread | abi::phased)) {
      shape_ = serial_shape(code_, device_, requested);
      loop_shape_ = requested;
      if (!requested && device_.is_gpu())
        fit_to_work(shape_, code_, block_);
      return true;
    }
    const auto shape_for = [&](kernel_code &code) {
      if (requested)
        return *requested;
      shape chosen = automatic_shape(code, device_, memory_.footprint_bytes);
      if (device_.is_gpu())
        fit_to_work(chosen, code, block_);
      return chosen;
    };
    if (code_.fast && device_.is_gpu() && suits_arguments(kernel, block_, device_, present_)) {
      shape_ = shape_for(*code_.fast);
      if (suits_shape(*kernel.fast, shape_))
        chosen_ = code_.fast.get();
    }
    if (chosen_ == &code_)
      shape_ = shape_for(code_);
    check_residency(*chosen_, shape_, device_);
    return true;
  }

  [[nodiscard]] bool must_wait() const { return memory_.has_host_memory || memory_.needs_staging; }

  void submit(queue &target) {
    memory_.translate(block_);
    present_.unlock();
    const activity work(device_);
    target.submit(request());
    work.launched(request(), true);
  }

  outcome run() {
    std::optional<staging> copy;
    if (memory_.needs_staging)
      copy.emplace(device_, code_.descriptor, block_, present_);
    else
      memory_.translate(block_);
    present_.unlock();
    const activity work(device_);
    outcome failure = device_.run(request());
    work.launched(request(), false);
    if (copy && !failure) {
      present_.relock();
      copy->copy_back();
    }
    return failure;
  }

private:
  launch_request request() {
    return {*chosen_, shape_, block_.header(), memory_.footprint_bytes, loop_shape_, &shape_};
  }

  backend &device_;
  presence &present_;
  kernel_code &code_;
  kernel_code *chosen_ = &code_;
  argument_block block_;
  shape shape_;
  std::optional<shape> loop_shape_;
  placed_memory memory_;
};

/// A serial kernel may have other code for some launches.
void choose_call(std::optional<kernel_call> &call, abi::kernel &kernel, void *const *values,
                 bool has_shape, backend &device, presence &present) {
  const abi::serial_plan *plan = kernel.version >= abi::serial_version ? kernel.plan : nullptr;
  const bool runs_per_thread = plan && has_shape && plan->per_thread;
  call.emplace(runs_per_thread ? *plan->per_thread : kernel, values, device, present);
  if (plan && !runs_per_thread && plan->overlapping && !call->keeps_assumptions())
    call.emplace(*plan->overlapping, values, device, present);
}

void launch_kernel(abi::kernel &kernel, void *const *values, const config *request, queue *target) {
  backend &device = target ? target->owner : handles::of(current_device());
  const open_buffers open;
  presence present;
  std::optional<kernel_call> chosen;
  naming(kernel, [&] { choose_call(chosen, kernel, values, request != nullptr, device, present); });
  kernel_call &call = *chosen; // NOLINT(bugprone-unchecked-optional-access): choose_call sets it.
  if (!naming(kernel, [&] { return call.prepare(request); }))
    return;
  if (target && !call.must_wait()) {
    naming(kernel, [&] { call.submit(*target); });
    return;
  }
  if (target)
    device.pending.wait(*target);
  else
    device.pending.wait_all();
  if (const outcome failure = naming(kernel, [&] { return call.run(); }))
    throw error(*failure);
}

} // namespace

launch_scope::launch_scope(const config *shape, stream *target) noexcept
    : shape_(shape), target_(target), outer_(std::exchange(innermost_scope, this)) {}

launch_scope::~launch_scope() { innermost_scope = outer_; }

void launch_scope::finish() const {
  if (calls_ == 0)
    fail(one_kernel_rule, ", but it called none; a kernel is marked [[kernel]] and compiled by "
                          "kcc, and is an ordinary function under KCC_SERIAL");
  if (calls_ > 1)
    fail(one_kernel_rule, ", but it called ", calls_);
}

} // namespace kcc::detail

extern "C" KCC_API void kcc_launch_kernel(kcc::detail::abi::kernel *kernel,
                                          void *const *arguments) {
  using namespace kcc::detail;
  if (kernel->version == 0 || kernel->version > kcc::detail::abi::newest_version)
    fail("a kernel has descriptor version ", kernel->version,
         ", but this libkcc reads versions up to ", kcc::detail::abi::newest_version,
         "; use the libkcc of the kcc that compiled it, or a newer one");
  if (data_of(*kernel) && (kernel->data->flags & kcc::detail::abi::describes_data))
    return add_described_object(*kernel, arguments);
  launch_scope *scope = innermost_scope;
  if (!scope) {
    launch_kernel(*kernel, arguments, nullptr, nullptr);
    return;
  }
  if (++handles::calls(*scope) > 1)
    fail(one_kernel_rule, ", but '", kernel->name, "' is its second");
  kcc::stream *target = handles::target(*scope);
  launch_kernel(*kernel, arguments, handles::shape(*scope),
                target ? &handles::of(*target) : nullptr);
}
