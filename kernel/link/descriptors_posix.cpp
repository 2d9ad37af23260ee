// The POSIX side of descriptors.hpp.
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <filesystem>
#include <system_error>
#include <tumult/basics.hpp>

#include "link/descriptors.hpp"
#include "platform.hpp"

namespace tumult::kernel {
namespace {

int local_socket() {
  const int made = socket(AF_UNIX, SOCK_STREAM, 0);
  fcntl(made, F_SETFL, O_NONBLOCK);
  fcntl(made, F_SETFD, FD_CLOEXEC);
  return made;
}

/// Throws unless the path is free, or can be made so without loss.
void clear_socket_path(const sockaddr_un& address) {
  struct stat found {};
  if (lstat(address.sun_path, &found) != 0) return;
  if (!S_ISSOCK(found.st_mode) || found.st_uid != geteuid()) {
    throw Error(join(address.sun_path, " exists and is not a socket of yours; choose another path"));
  }
  const int probe = local_socket();
  const bool abandoned =
      connect(probe, reinterpret_cast<const sockaddr*>(&address), sizeof(address)) != 0 && errno == ECONNREFUSED;
  close(probe);
  if (!abandoned) throw Error(join("another program is listening on ", address.sun_path));
  unlink(address.sun_path);
}

}  // namespace

std::string local_endpoint_folder() {
  const std::string chosen = environment_variable("TMPDIR");
  std::string folder = join(chosen.empty() ? "/tmp" : chosen, "/tumult-", std::to_string(geteuid()));
  mkdir(folder.c_str(), S_IRWXU);
  struct stat found {};
  if (lstat(folder.c_str(), &found) != 0 || !S_ISDIR(found.st_mode) || found.st_uid != geteuid() ||
      (found.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
    throw Error(join(folder, " must be a folder that only you can enter; remove it, or set TMPDIR to another place"));
  }
  return folder;
}

EndpointFile::EndpointFile(const std::string& path)
    : path_(std::filesystem::absolute(path).lexically_normal().string()) {
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  if (path_.size() >= sizeof(address.sun_path)) {
    throw Error(join(path_, " is too long for a socket, whose path has at most ",
                     std::to_string(sizeof(address.sun_path) - 1), " bytes"));
  }
  path_.copy(address.sun_path, path_.size());
  clear_socket_path(address);

  // Nobody can connect before `listen`, so the mode is set in time.
  descriptor_ = local_socket();
  const bool bound = bind(descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof(address)) == 0;
  if (bound && chmod(address.sun_path, S_IRUSR | S_IWUSR) == 0 && listen(descriptor_, SOMAXCONN) == 0) return;
  const std::string reason = std::generic_category().message(errno);
  if (bound) unlink(address.sun_path);
  close(descriptor_);
  throw Error(join("cannot listen on ", path_, ": ", reason));
}

EndpointFile::~EndpointFile() { unlink(path_.c_str()); }

bool accepts_bytes(int connection) {
  pollfd wanted{connection, POLLOUT, 0};
  return poll(&wanted, 1, 0) != 0;
}

void hang_up(int connection) { shutdown(connection, SHUT_RDWR); }

}  // namespace tumult::kernel
