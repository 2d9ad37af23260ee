// What surrounds a save's body: a magic number, the format's version, how the body is packed, and a checksum of all of
// it. docs/saves.md gives the layout.
#pragma once

#include <cereal/archives/portable_binary.hpp>
#include <functional>
#include <optional>
#include <streambuf>
#include <tumult/basics.hpp>

#include "storage/buffer.hpp"

namespace tumult::kernel {

inline constexpr std::uint64_t largest_save = std::uint64_t{16} << 30U;

/// Builds a save in `into`, around the body that `write` gives. The bytes last until `into` is next used.
std::string_view seal_save(Buffer& into, const std::function<void(cereal::PortableBinaryOutputArchive&)>& write);

/// The same with the body compressed as it is written.
std::string seal_compressed(const std::function<void(cereal::PortableBinaryOutputArchive&)>& write);

/// The same save with its body compressed.
std::string compress_save(std::string_view save);

[[noreturn]] inline void throw_damaged(std::string_view how) { throw Error(join("the save is damaged: ", how)); }

/// Whether the bytes begin as a save does.
bool is_save(std::string_view bytes);

/// Reads a save's body. It throws an Error that says what is wrong, and never trusts a count in the input.
class SaveReader : private std::streambuf {
 public:
  explicit SaveReader(std::string_view save);

  template <class T>
  T number() {
    T value{};
    need(sizeof(value));
    (*archive_)(value);
    return value;
  }
  /// Throws unless that many more items of that size are there.
  void need(std::uint64_t count, std::size_t item_bytes = 1) const;
  /// A count of items of that size, and their bytes.
  std::string_view counted(std::size_t item_bytes = 1);
  /// The same for bytes that must be text.
  std::string_view text();
  /// They last as long as the save and this reader do.
  std::string_view bytes(std::uint64_t count);
  bool at_end() const { return gptr() == egptr(); }

  std::uint32_t format = 0;

 private:
  std::string unpacked_;
  std::istream stream_{this};
  std::optional<cereal::PortableBinaryInputArchive> archive_;
};

}  // namespace tumult::kernel
