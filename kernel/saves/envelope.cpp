#include "saves/envelope.hpp"

#include <zstd.h>

#include <bit>
#include <tumult/basics.hpp>

#include "bytes.hpp"

namespace tumult::kernel {
namespace {

static_assert(std::endian::native == std::endian::little, "hashes and snapshots take cells as little-endian bytes");

constexpr std::uint32_t save_format = 2;
enum Packing : std::uint32_t { plain, zstd };

struct Header {
  std::array<char, 8> magic{'T', 'U', 'M', 'U', 'L', 'T', '\r', '\n'};
  std::uint32_t format = save_format;
  std::uint32_t packing = plain;
  std::uint64_t body_bytes = 0;  // Before packing.
  std::uint64_t checksum = 0;    // Of the stored body, seeded with that of the fields above.
};
static_assert(sizeof(Header) == 32);

std::uint64_t checksum_of(const Header& header, std::string_view stored) {
  return checksum(stored, checksum({reinterpret_cast<const char*>(&header), offsetof(Header, checksum)}));
}

void write_header(char* save, Packing packing, std::size_t body_bytes, std::size_t stored_bytes) {
  Header header{.packing = packing, .body_bytes = body_bytes};
  header.checksum = checksum_of(header, {save + sizeof(header), stored_bytes});
  std::memcpy(save, &header, sizeof(header));
}

Header checked_header(std::string_view save) {
  Header header;
  if (!is_save(save)) throw Error("this is not a Tumult save");
  if (save.size() < sizeof(header)) throw Error("the save is cut short");
  std::memcpy(&header, save.data(), sizeof(header));
  if (header.format > save_format) {
    throw Error(join("the save is in format ", std::to_string(header.format),
                     ", from a newer Tumult; this one reads up to ", std::to_string(save_format)));
  }
  if (header.checksum != checksum_of(header, save.substr(sizeof(header))) || header.packing > zstd) {
    throw Error("the save is damaged or cut short: its checksum is wrong");
  }
  return header;
}

/// Grows with what really comes out, so that a false length costs nothing.
std::string decompressed(std::string_view stored, std::uint64_t body_bytes) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  ZSTD_inBuffer in{stored.data(), stored.size(), 0};
  std::string body;
  ZSTD_outBuffer out{nullptr, 0, 0};
  std::size_t left = 1;
  while (left != 0 && out.pos == body.size() && body.size() <= body_bytes && body_bytes <= largest_save) {
    body.resize(std::min<std::uint64_t>(body_bytes + 1, 4 * std::max(body.size(), stored.size() + 1)));
    out = {body.data(), body.size(), out.pos};
    left = ZSTD_decompressStream(context.get(), &out, &in);
    if (ZSTD_isError(left) != 0) break;
  }
  if (left != 0 || out.pos != body_bytes) throw Error("the save is damaged: it does not decompress");
  body.resize(out.pos);
  return body;
}

/// A stream into a Buffer, after room for the header.
class BufferStream : public std::streambuf {
 public:
  explicit BufferStream(Buffer& buffer) : buffer_(buffer) { buffer_.reserve(size_, 0); }
  std::size_t size() const { return size_; }

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    buffer_.reserve(size_ + count, size_);
    std::copy_n(bytes, count, buffer_.data() + size_);
    size_ += count;
    return count;
  }

  Buffer& buffer_;
  std::size_t size_ = sizeof(Header);
};

/// A stream that compresses as it goes, after room for the header.
class PackingStream : public std::streambuf {
 public:
  PackingStream() {
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, fast_level);
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_hashLog, remembered_bits);
  }

  std::string finish() {
    pack({}, ZSTD_e_end);
    write_header(packed_.data(), zstd, body_bytes_, packed_.size() - sizeof(Header));
    packed_.shrink_to_fit();
    return std::move(packed_);
  }

 private:
  static constexpr int fast_level = 1;
  /// That level's own table of matches is too small for a column that repeats thousands of symbols.
  static constexpr int remembered_bits = 17;

  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    body_bytes_ += count;
    pack({bytes, static_cast<std::size_t>(count)}, ZSTD_e_continue);
    return count;
  }

  void pack(std::string_view bytes, ZSTD_EndDirective directive) {
    ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
    for (std::size_t left = 1; directive == ZSTD_e_end ? left != 0 : in.pos < in.size;) {
      ZSTD_outBuffer out{piece_.data(), piece_.size(), 0};
      left = ZSTD_compressStream2(context_.get(), &out, &in, directive);
      if (ZSTD_isError(left) != 0) throw Error(join("cannot compress the save: ", ZSTD_getErrorName(left)));
      packed_.append(piece_.data(), out.pos);
    }
  }

  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
  std::array<char, 16384> piece_{};
  std::string packed_ = std::string(sizeof(Header), '\0');
  std::size_t body_bytes_ = 0;
};

}  // namespace

bool is_save(std::string_view bytes) {
  constexpr Header header;
  return bytes.starts_with({header.magic.data(), header.magic.size()});
}

std::string_view seal_save(Buffer& into, const std::function<void(cereal::PortableBinaryOutputArchive&)>& write) {
  BufferStream bytes(into);
  std::ostream stream(&bytes);
  cereal::PortableBinaryOutputArchive archive(stream);
  write(archive);
  const std::size_t body_bytes = bytes.size() - sizeof(Header);
  if (body_bytes > largest_save) throw Error("the save would be larger than the limit of 16 GB");
  write_header(into.data(), plain, body_bytes, body_bytes);
  return {into.data(), bytes.size()};
}

std::string seal_compressed(const std::function<void(cereal::PortableBinaryOutputArchive&)>& write) {
  PackingStream bytes;
  std::ostream stream(&bytes);
  cereal::PortableBinaryOutputArchive archive(stream);
  write(archive);
  return bytes.finish();
}

std::string compress_save(std::string_view save) {
  PackingStream bytes;
  bytes.sputn(save.data() + sizeof(Header), static_cast<std::streamsize>(save.size() - sizeof(Header)));
  return bytes.finish();
}

SaveReader::SaveReader(std::string_view save) {
  const Header header = checked_header(save);
  format = header.format;
  std::string_view body = save.substr(sizeof(header));
  if (header.packing == zstd) body = unpacked_ = decompressed(body, header.body_bytes);
  char* const first = const_cast<char*>(body.data());  // A streambuf only reads through these.
  setg(first, first, first + body.size());
  need(1);
  archive_.emplace(stream_);
}

void SaveReader::need(std::uint64_t count, std::size_t item_bytes) const {
  if (count > static_cast<std::uint64_t>(egptr() - gptr()) / item_bytes) {
    throw Error("the save is damaged: it holds less than it says");
  }
}

std::string_view SaveReader::counted(std::size_t item_bytes) {
  const auto count = number<std::uint64_t>();
  need(count, item_bytes);
  return bytes(count * item_bytes);
}

std::string_view SaveReader::text() {
  const std::string_view letters = counted();
  if (valid_text_length(letters) != letters.size()) throw_damaged("a name in it is not text");
  return letters;
}

std::string_view SaveReader::bytes(std::uint64_t count) {
  need(count);
  setg(eback(), gptr() + count, egptr());
  return {gptr() - count, count};
}

}  // namespace tumult::kernel
