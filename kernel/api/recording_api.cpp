// The functions of recording.h.
#include <tumult/recording.h>

#include "api/session.hpp"
#include "recording/replay.hpp"

using namespace tumult::kernel;

tumult_status tumult_record(tumult_world* world, const char* path, uint32_t hash_every) {
  return hosting([&] {
    if (world->recorder) throw tumult::Error("this world is already being recorded");
    world->recorder = std::make_unique<Recorder>(*world->world, path, hash_every);
  });
}

tumult_status tumult_stop_recording(tumult_world* world) {
  return hosting([&] {
    if (const auto recorder = std::move(world->recorder)) recorder->finish();
  });
}

tumult_status tumult_replay(const char* path, const tumult_options* options, const char** json) {
  thread_local tumult::Json verdict;
  return hosting([&] {
    verdict.clear();
    std::unique_ptr<World> held;
    const auto hold = [&held](std::unique_ptr<World> built) -> World& { return *(held = std::move(built)); };
    replay(path, source_of(options), run_options_of(options), hold, verdict);
    *json = verdict.text().c_str();
  });
}

tumult_status tumult_open_recording(const char* path, const tumult_options* options, const tumult_link_options* link,
                                    tumult_world** world, const char** json) {
  thread_local tumult::Json verdict;
  *world = nullptr;
  return hosting([&] {
    std::unique_ptr<tumult_world> held;
    const auto hold = [&](std::unique_ptr<World> built) -> World& {
      held = std::make_unique<tumult_world>(std::move(built));
      if (tumult_listen(held.get(), link) != TUMULT_OK) throw tumult::Error(tumult_error());
      return *held->world;
    };
    verdict.clear();
    try {
      replay(path, source_of(options), run_options_of(options), hold, verdict);
    } catch (const Failure&) {
      if (!held) throw;
      verdict.raw(R"({"finished":true,"difference":null})");
    }
    *json = verdict.text().c_str();
    *world = held.release();
  });
}
