#pragma once

#include <span>

/// y += a * x. Only the definition says [[kernel]], so any compiler can read this.
void saxpy(float a, std::span<const float> x, std::span<float> y);
