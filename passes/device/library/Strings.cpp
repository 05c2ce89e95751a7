// The C functions behind std::equal, std::string_view and their like.
#include <stddef.h>

extern "C" {

int memcmp(const void *Left, const void *Right, size_t Count) {
  const auto *A = static_cast<const unsigned char *>(Left);
  const auto *B = static_cast<const unsigned char *>(Right);
  for (size_t I = 0; I < Count; ++I)
    if (A[I] != B[I])
      return A[I] - B[I];
  return 0;
}

int bcmp(const void *Left, const void *Right, size_t Count) { return memcmp(Left, Right, Count); }

const void *memchr(const void *Bytes, int Wanted, size_t Count) {
  const auto *Next = static_cast<const unsigned char *>(Bytes);
  for (; Count != 0; --Count, ++Next)
    if (*Next == static_cast<unsigned char>(Wanted))
      return Next;
  return nullptr;
}

size_t strlen(const char *Text) {
  size_t Length = 0;
  while (Text[Length])
    ++Length;
  return Length;
}

int strncmp(const char *Left, const char *Right, size_t Count) {
  for (size_t I = 0; I < Count; ++I)
    if (Left[I] != Right[I] || !Left[I])
      return static_cast<unsigned char>(Left[I]) - static_cast<unsigned char>(Right[I]);
  return 0;
}

int strcmp(const char *Left, const char *Right) { return strncmp(Left, Right, ~size_t{0}); }
}
