// What OtherFile.cpp defines.
#pragma once

#include "HeaderKernels.h"

/// A kernel, declared without the attribute.
void negateElsewhere(std::span<int> Values);
void callPrivateKernelsElsewhere(std::span<int> Values);
