#include "recording/packing.hpp"

#include <zstd.h>

#include <utility>

#include "bytes.hpp"

namespace tumult::kernel {
namespace {

constexpr std::size_t largest_block = 2 * Packer::largest_entry;
/// Prediction keeps eleven times a column's size, so a larger one is left to zstd.
constexpr std::size_t largest_predicted = 1U << 20U;
constexpr int window_bits = 22;

struct EntryHeader {
  enum Form : std::uint32_t { bare, followed_by_data, predicted };

  Form form;
  std::uint32_t line_bytes;
  std::uint32_t data_bytes = 0;
  std::uint32_t column = 0;  // These two are for predicted data, whose code lies in the second section.
  std::uint32_t code_bytes = 0;
};

template <class Plain>
std::string_view bytes_of_one(const Plain& plain) {
  return bytes_of(std::span(&plain, 1));
}

[[noreturn]] void throw_bad_block() { throw Error("these packed lines are damaged"); }

std::string_view take_bytes(std::string_view& from, std::uint64_t count) {
  if (count > from.size()) throw_bad_block();
  const std::string_view taken = from.substr(0, count);
  from.remove_prefix(count);
  return taken;
}

template <class Plain>
Plain take_one(std::string_view& from) {
  Plain plain{};
  std::memcpy(&plain, take_bytes(from, sizeof(plain)).data(), sizeof(plain));
  return plain;
}

}  // namespace

std::string with_data(std::string_view line, std::string_view data) {
  return join(line.substr(0, line.size() - 1), R"(,"data":")", to_base64(data), "\"}");
}

Packer::Packer() : context_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  if (!context_) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_windowLog, window_bits);
}

void Packer::add(std::string_view line) {
  entries_.append(bytes_of_one(EntryHeader{EntryHeader::bare, static_cast<std::uint32_t>(line.size())})).append(line);
}

void Packer::add(std::string_view line, std::string_view data, const ColumnStore* column) {
  EntryHeader header{EntryHeader::followed_by_data, static_cast<std::uint32_t>(line.size()),
                     static_cast<std::uint32_t>(data.size())};
  if (column != nullptr && column->type == TUMULT_F32 && data.size() <= largest_predicted) {
    Predicted& known =
        columns_.try_emplace(column, Predicted{static_cast<std::uint32_t>(columns_.size())}).first->second;
    const std::size_t before = codes_.size();
    known.predictor.encode(std::exchange(data, {}), codes_);
    header.form = EntryHeader::predicted;
    header.column = known.number;
    header.code_bytes = static_cast<std::uint32_t>(codes_.size() - before);
  }
  entries_.append(bytes_of_one(header)).append(line).append(data);
}

std::string_view Packer::take_block() {
  block_.clear();
  compress(entries_);
  compress(codes_);
  return block_;
}

/// Each section is flushed by itself, so that zstd fits its codes to that section's bytes.
void Packer::compress(std::string& section) {
  section.insert(0, bytes_of_one(std::uint64_t{section.size()}));
  ZSTD_inBuffer in{section.data(), section.size(), 0};
  for (std::size_t left = 1; left != 0 || in.pos < in.size;) {
    const std::size_t written = block_.size();
    block_.resize(written + ZSTD_compressBound(in.size - in.pos) + left);
    ZSTD_outBuffer out{block_.data(), block_.size(), written};
    left = ZSTD_compressStream2(context_.get(), &out, &in, ZSTD_e_flush);
    if (ZSTD_isError(left) != 0) throw Error(join("cannot compress the recording: ", ZSTD_getErrorName(left)));
    block_.resize(out.pos);
  }
  empty_out(section);
}

Unpacker::Unpacker() : context_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
  if (!context_) throw std::bad_alloc();
  ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, window_bits);
}

std::string Unpacker::decompress(std::string_view block) {
  std::string plain;
  ZSTD_inBuffer in{block.data(), block.size(), 0};
  ZSTD_outBuffer out{nullptr, 0, 0};
  while (in.pos < in.size || out.pos == out.size) {
    if (out.pos > largest_block) throw_bad_block();
    plain.resize(2 * out.pos + ZSTD_DStreamOutSize());
    out = {plain.data(), plain.size(), out.pos};
    if (ZSTD_isError(ZSTD_decompressStream(context_.get(), &out, &in)) != 0) throw_bad_block();
  }
  plain.resize(out.pos);
  return plain;
}

void Unpacker::unpack(std::string_view block, const std::function<void(const std::string& line)>& visit) {
  const std::string plain = decompress(block);
  std::string_view rest = plain;
  const auto section = [&rest] {
    const auto length = take_one<std::uint64_t>(rest);
    return take_bytes(rest, length);
  };
  std::string_view entries = section();
  std::string_view codes = section();
  while (!entries.empty()) {
    const auto header = take_one<EntryHeader>(entries);
    const std::string_view line = take_bytes(entries, header.line_bytes);
    if (header.form == EntryHeader::bare) {
      visit(std::string(line));
    } else if (header.form == EntryHeader::followed_by_data) {
      visit(with_data(line, take_bytes(entries, header.data_bytes)));
    } else {
      if (header.data_bytes > largest_predicted) throw_bad_block();
      const std::string_view code = take_bytes(codes, header.code_bytes);
      visit(with_data(line, predictors_[header.column].decode(code, header.data_bytes / sizeof(float))));
    }
  }
}

}  // namespace tumult::kernel
