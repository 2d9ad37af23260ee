// local://NAME, the endpoint that only this user's programs can reach, and that is written the same on every system.
//
// On POSIX it is a socket's file in a private folder. ZeroMQ has none on Windows, so there it is a free port on
// loopback with a fresh key, and the file in the private folder holds a line for each.
#pragma once

#include <string>

namespace tumult::kernel {

inline constexpr std::string_view local_scheme = "local://";

/// The file that stands for a local endpoint. Throws if its name is not a plain one.
std::string local_endpoint_file(std::string_view endpoint);

struct FoundEndpoint {
  std::string address;       ///< As ZeroMQ takes it; empty if that is not known until a world listens.
  std::string secret_key{};  ///< The key of both sides, if the endpoint has one of its own.
};

/// Where a client connects. Any endpoint but a local one is its own address.
FoundEndpoint find_endpoint(std::string_view endpoint);

}  // namespace tumult::kernel
