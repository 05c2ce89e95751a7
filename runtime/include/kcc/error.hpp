#pragma once

#include <kcc/detail/api.hpp>

#include <stdexcept>

namespace kcc {

/// A wrong launch, a kernel's failure, or a fault of the device or its driver.
class KCC_API error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

} // namespace kcc
