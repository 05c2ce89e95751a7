// How kcc's own headers report a broken precondition.
#pragma once

#include <kcc/error.hpp>

/// Throws on the host. In device code the compiler makes it end the thread instead.
extern "C" [[noreturn, gnu::noinline]] inline void kcc_device_fail(const char *message) {
  throw kcc::error(message);
}
