// Applies a function to each element in a kernel.
#pragma once

#include <kcc/kcc.hpp>

#include <span>
#include <vector>

namespace kcc::detail::test {

template <class Function, class In, class Out>
[[kernel]] void mapKernel(std::span<const In> Inputs, std::span<Out> Outputs) {
  for (std::size_t I : kcc::grid(Inputs.size()))
    Outputs[I] = Function{}(Inputs[I]);
}

/// Runs on many copies of \p Inputs, so that each meets the vector code of a loop on the CPU.
template <class In, class Function> auto mapOnDevice(const std::vector<In> &Inputs, Function) {
  using Out = std::invoke_result_t<Function, In>;
  std::vector<In> Repeated;
  while (Repeated.size() < 256)
    Repeated.insert(Repeated.end(), Inputs.begin(), Inputs.end());
  std::vector<Out> Outputs(Repeated.size());
  mapKernel<Function, In, Out>(Repeated, Outputs);
  Outputs.resize(Inputs.size());
  return Outputs;
}

template <class In, class Function> auto onDevice(In Input, Function F) {
  return mapOnDevice(std::vector{Input}, F).front();
}

} // namespace kcc::detail::test
