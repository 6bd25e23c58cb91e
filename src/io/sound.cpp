#include "io/sound.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <mutex>

namespace cisoid::io {

Sound open_with_sndfile(const File& file, int mode, SF_INFO& info, std::string& cause) {
  static std::mutex mutex;  // libsndfile reports a failure to open through a global.
  const std::lock_guard lock(mutex);
  lseek(file.descriptor(), 0, SEEK_SET);
  // It gets a descriptor of its own, since some versions close it on failure whatever they are
  // told.
  Sound sound(sf_open_fd(fcntl(file.descriptor(), F_DUPFD_CLOEXEC, 0), mode, &info, SF_TRUE));
  if (!sound) cause = sf_strerror(nullptr);
  return sound;
}

}  // namespace cisoid::io
