// Where the link may listen, and whom it admits.
#include "linked.hpp"

namespace linked {
namespace {

namespace fs = std::filesystem;

struct KeyPair {
  KeyPair() { tumult::succeed(tumult_make_keys(open.data(), secret.data())); }
  std::array<char, TUMULT_KEY_LENGTH + 1> open{};
  std::array<char, TUMULT_KEY_LENGTH + 1> secret{};
};

TEST(Gate, AnAddressThatOthersCanReachNeedsKeys) {
  const tumult::World world = pond();
  // Reserved for documentation, so that no machine has them.
  for (const char* endpoint : {"tcp://192.0.2.1:5555", "tcp://[2001:db8::1]:5555", "tcp://127.invalid:5555"}) {
    EXPECT_THAT(listen_error(world, endpoint), testing::HasSubstr("tumult keys")) << endpoint;
  }
  for (const char* endpoint : {"", "5555", "inproc://a", "tcp://127.0.0.1", "tcp://127.0.0.1:99999", "ipc://"}) {
    EXPECT_THAT(listen_error(world, endpoint), testing::HasSubstr("is no endpoint")) << endpoint;
  }
  EXPECT_THAT(listen_error(world, "ipc://@abstract"), testing::HasSubstr("private"));
  EXPECT_THAT(listen_error(world, "tcp://127.0.0.1:*", {.secret_key = KeyPair().secret.data()}),
              testing::HasSubstr("--allow"));
  EXPECT_EQ(tumult_endpoint(world.raw()), nullptr);
}

TEST(Gate, ALocalEndpointIsASocketInAFolderThatOnlyItsUserCanEnter) {
  const std::string endpoint = "local://test-" + std::to_string(std::random_device()());
  const tumult::World world = pond();
  for (const char* bad : {"local://", "local://../up", "local://a b"}) {
    EXPECT_THAT(listen_error(world, bad), testing::HasSubstr("letters, digits")) << bad;
  }
  ASSERT_EQ(listen_error(world, endpoint), "");
  EXPECT_EQ(tumult_endpoint(world.raw()), endpoint);
  EXPECT_THAT(listen_error(pond(), endpoint), testing::HasSubstr("another program is listening"));

  const char* address = nullptr;
  const char* key = nullptr;
  tumult::succeed(tumult_find_endpoint(endpoint.c_str(), &address, &key));
  const fs::path file = std::string_view(address).substr(std::string_view("ipc://").size());
  EXPECT_TRUE(fs::is_socket(file));
  EXPECT_EQ(fs::status(file.parent_path()).permissions(), fs::perms::owner_all);
  tumult_stop_listening(world.raw());
  EXPECT_FALSE(fs::exists(file));
}

TEST(Gate, OnlyAllowedKeysAreAdmittedToEitherSocket) {
  const KeyPair server;
  const KeyPair known;
  const KeyPair stranger;
  const char* allowed = known.open.data();
  Game game({.secret_key = server.secret.data(), .allowed_keys = &allowed, .allowed_key_count = 1},
            "tcp://localhost:*");
  const auto visit = [&](const KeyPair* keys) {
    std::array sockets{game.open(zmq::socket_type::dealer), game.open(zmq::socket_type::sub)};
    for (zmq::socket_t& socket : sockets) {
      if (keys == nullptr) continue;
      socket.set(zmq::sockopt::curve_serverkey, server.open.data());
      socket.set(zmq::sockopt::curve_publickey, keys->open.data());
      socket.set(zmq::sockopt::curve_secretkey, keys->secret.data());
    }
    sockets[0].connect(tumult_endpoint(game.world.raw()));
    sockets[0].send(zmq::buffer(game.request("describe")), zmq::send_flags::dontwait);
    sockets[1].set(zmq::sockopt::subscribe, "snapshot");
    sockets[1].connect(std::string(game.world.call("describe")["publisher"].text()));
    return sockets;
  };
  std::array unwelcome{visit(nullptr), visit(&stranger)};
  for (zmq::socket_t& socket : visit(&known)) EXPECT_FALSE(game.receive(socket).empty());
  for (auto& sockets : unwelcome) {
    EXPECT_FALSE(game.until([&] { return Game::readable(sockets[0]) || Game::readable(sockets[1]); }, 50));
  }
}

TEST(Gate, AnIpcPathIsPrivateAndIsRemovedAtTheEnd) {
  Game game;
  for (const char* name : {"link", "link.pub"}) {
    EXPECT_EQ(fs::status(game.scratch.path(name)).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  }
  tumult_stop_listening(game.world.raw());
  EXPECT_TRUE(fs::is_empty(game.scratch.path()));
  EXPECT_FALSE(game.world.call("describe")["publisher"]);
}

TEST(Gate, AnIpcPathReplacesNeitherAFileNorAnotherGame) {
  Game game;
  const tumult::World second = pond();
  game.scratch.write("notes", "precious");
  game.scratch.write("mine.pub", "precious");
  for (const char* name : {"notes", "mine"}) {
    EXPECT_THAT(listen_error(second, "ipc://" + game.scratch.path(name)), testing::HasSubstr("not a socket"));
  }
  EXPECT_EQ(game.scratch.read("notes") + game.scratch.read("mine.pub"), "preciousprecious");
  EXPECT_FALSE(fs::exists(game.scratch.path("mine")));
  EXPECT_THAT(listen_error(second, tumult_endpoint(game.world.raw())), testing::HasSubstr("another program"));
  EXPECT_TRUE(game.ask("describe")["result"]);
}

}  // namespace
}  // namespace linked
