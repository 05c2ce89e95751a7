// Looks keys up in a half-full hash table with linear probing. Half of the keys are absent.
#ifdef ISPC
// clang-format off
struct slot { uint32 key; int value; };

static inline uint32 mix(uint32 key) {
  key = (key ^ key >> 16) * 0x85ebca6bu;
  key = (key ^ key >> 13) * 0xc2b2ae35u;
  return key ^ key >> 16;
}

export void kernel(uniform int first, uniform int end, uniform int slots,
                   const uniform slot table[], const uniform uint32 keys[], uniform int values[]) {
  foreach (i = first ... end) {
    const uint32 key = keys[i];
    int at = mix(key) & (slots - 1);
    uint32 found = table[at].key;
    while (found != key && found != 0) {
      at = (at + 1) & (slots - 1);
      found = table[at].key;
    }
    int value = -1;
    if (found == key) value = table[at].value;
    values[i] = value;
  }
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

constexpr std::uint32_t no_key = 0;

struct slot {
  std::uint32_t key = no_key;
  int value = 0;
};

/// MurmurHash3's finaliser.
std::uint32_t mix(std::uint32_t key) {
  key = (key ^ key >> 16) * 0x85ebca6bu;
  key = (key ^ key >> 13) * 0xc2b2ae35u;
  return key ^ key >> 16;
}

/// The key's slot, or the empty one where it would go. The table's size is a power of two.
std::size_t probe(std::span<const slot> table, std::uint32_t key) {
  const std::size_t mask = table.size() - 1;
  std::size_t at = mix(key) & mask;
  while (table[at].key != key && table[at].key != no_key)
    at = (at + 1) & mask;
  return at;
}

[[kernel]] void hash_lookup(std::span<const slot> table, std::span<const std::uint32_t> keys,
                            std::span<int> values) {
  EACH(i, keys.size()) {
    const slot &found = table[probe(table, keys[i])];
    values[i] = found.key == keys[i] ? found.value : -1;
  }
}

const bool entered = enter("hash_lookup", [](workspace &memory) -> job {
  const int count = memory.scaled(1 << 17), slots = 1 << 16;
  std::vector<slot> filled(slots);
  for (std::uint32_t key = 1; key < slots; key += 2)
    filled[probe(filled, key)] = {key, static_cast<int>(key / 2)};
  const auto table = memory.input(slots, [&](std::size_t i) { return filled[i]; });
  const auto keys = memory.random<std::uint32_t>(count, 1, slots);
  const auto values = memory.result<int>(count);
  return {[=] { hash_lookup(table, keys, values); }, in_parts(count, slots, table, keys, values)};
});

} // namespace
#endif
