// What the link asks of the operating system's sockets and files, because ZeroMQ does not offer it.
#pragma once

#include <string>

namespace tumult::kernel {

/// The folder for this user's local endpoints, which nobody else can enter. It is made if need be.
std::string local_endpoint_folder();

#ifdef _WIN32

/// The file of a local endpoint, which tells this user's programs its port and its key. It is held for as long as the
/// world listens, and then removed.
class EndpointFile {
 public:
  /// Throws if another program holds it.
  explicit EndpointFile(std::string path);
  EndpointFile(const EndpointFile&) = delete;
  EndpointFile& operator=(const EndpointFile&) = delete;
  ~EndpointFile();

  void write(std::string_view text);

 private:
  std::string path_;
  void* handle_;
};

#else

/// The file of an ipc endpoint, which only this user can connect to, and which is removed at the end.
///
/// ZeroMQ's own binding would delete whatever is at the path and set no file mode. This replaces only a socket of this
/// user's that nobody is listening on, as a killed game leaves behind.
class EndpointFile {
 public:
  explicit EndpointFile(const std::string& path);
  EndpointFile(const EndpointFile&) = delete;
  EndpointFile& operator=(const EndpointFile&) = delete;
  ~EndpointFile();

  /// The listening descriptor, which the caller takes over.
  int descriptor() const { return descriptor_; }
  const std::string& path() const { return path_; }

 private:
  std::string path_;
  int descriptor_;
};

#endif

/// Whether a connection can take more bytes, which it cannot while its peer does not read.
bool accepts_bytes(int connection);

/// Breaks a connection that ZeroMQ owns. ZeroMQ then sees its peer leave, and frees what was queued for it.
void hang_up(int connection);

}  // namespace tumult::kernel
