// How a file of ../wide/kernels meets its twin of everyday_twins.cuh, with its arrays on the GPU.
#pragma once

#include "../wide/workspace.hpp"
#include "inputs.hpp"

namespace bench::gpu {

/// Hands out a copy in device memory of each array of a wide::workspace.
class workspace {
public:
  explicit workspace(double scale) : host_(scale) {}

  [[nodiscard]] int scaled(int usual) const { return host_.scaled(usual); }

  auto input(std::size_t size, const auto &element) { return copy_of(host_.input(size, element)); }

  template <class T = float> std::span<const T> random(std::size_t size, float low, float high) {
    return copy_of(host_.random<T>(size, low, high));
  }

  template <class T = float>
  std::span<T> result(std::size_t size, double error = 0, double outliers = 0) {
    const std::span<T> on_host = host_.result<T>(size, error, outliers);
    const memory<T> on_device(size);
    uploads_.push_back([=] { on_device.owner->copy_from(on_host); });
    downloads_.push_back([=] { on_device.owner->copy_to(on_host); });
    return on_device.span();
  }

  [[nodiscard]] bool agree(const wide::action &ours, const wide::action &theirs) const {
    return host_.agree(results_of(ours), results_of(theirs));
  }

private:
  template <class T> std::span<const T> copy_of(std::span<const T> values) {
    const auto copy = std::make_shared<kcc::buffer<T>>(values.size());
    copy->copy_from(values);
    inputs_.push_back(copy);
    return *copy;
  }

  [[nodiscard]] wide::workspace::values results_of(const wide::action &run) const {
    return host_.results_of([&] {
      for (const wide::action &upload : uploads_)
        upload();
      run();
      for (const wide::action &download : downloads_)
        download();
    });
  }

  wide::workspace host_;
  std::vector<std::shared_ptr<void>> inputs_;
  std::vector<wide::action> uploads_, downloads_;
};

struct job {
  wide::action run;
  std::function<void(twin)> run_twin;
};

/// The twin has a thread for each index below `count`. It takes that, and then these arguments.
template <class... Arguments> auto in_parts(int count, Arguments... arguments) {
  return [=](twin other) { other(blocks_for(count), block, count, wide::plain(arguments)...); };
}

inline bool enter(const char *name, job (*prepare)(workspace &)) {
  everyday_workloads().push_back(
      {name, [=](twin other, bool small) -> contest {
         const auto arrays = std::make_shared<workspace>(small ? 1.0 / 12 : 64);
         const job both = prepare(*arrays);
         const wide::action theirs = [=] { both.run_twin(other); };
         return {both.run, theirs, [=] { return arrays->agree(both.run, theirs); }};
       }});
  return true;
}

} // namespace bench::gpu

using bench::gpu::enter, bench::gpu::in_parts, bench::gpu::job, bench::gpu::workspace;
