// Checks endpoints and keys, binds, and answers ZeroMQ's authentication protocol (ZAP).
#include "link/gate.hpp"

#include <array>
#include <charconv>
#include <optional>
#include <span>
#include <tumult/basics.hpp>

#include "link/frames.hpp"
#include "link/local.hpp"

namespace tumult::kernel {
namespace {

constexpr std::string_view ipc_scheme = "ipc://";
constexpr std::string_view tcp_scheme = "tcp://";

/// Zero is any free port.
std::optional<std::uint16_t> port_of(std::string_view endpoint) {
  const std::string_view digits = endpoint.substr(endpoint.rfind(':') + 1);
  if (digits == "*") return 0;
  std::uint16_t port = 0;
  const auto [end, fault] = std::from_chars(digits.data(), digits.data() + digits.size(), port);
  return fault == std::errc() && end == digits.data() + digits.size() ? std::optional(port) : std::nullopt;
}

std::string with_port(std::string_view endpoint, std::string_view port) {
  return join(endpoint.substr(0, endpoint.rfind(':') + 1), port);
}

/// The endpoint as ZeroMQ takes it.
std::string checked_endpoint(const char* given) {
  std::string endpoint = given != nullptr ? given : "";
#ifdef _WIN32
  if (endpoint.starts_with(local_scheme)) return "tcp://127.0.0.1:*";
  if (endpoint.starts_with(ipc_scheme)) throw Error("Windows has no ipc:// endpoints; write local://NAME");
#else
  if (endpoint.starts_with(local_scheme)) return find_endpoint(endpoint).address;
  if (endpoint.starts_with(ipc_scheme) && endpoint.size() > ipc_scheme.size()) {
    if (endpoint.find_first_of("@*") != ipc_scheme.size()) return endpoint;
    throw Error(join(endpoint, " could not be kept private; give the path of a file"));
  }
#endif
  if (!endpoint.starts_with(tcp_scheme) || !port_of(endpoint)) {
    throw Error(join("`", endpoint, "` is no endpoint; write local://NAME, ipc://PATH or tcp://127.0.0.1:PORT"));
  }
  if (with_port(endpoint, "") != "tcp://localhost:") return endpoint;
  return join("tcp://127.0.0.1", endpoint.substr(endpoint.rfind(':')));
}

bool stays_on_this_machine(std::string_view endpoint) {
  if (endpoint.starts_with(ipc_scheme)) return true;
  const std::string_view host = endpoint.substr(tcp_scheme.size(), endpoint.rfind(':') - tcp_scheme.size());
  return host == "[::1]" || (host.starts_with("127.") && host.find_first_not_of("0123456789.") == std::string::npos);
}

/// A key's 32 bytes. The text is left out of the error, because it may be secret.
std::string key_bytes(const char* text, const char* what) {
  std::string bytes(32, '\0');
  if (text == nullptr || std::string_view(text).size() != TUMULT_KEY_LENGTH ||
      zmq_z85_decode(reinterpret_cast<std::uint8_t*>(bytes.data()), text) == nullptr) {
    throw Error(join(what, " is not 40 characters of Z85; `tumult keys` makes keys"));
  }
  return bytes;
}

}  // namespace

Gate::Gate(zmq::context_t& context, const tumult_link_options& options)
    : endpoint_(checked_endpoint(options.endpoint)), questions_(context, zmq::socket_type::rep) {
  if (options.secret_key != nullptr) secret_key_ = key_bytes(options.secret_key, "the secret key");
  for (const char* key : std::span(options.allowed_keys, options.allowed_key_count)) {
    allowed_.insert(key_bytes(key, "an allowed key"));
  }
  if (secret_key_.empty() != allowed_.empty()) {
    throw Error("a secret key (--key) and the public keys of the allowed clients (--allow) go together");
  }
  if (secret_key_.empty() && !stays_on_this_machine(endpoint_)) {
    throw Error(join("other machines can reach ", endpoint_,
                     ", so it needs a secret key (--key) and allowed clients (--allow); `tumult keys` makes them"));
  }
  if (std::string_view(options.endpoint).starts_with(local_scheme)) local_name_ = options.endpoint;
#ifdef _WIN32
  if (!local_name_.empty()) files_.emplace_back(local_endpoint_file(local_name_));
  if (!local_name_.empty() && secret_key_.empty()) {
    std::array<char, TUMULT_KEY_LENGTH + 1> public_key{};
    shared_key_.resize(TUMULT_KEY_LENGTH);
    if (zmq_curve_keypair(public_key.data(), shared_key_.data()) != 0) throw Error("this build of ZeroMQ has no CURVE");
    secret_key_ = key_bytes(shared_key_.c_str(), "the secret key");
    allowed_.insert(key_bytes(public_key.data(), "the public key"));
  }
#endif
  questions_.set(zmq::sockopt::linger, 0);
  questions_.bind("inproc://zeromq.zap.01");
}

std::string Gate::bind_commands(zmq::socket_t& socket) {
  endpoint_ = bind(socket, endpoint_);
  if (local_name_.empty()) return endpoint_;
#ifdef _WIN32
  files_.front().write(join(endpoint_, "\n", shared_key_, "\n"));
#endif
  return local_name_;
}

std::string Gate::bind_publisher(zmq::socket_t& socket) {
  if (endpoint_.starts_with(ipc_scheme)) return bind(socket, endpoint_ + ".pub");
  try {
    return bind(socket, with_port(endpoint_, std::to_string((port_of(endpoint_).value_or(0) + 1) % 65536)));
  } catch (const Error&) {
    return bind(socket, with_port(endpoint_, "*"));
  }
}

std::string Gate::bind(zmq::socket_t& socket, const std::string& endpoint) {
  // Long enough for the last messages to leave, and too short for a stuck peer to hold up an exit.
  socket.set(zmq::sockopt::linger, 200);
  // With a domain ZeroMQ also refuses its oldest protocol, which has no greeting, and so could be spoken to a loopback
  // port by any web page in the body of a request.
  socket.set(zmq::sockopt::zap_domain, "tumult");
  socket.set(zmq::sockopt::ipv6, endpoint.starts_with("tcp://["));
  if (!secret_key_.empty()) {
    socket.set(zmq::sockopt::curve_server, true);
    socket.set(zmq::sockopt::curve_secretkey, secret_key_);
  }
  try {
#ifndef _WIN32
    if (endpoint.starts_with(ipc_scheme)) {
      const EndpointFile& file = files_.emplace_back(endpoint.substr(ipc_scheme.size()));
      socket.set(zmq::sockopt::use_fd, file.descriptor());
      socket.bind(join(ipc_scheme, file.path()));
      return join(ipc_scheme, file.path());
    }
#endif
    socket.bind(endpoint);
    return socket.get(zmq::sockopt::last_endpoint);
  } catch (const zmq::error_t& fault) {
    throw Error(join("cannot listen on ", endpoint, ": ", fault.what()));
  }
}

void Gate::admit() {
  // A question is: version, its id, domain, address, routing id, mechanism, and for CURVE the client's key.
  for (std::vector<zmq::message_t> question; receive_frames(questions_, question);) {
    const bool welcome = allowed_.empty() || (question.size() == 7 && allowed_.contains(question[6].to_string_view()));
    const std::array<std::string_view, 6> verdict{
        "1.0", question.at(1).to_string_view(), welcome ? "200" : "400", "", "", ""};
    for (const std::string_view& part : verdict) send_frame(questions_, zmq::message_t(part), &part != &verdict.back());
  }
}

}  // namespace tumult::kernel
