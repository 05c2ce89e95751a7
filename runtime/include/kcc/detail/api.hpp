#pragma once

// Marks what libkcc exports. Stored object files call these, so a signature never changes, and
// takes no standard container, whose layout depends on the caller's flags.
#define KCC_API [[gnu::visibility("default")]]
