// Tells a run at the terminal. It knows no game: it prints the `text` of records, and sums up the declared series.
#pragma once

#include <map>
#include <tumult/host.hpp>

#include "cli/sparkline.hpp"
#include "common/terminal.hpp"

namespace tumult::tools {

class Narrator {
 public:
  Narrator(const World& world, bool tells_story);

  /// Listens to a world that goes on from the last one.
  void attend(const World& world);
  /// Takes the records published since it last did.
  void follow(const World& world);
  /// Prints the closing summary.
  void conclude(const World& world, double seconds_taken) const;

 private:
  struct Chart {
    Document view;
    std::vector<std::string> names;  // In order of appearance.
    std::map<std::string, Sparkline> lines;
  };

  static void plot(Chart& chart, Value record);

  Document description_;
  std::map<std::string, TextStyle, std::less<>> told_;  // By topic.
  std::vector<Chart> charts_;
  Tick first_tick_;
  bool tells_story_;
};

/// Prints the time that each system took.
void print_profile(const World& world);

}  // namespace tumult::tools
