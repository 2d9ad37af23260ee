// Writes a recording: what is needed to run a world again, and what it published.
#pragma once

#include <filesystem>
#include <fstream>

#include "recording/packing.hpp"
#include "recording/paths.hpp"
#include "recording/sampler.hpp"
#include "world.hpp"

namespace tumult::kernel {

class Recorder final : public Observer {
 public:
  /// Throws if the file cannot be made.
  Recorder(World& world, std::string path, std::uint32_t hash_every);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder() override;

  /// Writes the last line. Throws if anything could not be written.
  void finish();

  void after_tick() override;
  void commanded(std::string_view method, Value params) override;
  void committed(const ColumnStore& column) override;
  void loaded() override;

 private:
  template <class Fill>
  void write(const char* topic, Fill&& fill);
  /// The same for a line that has bytes under `data`. They are the cells of `column`, if there is one.
  template <class Fill>
  void write(const char* topic, std::string_view data, const ColumnStore* column, Fill&& fill);
  template <class Fill>
  const std::string& make_line(const char* topic, Fill&& fill);
  void write_line(std::string_view json);
  /// Whether a line of this size is to be packed. If not, those that were are written first.
  bool packs(std::size_t bytes);
  void count_input(std::size_t bytes);
  void write_block();
  void write_to_file(std::string_view line);
  void write_answers(Tick given_in);
  void write_load(std::string_view answers);
  void write_header();
  void write_game();
  void write_hash();

  World& world_;
  std::string path_;
  std::filesystem::path unfinished_;  // Where it is written meanwhile, if an older recording is to be replaced.
  PortablePaths paths_;
  std::uint32_t hash_every_;
  Tick next_hash_ = 0;
  std::ofstream file_;
  int write_error_ = 0;
  Json line_;
  std::size_t input_bytes_ = 0;
  std::optional<Packer> packer_;  // Once the game has given enough input.
  Tick ticks_in_block_ = 0;
  Sampler sampler_;
  Records::Listener listener_;
};

}  // namespace tumult::kernel
