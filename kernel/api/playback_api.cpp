// The function of recording.h that needs the link too.
#include <tumult/recording.h>

#include "api/session.hpp"
#include "recording/replay.hpp"

using namespace tumult::kernel;

tumult_status tumult_open_recording(const char* path, const tumult_options* options, const tumult_link_options* link,
                                    tumult_world** world, const char** json) {
  thread_local tumult::Json verdict;
  return hosting([&] {
    *non_null(world, "place for the world") = nullptr;
    non_null(json, "place for the answer");
    std::unique_ptr<tumult_world> held;
    const auto hold = [&](std::unique_ptr<World> built) -> World& {
      held = std::make_unique<tumult_world>(std::move(built));
      if (tumult_listen(held.get(), link) != TUMULT_OK) throw tumult::Error(tumult_error());
      return *held->world;
    };
    verdict.clear();
    try {
      replay(non_null(path, "path"), source_of(options), run_options_of(options), hold, verdict);
    } catch (const Failure&) {
      if (!held) throw;
      verdict.raw(R"({"finished":true,"difference":null})");
    }
    *json = verdict.text().c_str();
    *world = held.release();
  });
}
