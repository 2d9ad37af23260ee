#include "cli/listening.hpp"

#include "common/keys.hpp"
#include "common/terminal.hpp"

namespace tumult::tools {

std::vector<CommandOption> link_options() {
  return {{"listen", "ENDPOINT", "Serve monitors and tools at local://NAME, ipc://PATH or tcp://127.0.0.1:PORT"},
          {"control", nullptr, "Let them change the world, not only read it"},
          {"key", "FILE", "This side's secret key, from `tumult keys`; needed for any other address"},
          {"allow", "FILE", "Public keys of the clients that may connect", true}};
}

namespace {

void listen_at(const std::string& endpoint, const Arguments& arguments, const World& world, const tumult_pace* pace) {
  std::uint32_t flags = arguments.has("control") ? TUMULT_LINK_CONTROL : 0;
  if (pace != nullptr) flags |= TUMULT_LINK_PACED | (pace->paused != 0 ? TUMULT_LINK_PAUSED : 0);
  const std::string secret = arguments.has("key") ? secret_key_in(arguments.text("key")) : "";
  std::vector<std::string> allowed;
  for (const std::string& file : arguments.all("allow")) {
    for (std::string& key : public_keys_in(file)) allowed.push_back(std::move(key));
  }
  std::vector<const char*> raw_allowed(allowed.size());
  for (std::size_t index = 0; index < allowed.size(); ++index) raw_allowed[index] = allowed[index].c_str();
  const tumult_link_options options{.size = sizeof(options),
                                    .flags = flags,
                                    .endpoint = endpoint.c_str(),
                                    .secret_key = secret.empty() ? nullptr : secret.c_str(),
                                    .allowed_keys = raw_allowed.data(),
                                    .allowed_key_count = static_cast<std::uint32_t>(allowed.size()),
                                    .speed = pace != nullptr ? pace->speed : 0};
  succeed(tumult_listen(world.raw(), &options));
}

}  // namespace

void start_listening(const Arguments& arguments, const World& world, const tumult_pace* pace) {
  if (!arguments.has("listen")) {
    for (const char* option : {"control", "key", "allow", "paused", "stay"}) {
      if (arguments.has(option)) throw Error(join("--", option, " needs --listen"));
    }
    return;
  }
  if (arguments.has("paused") && !arguments.has("control"))
    throw Error("--paused needs --control, or nobody could resume");
  listen_at(arguments.text("listen"), arguments, world, pace);
  if (!arguments.has("page"))
    print_error(join("listening on ", tumult_endpoint(world.raw()), arguments.has("control") ? "" : " (read-only)"));
}

void move_listening(const Arguments& arguments, const World& from, const World& to) {
  if (!arguments.has("listen")) return;
  const std::string endpoint = tumult_endpoint(from.raw());
  const tumult_pace pace = *tumult_get_pace(from.raw());
  tumult_stop_listening(from.raw());
  listen_at(endpoint, arguments, to, &pace);
}

}  // namespace tumult::tools
