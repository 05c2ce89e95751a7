// Records a thread's failure. A trap would be simpler, but leaves a CUDA context unusable.
#include "passes/common/library/Primitives.h"

using namespace kcc::detail::abi;

namespace {

/// Writes as much as fits, always followed by a zero byte.
struct TextWriter {
  char *Next;
  const char *Last;

  void put(char C) {
    if (Next != Last)
      *Next++ = C;
    *Next = 0;
  }

  [[gnu::noinline]] void put(const char *Text) {
    for (*Next = 0; Text && *Text; ++Text)
      put(*Text);
  }

  void putNumber(uint64_t Number, bool IsSigned) {
    if (IsSigned && static_cast<int64_t>(Number) < 0) {
      put('-');
      Number = -Number;
    }
    uint64_t Unit = 1;
    while (Number / Unit >= 10)
      Unit *= 10;
    for (; Unit != 0; Unit /= 10)
      put(static_cast<char>('0' + Number / Unit % 10));
  }
};

/// %s stands for Text, %zu and %zd for the next of the two numbers, and %% for a percent sign.
void formatMessage(TextWriter Out, const char *Format, const char *Text, uint64_t Number,
                   uint64_t NextNumber) {
  for (*Out.Next = 0; *Format; ++Format) {
    const bool Converts = *Format == '%' && Format[1];
    Format += Converts;
    if (!Converts || *Format == '%') {
      Out.put(*Format);
    } else if (*Format == 's') {
      Out.put(Text);
    } else if (*Format == 'z' && Format[1]) {
      Out.putNumber(Number, *++Format == 'd');
      Number = NextNumber;
    }
  }
}

[[gnu::noinline, gnu::cold, clang::minsize]] void writeTexts(failure_record &Record,
                                                             const char *Format, const char *Text,
                                                             uint64_t First, uint64_t Second,
                                                             const char *File) {
  constexpr uint64_t Room = sizeof Record.file - 1;
  uint64_t Length = 0;
  while (File[Length])
    ++Length;
  // Of a long path, the end says most.
  TextWriter{Record.file, Record.file + Room}.put(File + (Length > Room ? Length - Room : 0));
  formatMessage({Record.message, Record.message + sizeof Record.message - 1}, Format, Text, First,
                Second);
}

/// Takes the thread's position as values, so that the caller's context can stay in registers.
[[gnu::noinline, gnu::cold]] failure_record *claim(device_log *Log, uint64_t Tag, uint32_t Line,
                                                   uint32_t BlockX, uint32_t BlockYZ,
                                                   uint32_t ThreadXY, uint32_t ThreadZ) {
  failure_record &Record = Log->failure;
  if (__atomic_exchange_n(&Record.claimed, 1, __ATOMIC_RELAXED) != 0)
    return nullptr;
  if (Record.alarm)
    *Record.alarm = 1;
  Record.line = Line;
  Record.tag = Tag;
  Record.block_idx[0] = BlockX;
  Record.block_idx[1] = BlockYZ >> 16;
  Record.block_idx[2] = BlockYZ & 0xffff;
  Record.thread_idx[0] = ThreadXY >> 16;
  Record.thread_idx[1] = ThreadXY & 0xffff;
  Record.thread_idx[2] = ThreadZ;
  return &Record;
}

} // namespace

KCC_PRIMITIVE [[noreturn]] void kcc_device_stop(const char *Format, const char *Text,
                                                uint64_t First, uint64_t Second, const char *File,
                                                uint32_t Line) {
  const argument_header &Header = *kcc_device_header();
  if (failure_record *Record = claim(Header.log, Header.tag, Line, kcc_device_block_idx(0),
                                     kcc_device_block_idx(1) << 16 | kcc_device_block_idx(2),
                                     kcc_device_thread_idx(0) << 16 | kcc_device_thread_idx(1),
                                     kcc_device_thread_idx(2)))
    writeTexts(*Record, Format, Text, First, Second, File);
  kcc_device_exit();
}
