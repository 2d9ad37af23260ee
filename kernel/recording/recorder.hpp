// Writes a recording: what is needed to run a world again, and what it published.
#pragma once

#include <filesystem>
#include <fstream>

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
  void write_line(std::string_view json);
  void write_answers(Tick given_in);
  void write_header();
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
  Sampler sampler_;
  Records::Listener listener_;
};

}  // namespace tumult::kernel
