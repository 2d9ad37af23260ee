/* Serves a world over ZeroMQ, to monitors and tools. Valid C99; host.h's rules hold. docs/protocol.md gives the rest.
 *
 * Clients are served only inside these calls, on the caller's thread, so they never meet a half-run tick. */
#ifndef TUMULT_LINK_H
#define TUMULT_LINK_H

#include <tumult/host.h>

/* A CURVE key is this many characters of Z85. */
#define TUMULT_KEY_LENGTH 40

/* Flags of tumult_link_options. */
enum {
  TUMULT_LINK_CONTROL = 1, /* Also serve the commands that change the world or its pace. */
  TUMULT_LINK_PACED = 2,   /* The host obeys tumult_get_pace, so clients may pause it and set its speed. */
  TUMULT_LINK_PAUSED = 4   /* Start paused. */
};

/* Zero it, set `size`, and then set what you need. */
typedef struct tumult_link_options {
  uint32_t size;
  uint32_t flags;
  /* "local://NAME", which only this user can reach; "ipc://PATH", except on Windows; or "tcp://ADDRESS:PORT", where
   * any address but loopback needs the keys below. */
  const char* endpoint;
  const char* secret_key;
  const char* const* allowed_keys; /* The public keys of the clients that may connect. */
  uint32_t allowed_key_count;
  double speed; /* The speed to start at. */
  /* Added later. */
  uint64_t history_bytes; /* The memory for keeping the past, so that clients can go back. 0 is 64 MB; 1 keeps none. */
} tumult_link_options;

/* How clients want time to run. */
typedef struct tumult_pace {
  uint32_t size;
  uint32_t paused;
  double speed; /* Times real time; 0 is as fast as the host likes. */
} tumult_pace;

/* Opens the sockets, and starts one thread for their traffic. They close with the world. */
TUMULT_API tumult_status tumult_listen(tumult_world* world, const tumult_link_options* options);
TUMULT_API void tumult_stop_listening(tumult_world* world);

/* The address that was bound, with any free port filled in, or null if the world is not listening. */
TUMULT_API const char* tumult_endpoint(tumult_world* world);

/* Answers clients, waiting up to `wait_seconds` for the first. Call it every frame. With no wait, it looks only often
 * enough to keep clients to a fifth of the time. It does nothing if the world is not listening. A client with control
 * may add and remove rows, so ask again for pointers to cells. */
TUMULT_API tumult_status tumult_serve(tumult_world* world, double wait_seconds);

/* Tells clients that the run is over, and why. From then on they can look, and change nothing. It does nothing if the
 * world is not listening. */
TUMULT_API tumult_status tumult_announce_end(tumult_world* world, const char* reason);

/* Kept up to date in place while the world is listening; null if it is not. */
TUMULT_API const tumult_pace* tumult_get_pace(tumult_world* world);

/* For a client: gives the address at which ZeroMQ reaches an endpoint now, or "" if that is not known until a world
 * listens. `secret_key` is "", or the key that both sides use. Both last until this thread's next such call. */
TUMULT_API tumult_status tumult_find_endpoint(const char* endpoint, const char** address, const char** secret_key);

/* Makes a pair of keys. Each buffer holds TUMULT_KEY_LENGTH + 1 bytes. */
TUMULT_API tumult_status tumult_make_keys(char* public_key, char* secret_key);

#endif
