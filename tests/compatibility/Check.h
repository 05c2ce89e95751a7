// The only thing that the programs of this folder need from their test. Objects that are checked in
// call it, so it cannot change.
#pragma once

extern "C" void compatibility_check(bool Holds, const char *File, int Line, const char *Text);

#define CHECK(...) compatibility_check((__VA_ARGS__), __FILE__, __LINE__, #__VA_ARGS__)
