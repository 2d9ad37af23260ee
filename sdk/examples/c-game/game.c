/* A game loop in C that a director steers: twenty minutes at sixty frames a second. Run it as: c_game game.yaml */
#include <stdio.h>
#include <string.h>
#include <tumult/host.h>

enum { frames_a_second = 60, frames = 20 * 60 * frames_a_second };

static const char* text_at(const tumult_value* map, const char* key) {
  for (uint32_t index = 0; index < map->count; ++index) {
    if (strcmp(map->items[index].key, key) == 0) return map->items[index].text;
  }
  return "";
}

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

    for (const char* json = tumult_poll(world); json != NULL; json = tumult_poll(world)) {
      const tumult_value* record = tumult_parse_json(json, strlen(json));
      if (record == NULL) return TUMULT_FAILED;
      enemies = enemies_after(text_at(record, "event"), enemies);
      printf("%5s s  %-14s  %d enemies\n", text_at(record, "time"), text_at(record, "event"), enemies);
      tumult_free_json(record);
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
