#pragma once

#include <span>

constexpr int Edition = 1;

/// What a kernel saw of its build.
struct Facts {
  int Edition;
  int TextBytes;
  bool IsAfterCxx20;
  bool IsRelease;
  bool IsForLibrary;
};

using Probe = void(std::span<Facts> Out);
