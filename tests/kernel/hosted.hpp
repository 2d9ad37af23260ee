// Worlds whose plugins the test itself passes, as a game would.
#pragma once

#include <functional>
#include <tumult/index.hpp>
#include <tumult/plugin.hpp>

#include "kernel/worlds.hpp"

namespace kernel_tests {

using tumult::Call;
using tumult::Json;
using tumult::Row;
using tumult::Symbol;
using tumult::Table;

/// What the plugins `first` and `second` declare. It must outlast its worlds.
struct Game {
  using Declare = std::function<void(tumult::Setup&)>;

  template <Declare Game::*declare>
  struct Plugin {
    explicit Plugin(tumult::Setup& setup) {
      if (setup.host<Game>()->*declare) (setup.host<Game>()->*declare)(setup);
    }
  };

  Options options(const std::string& text = "{}", std::uint32_t flags = 0, std::uint32_t threads = 1) {
    static constexpr tumult_plugin one = tumult::describe_plugin<Plugin<&Game::first>>("first", "", "");
    static constexpr tumult_plugin two = tumult::describe_plugin<Plugin<&Game::second>>("second", "", "");
    return {.text = text, .threads = threads, .flags = flags, .plugins = {&one, &two}, .host = this};
  }

  Declare first;
  Declare second{};
};

}  // namespace kernel_tests
