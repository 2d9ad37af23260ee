/* Recording a world, and running a recording again. Valid C99; host.h's rules hold. docs/saves.md gives the format. */
#ifndef TUMULT_RECORDING_H
#define TUMULT_RECORDING_H

#include <tumult/link.h>

/* From now on, writes every record, outside command and commit to a file of JSON lines, with a hash of the state every
 * `hash_every` ticks. With 0 that is every tick for a small world, and less often as it grows. */
TUMULT_API tumult_status tumult_record(tumult_world* world, const char* path, uint32_t hash_every);

/* Finishes the file, as destroying the world also does. It fails if any of the file could not be written. */
TUMULT_API tumult_status tumult_stop_recording(tumult_world* world);

/* Calls `visit` with each line of a recording, the header first, as a text and as values, and with the line's number in
 * the file. Packed lines are unpacked. A last line that a crash has cut short is left out. A `visit` that returns
 * something other than TUMULT_OK ends the reading with that status. */
typedef tumult_status (*tumult_line_visitor)(void* self, const char* line, const tumult_value* record, uint32_t number);
TUMULT_API tumult_status tumult_read_recording(const char* path, tumult_line_visitor visit, void* self);

/* Runs a recording again. `options` gives plugin folders and threads; a scenario in it replaces the recorded one, and
 * its settings are added. The answer, which lasts until this thread's next replay, is the JSON object
 * {"release", "ticks", "hashes", "finished", "same_content", "difference"}. The last is null, or else
 * {"tick", "agreed_at", "columns"}: where the state first differed, where it last agreed, and in what. */
TUMULT_API tumult_status tumult_replay(const char* path, const tumult_options* options, const char** json);

/* Replays a recording in a world that listens from its start, and hands that world over, so that clients can go back to
 * any moment. The answer is tumult_replay's. A run that failed gives a world that has failed. */
TUMULT_API tumult_status tumult_open_recording(const char* path, const tumult_options* options,
                                               const tumult_link_options* link, tumult_world** world,
                                               const char** json);

#endif
