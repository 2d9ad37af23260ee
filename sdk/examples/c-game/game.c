/* A game loop in C that a director steers: twenty minutes at sixty frames a second. Run it as: c_game game.yaml */
#include <stdio.h>
#include <string.h>
#include <tumult/host.h>

enum { frames_a_second = 60, frames = 20 * 60 * frames_a_second };

/* The game's own rules. They need not match what the director was told: it learns. */
static int enemies_after(const char* event, int enemies) {
  if (strcmp(event, "Scouts") == 0) return enemies + 3;
  if (strcmp(event, "Raiders") == 0) return enemies + 5;
  return enemies > 4 ? enemies - 4 : 0;
}

static tumult_status play(tumult_world* world) {
  int enemies = 0;
  tumult_status status = tumult_subscribe(world, "event.start");
  for (int frame = 0; frame < frames && status == TUMULT_OK; ++frame) {
    if (frame % (90 * frames_a_second) == 0 && enemies > 0) --enemies; /* The player wins a fight. */

    if (frame % frames_a_second == 0) {
      char measured[64];
      snprintf(measured, sizeof measured, "{\"chaos\": {\"Hostile\": %d}}", 10 * enemies);
      status = tumult_command(world, "director.measure", measured, NULL);
    }
    if (status == TUMULT_OK) status = tumult_advance(world, 1.0 / frames_a_second);

    for (const tumult_value* record; (record = tumult_poll_value(world)) != NULL;) {
      const char* event = tumult_member(record, "event")->text;
      enemies = enemies_after(event, enemies);
      printf("%5s s  %-14s  %d enemies\n", tumult_member(record, "time")->text, event, enemies);
    }
  }
  return status;
}

int main(int count, char** words) {
  tumult_options options = {0};
  options.size = sizeof options;
  options.scenario = count > 1 ? words[1] : "game.yaml";

  tumult_world* world = NULL;
  tumult_status status = tumult_create(&options, &world);
  if (status == TUMULT_OK) status = play(world);
  if (status != TUMULT_OK) fprintf(stderr, "%s\n", tumult_error());
  tumult_destroy(world);
  return status;
}
