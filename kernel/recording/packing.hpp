// Packs many lines of a recording into the `data` of one. Unpacking gives back the very same lines, so nothing else
// knows of it. All of a file's blocks are one zstd stream, so each may refer to those before it.
//
// A block is two sections, each a u64 length and its bytes: the entries, and the codes of predicted columns. An
// entry is an EntryHeader, a line, and any bytes that the line is to have as base64 under `data`.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "recording/prediction.hpp"
#include "storage/table.hpp"

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace tumult::kernel {

/// The line with `data` as its last member.
std::string with_data(std::string_view line, std::string_view data);

class Packer {
 public:
  /// A larger line, with its data, must be written as it is.
  static constexpr std::size_t largest_entry = 32U << 20U;

  Packer();

  void add(std::string_view line);
  /// `data` is the cells of `column`, if there is one.
  void add(std::string_view line, std::string_view data, const ColumnStore* column);

  std::size_t waiting_bytes() const { return entries_.size() + codes_.size(); }
  /// The block of all that was added since the last. It lasts until the next.
  std::string_view take_block();

 private:
  struct Predicted {
    std::uint32_t number;
    ColumnPredictor predictor{};
  };

  void compress(std::string& section);

  std::shared_ptr<ZSTD_CCtx_s> context_;
  std::map<const ColumnStore*, Predicted> columns_;
  std::string entries_;
  std::string codes_;
  std::string block_;
};

class Unpacker {
 public:
  Unpacker();

  /// Calls `visit` with each line of the next block. Throws if it is damaged.
  void unpack(std::string_view block, const std::function<void(const std::string& line)>& visit);

 private:
  std::string decompress(std::string_view block);

  std::shared_ptr<ZSTD_DCtx_s> context_;
  std::map<std::uint32_t, ColumnPredictor> predictors_;
};

}  // namespace tumult::kernel
