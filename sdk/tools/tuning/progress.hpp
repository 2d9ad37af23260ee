// Shows on standard error how far a long job has got: a bar on a terminal, and a line now and then in a log.
#pragma once

#include <fmt/core.h>

#include <chrono>

#include "common/system.hpp"
#include "common/terminal.hpp"

namespace tumult::tools {

class Progress {
 public:
  Progress(std::size_t total, std::string noun, bool shown = true)
      : total_(total), noun_(std::move(noun)), shown_(shown) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { wipe(); }

  void advance() {
    constexpr std::size_t width = 30;
    ++done_;
    const double elapsed = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    if (!shown_ || elapsed - last_shown_ < (bar_ ? 0.1 : 10)) return;
    last_shown_ = elapsed;
    const double left = elapsed * static_cast<double>(total_ - done_) / static_cast<double>(done_);
    const std::string figures = fmt::format("{} of {} {}, {} left", done_, total_, noun_, clock_text(left));
    std::string bar;
    for (std::size_t cell = 0; cell < width; ++cell) bar += cell * total_ < done_ * width ? "█" : "░";
    std::fputs((bar_ ? fmt::format("\r{} {}\x1b[K", bar, figures) : figures + "\n").c_str(), stderr);
  }

  /// Prints a failure in the bar's place, unless so many have been that more would say nothing new.
  void report(std::string_view failure) {
    constexpr std::size_t most_printed = 10;
    wipe();
    if (++failures_ <= most_printed) print_error(failure);
  }

 private:
  void wipe() const {
    if (bar_ && shown_) std::fputs("\r\x1b[K", stderr);
  }

  std::size_t total_;
  std::string noun_;
  bool shown_;
  bool bar_ = is_terminal(stderr);
  std::size_t done_ = 0;
  std::size_t failures_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double last_shown_ = 0;
};

}  // namespace tumult::tools
