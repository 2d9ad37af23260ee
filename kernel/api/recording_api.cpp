// The functions of recording.h.
#include <tumult/recording.h>

#include "api/session.hpp"
#include "recording/reader.hpp"
#include "recording/recorder.hpp"
#include "recording/replay.hpp"

using namespace tumult::kernel;

tumult_status tumult_record(tumult_world* world, const char* path, uint32_t hash_every) {
  return hosting(world, [&] {
    if (world->recorder) throw tumult::Error("this world is already being recorded");
    world->recorder = std::make_unique<Recorder>(*world->world, non_null(path, "path"), hash_every);
  });
}

tumult_status tumult_stop_recording(tumult_world* world) {
  return hosting(world, [&] {
    if (const auto recorder = std::move(world->recorder)) static_cast<Recorder&>(*recorder).finish();
  });
}

tumult_status tumult_read_recording(const char* path, tumult_line_visitor visit, void* self) {
  tumult_status given = TUMULT_OK;
  const tumult_status status = hosting([&] {
    non_null(visit, "visitor");
    read_recording(non_null(path, "path"), [&](const std::string& line, tumult::Value record, tumult::Place place) {
      given = visit(self, line.c_str(), record.raw(), place.line);
      if (given != TUMULT_OK) throw tumult::Error(place, "the reader stopped here");
    });
  });
  return given != TUMULT_OK ? given : status;
}

tumult_status tumult_replay(const char* path, const tumult_options* options, const char** json) {
  thread_local tumult::Json verdict;
  return hosting([&] {
    non_null(json, "place for the answer");
    verdict.clear();
    std::unique_ptr<World> held;
    const auto hold = [&held](std::unique_ptr<World> built) -> World& { return *(held = std::move(built)); };
    replay(non_null(path, "path"), source_of(options), run_options_of(options), hold, verdict);
    *json = verdict.text().c_str();
  });
}
