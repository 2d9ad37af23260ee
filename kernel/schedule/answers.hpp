// What the game answers within a tick is an input like any command, so a recording keeps it and a replay needs no game.
//
// Chunks ask at once, in no set order. So each answer is filed by who asked and how many times that call had asked.
#pragma once

#include <deque>
#include <map>
#include <mutex>

#include "schedule/task.hpp"

namespace tumult::kernel {

class Answers {
 public:
  /// See `ask_game` in plugin.h.
  tumult_status ask(Task& task, tumult_callback game, std::span<char> answer);

  /// Those kept since this was last called, as bytes for `expect`.
  std::string take();
  /// Has a replay give these. Throws if they are damaged.
  void expect(std::string_view bytes);

  bool recording = false;

 private:
  std::mutex mutex_;
  std::map<std::uint64_t, std::deque<std::string>> by_question_;
};

}  // namespace tumult::kernel
