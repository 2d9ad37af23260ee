// What the game answers within a tick is an input like any command, so a recording keeps it and a replay needs no game.
//
// Chunks ask at once, in no set order. So each answer is filed by who asked and by what was asked
// or else by how many times that call had asked.
#pragma once

#include <deque>
#include <map>
#include <mutex>

#include "schedule/task.hpp"

namespace tumult::kernel {

class Answers {
 public:
  /// See `ask_game` in plugin.h.
  tumult_status ask(Task& task, std::uint64_t question, tumult_callback game, std::span<char> answer);

  /// Those kept since this was last called, as bytes for `expect`.
  std::string take();
  /// Has a replay give these. Throws if they are damaged.
  void expect(std::string_view bytes);

  /// Those given while a world is built are always kept, as a recording may begin at any time.
  void finish_building();
  const std::string& from_building() const { return from_building_; }

  bool recording = false;

 private:
  bool building_ = true;
  std::string from_building_;
  std::mutex mutex_;
  std::map<std::uint64_t, std::deque<std::string>> by_question_;
};

}  // namespace tumult::kernel
