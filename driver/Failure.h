#pragma once

#include <cerrno>
#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <string>
#include <system_error>

namespace kcc::detail {

/// A mistake on the command line or a fault of the environment. main() prints it and returns 1.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline Failure systemFailure(const std::string &What, int Code = errno) {
  return Failure(What + ": " + std::generic_category().message(Code));
}

/// Returns the status to exit with.
inline int reportFailure(const std::exception &Error) {
  std::cerr << "kcc: error: " << Error.what() << '\n';
  return EXIT_FAILURE;
}

} // namespace kcc::detail
