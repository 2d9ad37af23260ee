// The loop that runs a chain. chain_loops.cpp includes it once for each width, as `vector_bytes`, in a namespace of its
// own. A template would not do: GCC chooses a comparison's instructions where the text stands, not where it is used.

using Floats = float __attribute__((vector_size(vector_bytes)));
using Masks = std::int32_t __attribute__((vector_size(vector_bytes)));
using Halves = std::uint16_t __attribute__((vector_size(vector_bytes)));
using Bytes = std::uint8_t __attribute__((vector_size(vector_bytes)));

constexpr std::size_t lanes = vector_bytes / sizeof(float);
constexpr std::size_t registers = 8;
constexpr std::size_t tile_rows = lanes * registers;

/// The running value of a tile of rows.
struct Tile {
  Floats parts[registers];
};

/// Where a tile's rows are, in each slot.
struct Slots {
  const void* const* views;
  std::size_t first = 0;

  template <class T>
  [[gnu::always_inline]] T* cells(std::uint32_t slot) const {
    return static_cast<T*>(const_cast<void*>(views[slot])) + first;
  }
};

template <bool uniform>
[[gnu::always_inline]] inline void read(const Operand& operand, const Slots& slots, Tile& tile) {
  const float* const in = !uniform             ? slots.cells<const float>(operand.slot)
                          : operand.constant() ? &operand.value.f32
                                               : static_cast<const float*>(slots.views[operand.slot]);
#pragma GCC unroll 8
  for (std::size_t part = 0; part < registers; ++part) {
    Floats values = *in - Floats{};
    if constexpr (!uniform) __builtin_memcpy(&values, in + part * lanes, sizeof(values));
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
template <std::size_t... byte, std::size_t... half, std::size_t... word>
[[gnu::always_inline]] inline void write_flags(const Masks* masks, Flag* out, std::index_sequence<byte...>,
                                               std::index_sequence<half...>, std::index_sequence<word...>) {
  const Halves even = __builtin_shufflevector(Halves(masks[0]), Halves(masks[2]), (half + half % 2 * 2 * lanes)...);
  const Halves odd = __builtin_shufflevector(Halves(masks[1]), Halves(masks[3]), (half + half % 2 * 2 * lanes)...);
  const Bytes merged = __builtin_shufflevector(Bytes(even), Bytes(odd), (byte + byte % 2 * vector_bytes)...) & 1;
  const auto fours = Masks(__builtin_shufflevector(merged, merged, (byte / 16 * 16 + byte % 4 * 4 + byte % 16 / 4)...));
  const Masks flags = __builtin_shufflevector(fours, fours, (word % (lanes / 4) * 4 + word / (lanes / 4))...);
  __builtin_memcpy(out, &flags, sizeof(flags));
}

template <Operation operation, bool uniform, bool swapped>
[[gnu::always_inline]] inline void operate(const Link& link, const Slots& slots, Tile& tile) {
  Tile other;
  read<uniform>(link.in, slots, other);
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
    Flag* const out = slots.cells<Flag>(link.out);
#pragma GCC unroll 2
    for (std::size_t part = 0; part < registers; part += 4) {
      write_flags(masks + part, out + part * lanes, std::make_index_sequence<vector_bytes>(),
                  std::make_index_sequence<2 * lanes>(), std::make_index_sequence<lanes>());
    }
  }
}

/// A sum is finite only if all its terms are. One that merely overflows costs time, and changes no result.
[[gnu::always_inline]] inline void note_infinities(const Tile& tile, Floats& checked) {
  const Floats* const x = tile.parts;
  checked += ((x[0] + x[1]) + (x[2] + x[3])) + ((x[4] + x[5]) + (x[6] + x[7]));
}

/// A float with every bit set is not a number.
[[gnu::always_inline]] inline void note_zeros(const Tile& tile, Floats& checked) {
#pragma GCC unroll 8
  for (const Floats& part : tile.parts) checked = Floats(Masks(checked) | (part == 0));
}

/// Each link jumps straight to the next one's loop. With a `switch` in a `for`, a chain takes a sixth longer.
inline bool run_chain(std::span<const Link> links, const void* const* views, std::size_t count) {
  static const void* const loops[] = {TUMULT_EACH_OPERATION(TUMULT_OPERATION_LABELS) && load, &&store, &&check_finite,
                                      &&check_divisor, &&end};
  if (count == 0) {
    for (const Link& each : links) each.loop = loops[each.code];
    return true;
  }
  Floats checked{};
  Tile tile{};
  Slots slots{views};
  const Link* link = links.data();
  goto * link->loop;

  TUMULT_EACH_OPERATION(TUMULT_OPERATION_LOOPS)
  TUMULT_LINK_LOOP(load, read<false>(link->in, slots, tile))
  TUMULT_LINK_LOOP(store, write(tile, slots.cells<float>(link->out)))
  TUMULT_LINK_LOOP(check_finite, note_infinities(tile, checked))
  TUMULT_LINK_LOOP(check_divisor, note_zeros(tile, checked))
end:
  if (slots.first + tile_rows < count) {
    // The last tile overlaps the one before, which does no harm: no link writes what the chain starts from.
    slots.first = std::min(slots.first + tile_rows, count - tile_rows);
    link = links.data();
    goto * link->loop;
  }
  const Masks doubts = checked * 0 != 0;
  std::int32_t any = 0;
  for (std::size_t lane = 0; lane < lanes; ++lane) any |= doubts[lane];
  return any == 0;
}
