// The loop that runs a chain. chain_loops.cpp includes it once for each width, as `vector_bytes`, in a namespace of its
// own. A template would not do: GCC chooses a comparison's instructions where the text stands, not where it is used.

using Floats = float __attribute__((vector_size(vector_bytes)));
using Masks = std::int32_t __attribute__((vector_size(vector_bytes)));
using Bytes = std::uint8_t __attribute__((vector_size(vector_bytes)));

constexpr std::size_t lanes = vector_bytes / sizeof(float);
constexpr std::size_t registers = 8;
constexpr std::size_t tile_rows = lanes * registers;

/// The running value of a tile of rows.
struct Tile {
  Floats parts[registers];
};

template <bool uniform>
[[gnu::always_inline]] inline void read(const float* in, std::size_t first, Tile& tile) {
#pragma GCC unroll 8
  for (std::size_t part = 0; part < registers; ++part) {
    Floats values = *in - Floats{};
    if constexpr (!uniform) __builtin_memcpy(&values, in + first + part * lanes, sizeof(values));
    tile.parts[part] = values;
  }
}

[[gnu::always_inline]] inline void write(const Tile& tile, float* out) {
#pragma GCC unroll 8
  for (std::size_t part = 0; part < registers; ++part) {
    const Floats values = tile.parts[part];
    __builtin_memcpy(out + part * lanes, &values, sizeof(values));
  }
}

/// Stores four vectors of masks as a byte each. They are merged into one, whose bytes are then put in order: first
/// within each sixteen, and then by fours.
template <std::size_t... byte, std::size_t... word>
[[gnu::always_inline]] inline void write_flags(const Masks* masks, Flag* out, std::index_sequence<byte...>,
                                               std::index_sequence<word...>) {
  const auto merged = Bytes((masks[0] & 1) | (masks[1] & 1 << 8) | (masks[2] & 1 << 16) | (masks[3] & 1 << 24));
  const auto fours = Masks(__builtin_shufflevector(merged, merged, (byte / 16 * 16 + byte % 4 * 4 + byte % 16 / 4)...));
  const Masks flags = __builtin_shufflevector(fours, fours, (word % (lanes / 4) * 4 + word / (lanes / 4))...);
  __builtin_memcpy(out, &flags, sizeof(flags));
}

template <Operation operation, bool uniform, bool swapped>
[[gnu::always_inline]] inline void operate(const BoundLink& link, std::size_t first, Tile& tile) {
  Tile other;
  read<uniform>(link.in, first, other);
  [[maybe_unused]] Masks masks[registers];
#pragma GCC unroll 8
  for (std::size_t part = 0; part < registers; ++part) {
    const Floats a = swapped ? other.parts[part] : tile.parts[part];
    const Floats b = swapped ? tile.parts[part] : other.parts[part];
    if constexpr (operation == Operation::add) tile.parts[part] = a + b;
    if constexpr (operation == Operation::subtract) tile.parts[part] = a - b;
    if constexpr (operation == Operation::multiply) tile.parts[part] = a * b;
    if constexpr (operation == Operation::divide) tile.parts[part] = a / b;
    if constexpr (operation == Operation::least) tile.parts[part] = a < b ? a : b;
    if constexpr (operation == Operation::most) tile.parts[part] = a > b ? a : b;
    if constexpr (operation == Operation::less) masks[part] = a < b;
    if constexpr (operation == Operation::at_most) masks[part] = a <= b;
    if constexpr (operation == Operation::equal) masks[part] = a == b;
    if constexpr (operation == Operation::differs) masks[part] = a != b;
  }
  if constexpr (operation >= Operation::less) {
    Flag* const out = static_cast<Flag*>(link.out) + first;
    write_flags(masks, out, std::make_index_sequence<vector_bytes>(), std::make_index_sequence<lanes>());
    write_flags(masks + 4, out + vector_bytes, std::make_index_sequence<vector_bytes>(),
                std::make_index_sequence<lanes>());
  }
}

/// A sum is finite only if all its terms are. One that merely overflows costs time, and changes no result.
[[gnu::always_inline]] inline void note_infinities(const Tile& tile, Masks& doubts) {
  const Floats* const x = tile.parts;
  const Floats sum = ((x[0] + x[1]) + (x[2] + x[3])) + ((x[4] + x[5]) + (x[6] + x[7]));
  doubts |= Masks(sum * 0) & INT32_MAX;
}

[[gnu::always_inline]] inline void note_zeros(const Tile& tile, Masks& doubts) {
#pragma GCC unroll 8
  for (const Floats& part : tile.parts) doubts |= part == 0;
}

inline bool run_chain(std::span<const BoundLink> links, std::size_t count) {
  Masks doubts{};
  Tile tile{};
  for (std::size_t next = 0; next < count; next += tile_rows) {
    // The last tile overlaps the one before, which does no harm: no link writes what the chain starts from.
    const std::size_t first = next + tile_rows <= count ? next : count - tile_rows;
    for (const BoundLink& link : links) {
      switch (link.code) {
        TUMULT_LINK_CASES(add)
        TUMULT_LINK_CASES(subtract)
        TUMULT_LINK_CASES(multiply)
        TUMULT_LINK_CASES(divide)
        TUMULT_LINK_CASES(least)
        TUMULT_LINK_CASES(most)
        TUMULT_LINK_CASES(less)
        TUMULT_LINK_CASES(at_most)
        TUMULT_LINK_CASES(equal)
        TUMULT_LINK_CASES(differs)
        case link_code(LinkKind::load): read<false>(link.in, first, tile); break;
        case link_code(LinkKind::store): write(tile, static_cast<float*>(link.out) + first); break;
        case link_code(LinkKind::check_finite): note_infinities(tile, doubts); break;
        case link_code(LinkKind::check_divisor): note_zeros(tile, doubts); break;
        default: __builtin_unreachable();
      }
    }
  }
  std::int32_t any = 0;
  for (std::size_t lane = 0; lane < lanes; ++lane) any |= doubts[lane];
  return any == 0;
}
