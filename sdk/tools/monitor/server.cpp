// Any site that is open in the browser can send requests to loopback, and so can any user of this machine. So whatever
// concerns the game needs a token, which only the printed address holds, in a header that no other origin may set; and
// the Host must be ours, which a site that points its own name at loopback cannot claim.
#include "monitor/server.hpp"

#include <fmt/core.h>
#include <httplib.h>

#include <atomic>
#include <future>
#include <random>
#include <utility>

#include "common/page.hpp"
#include "monitor/feed.hpp"

namespace tumult::tools {
namespace {

constexpr const char* loopback = "127.0.0.1";
constexpr const char* bytes_type = "application/octet-stream";
constexpr std::chrono::seconds command_timeout{5};

std::string random_token() {
  std::random_device entropy;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", entropy(), entropy(), entropy(), entropy());
}

/// Takes as long wherever the texts differ.
bool same_secret(std::string_view given, std::string_view secret) {
  if (given.size() != secret.size()) return false;
  int difference = 0;
  for (std::size_t index = 0; index < secret.size(); ++index) difference |= given[index] ^ secret[index];
  return difference == 0;
}

/// Through a provider, because httplib would otherwise spend longer compressing it than loopback takes to carry it.
void respond_with(httplib::Response& response, std::string body, const char* type) {
  const std::size_t size = body.size();
  response.set_content_provider(size, type, [body = std::move(body)](std::size_t at, std::size_t length, auto& sink) {
    return sink.write(body.data() + at, length);
  });
}

void refuse_request(httplib::Response& response, int status, const char* reason) {
  response.status = status;
  respond_with(response, reason, "text/plain");
}

/// httplib 0.11 hands a provider whatever range was asked for, past the end too, and holds only a plain body of a
/// stated length to its limit. The page needs neither ranges nor other bodies.
httplib::Server::HandlerResponse admit_only_plain(const httplib::Request& request, httplib::Response& response) {
  const_cast<httplib::Request&>(request).ranges.clear();
  const bool bounded = (request.method == "GET" || request.has_header("Content-Length")) &&
                       !request.has_header("Transfer-Encoding") && !request.has_header("Content-Encoding");
  if (bounded) return httplib::Server::HandlerResponse::Unhandled;
  refuse_request(response, 411, "Send a plain body with a Content-Length.");
  return httplib::Server::HandlerResponse::Handled;
}

/// Each frame after its length in 32 bits, little-endian.
std::string packed_frames(const std::vector<zmq::message_t>& frames) {
  std::string body;
  for (const zmq::message_t& frame : frames) {
    for (unsigned shift = 0; shift < 32; shift += 8) body += static_cast<char>(frame.size() >> shift);
    body += frame.to_string_view();
  }
  return body;
}

class PageServer {
 public:
  PageServer(const GameAddress& game, int port)
      : feed_(context_, game),
        connection_(context_, game),
        page_(assemble_page("monitor.html", {{"recording", "null"}})) {
    server_.set_payload_max_length(1U << 20U).set_tcp_nodelay(true).set_keep_alive_timeout(1).set_keep_alive_max_count(
        1000);
    // httplib's default would let another program share the port.
    server_.set_socket_options([](socket_t socket) {
      const int on = 1;
#ifdef _WIN32
      setsockopt(socket, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, reinterpret_cast<const char*>(&on), sizeof(on));
#else
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
#endif
    });
    server_.set_default_headers(
        {{"Cache-Control", "no-store"}, {"X-Frame-Options", "DENY"}, {"X-Content-Type-Options", "nosniff"}});
    server_.set_pre_routing_handler(admit_only_plain);
    server_.Get("/", [this](const httplib::Request& request, httplib::Response& response) {
      is_ours(request) ? respond_with(response, page_, "text/html") : refuse_request(response, 403, "Unknown host.");
    });
    post("/feed", [this](Value cursor) { return feed_.news(cursor); });
    post("/call", [this](Value call) {
      if (!feed_.connected()) return std::string();
      return packed_frames(connection_.exchange(call["method"].text(), call["params"], command_timeout));
    });
    port_ = port == 0 ? server_.bind_to_any_port(loopback) : (server_.bind_to_port(loopback, port) ? port : -1);
    if (port_ < 0) throw Error(fmt::format("cannot serve on port {}; leave out --port to take a free one", port));
    serving_ = std::async(std::launch::async, [this] { server_.listen_after_bind(); });
    following_ = std::async(std::launch::async, [this] {
      while (!closing_) feed_.follow();
    });
    fmt::print("Open http://{}:{}/#{}\n", loopback, port_, token_);
    std::fflush(stdout);
  }
  PageServer(const PageServer&) = delete;
  PageServer& operator=(const PageServer&) = delete;
  ~PageServer() {
    closing_ = true;
    // Stopping does nothing until the server has started.
    while (serving_.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) {
      if (server_.is_running() && !std::exchange(stopped_, true)) server_.stop();
    }
  }

 private:
  /// The port is not checked, so that a tunnel may use another.
  static bool is_ours(const httplib::Request& request) {
    const std::string host = request.get_header_value("Host");
    const std::string name = host.substr(0, host.rfind(':'));
    return (name == loopback || name == "localhost") &&
           (!request.has_header("Origin") || request.get_header_value("Origin") == "http://" + host);
  }

  /// `answer` gives nothing if the game does not.
  void post(const char* path, std::function<std::string(Value)> answer) {
    server_.Post(path,
                 [this, answer = std::move(answer)](const httplib::Request& request, httplib::Response& response) {
                   if (!is_ours(request) || !same_secret(request.get_header_value("X-Tumult-Token"), token_)) {
                     return refuse_request(response, 403, "Open the whole address that tumult monitor printed.");
                   }
                   try {
                     std::string body = answer(Document(request.body));
                     if (body.empty()) return refuse_request(response, 503, "The game does not answer.");
                     respond_with(response, std::move(body), bytes_type);
                   } catch (const std::exception& error) {
                     refuse_request(response, 400, error.what());
                   }
                 });
  }

  zmq::context_t context_;
  RecordFeed feed_;
  GameConnection connection_;
  std::string page_;
  std::string token_ = random_token();
  httplib::Server server_;
  int port_ = 0;
  bool stopped_ = false;
  std::atomic<bool> closing_ = false;
  std::future<void> serving_;
  std::future<void> following_;
};

}  // namespace

std::string unused_endpoint() { return "local://" + random_token().substr(0, 16); }

CommandOption port_option() { return {"port", "N", "The page's port on 127.0.0.1 (default: any free one)"}; }

std::shared_ptr<void> serve_page(const GameAddress& game, const Arguments& arguments) {
  return std::make_shared<PageServer>(game, static_cast<int>(arguments.whole("port", 0, 1, UINT16_MAX)));
}

}  // namespace tumult::tools
