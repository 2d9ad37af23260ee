// What the link asks of the operating system's sockets, because ZeroMQ does not offer it.
#pragma once

#include <string>

namespace tumult::kernel {

/// The file of an ipc endpoint, which only this user can connect to, and which is removed at the end.
///
/// ZeroMQ's own binding would delete whatever is at the path and set no file mode. This replaces only a socket of this
/// user's that nobody is listening on, as a killed game leaves behind.
class SocketFile {
 public:
  explicit SocketFile(const std::string& path);
  SocketFile(const SocketFile&) = delete;
  SocketFile& operator=(const SocketFile&) = delete;
  ~SocketFile();

  /// The listening descriptor, which the caller takes over.
  int descriptor() const { return descriptor_; }
  const std::string& path() const { return path_; }

 private:
  std::string path_;
  int descriptor_;
};

/// Whether a connection can take more bytes, which it cannot while its peer does not read.
bool accepts_bytes(int connection);

/// Breaks a connection that ZeroMQ owns. ZeroMQ then sees its peer leave, and frees what was queued for it.
void hang_up(int connection);

}  // namespace tumult::kernel
