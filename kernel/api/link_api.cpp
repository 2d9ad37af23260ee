// The functions of link.h.
#include <tumult/link.h>
#include <zmq.h>

#include "api/session.hpp"
#include "link/local.hpp"

using namespace tumult::kernel;

tumult_status tumult_listen(tumult_world* world, const tumult_link_options* options) {
  return hosting(world, [&] {
    if (options == nullptr || options->size < offsetof(tumult_link_options, speed) + sizeof(options->speed)) {
      throw tumult::Error("set the `size` of tumult_link_options to its sizeof");
    }
    if (world->link) throw tumult::Error("this world is already listening");
    const tumult_link_options given = tumult::read_sized(options);
    list_given(given.allowed_keys, given.allowed_key_count, "allowed_keys");
    world->link = open_link(*world->world, given);
  });
}

void tumult_stop_listening(tumult_world* world) {
  hosting(world, [&] { world->link.reset(); });
}

const char* tumult_endpoint(tumult_world* world) {
  return asking(world, [&] { return world->link ? world->link->endpoint().c_str() : nullptr; });
}

tumult_status tumult_serve(tumult_world* world, double wait_seconds) {
  return hosting([&] {
    if (!non_null(world, "world")->link) return;
    require_idle(*world->world);
    world->link->serve(wait_seconds);
  });
}

tumult_status tumult_announce_end(tumult_world* world, const char* reason) {
  return hosting([&] {
    if (non_null(world, "world")->link) world->link->announce_end(non_null(reason, "reason"));
  });
}

const tumult_pace* tumult_get_pace(tumult_world* world) {
  return asking(world, [&] { return world->link ? &world->link->pace() : nullptr; });
}

tumult_status tumult_find_endpoint(const char* endpoint, const char** address, const char** secret_key) {
  thread_local FoundEndpoint found;
  return hosting([&] {
    found = find_endpoint(non_null(endpoint, "endpoint"));
    *non_null(address, "place for the address") = found.address.c_str();
    *non_null(secret_key, "place for the key") = found.secret_key.c_str();
  });
}

tumult_status tumult_make_keys(char* public_key, char* secret_key) {
  return hosting([&] {
    if (zmq_curve_keypair(non_null(public_key, "public key's buffer"), non_null(secret_key, "secret key's buffer")) !=
        0)
      throw Failure("this build of ZeroMQ has no CURVE");
  });
}
