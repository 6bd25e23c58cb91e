// Stands in for NVRTC: it compiles a kernel with the host's compiler, under sanitizers, into a
// shared library. Sources stay in CISOID_EMULATOR_DIR, where nvrtc_check finds them.
#include <nvrtc.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <sstream>
#include <string>

namespace fs = std::filesystem;

struct _nvrtcProgram {  // NOLINT(bugprone-reserved-identifier): nvrtc.h names it.
  std::string source;
  std::map<std::string, std::string> headers{};
  std::string log{};
  std::string library{};
};

namespace {

// By rename, since several test processes share the folder.
void write_file(const fs::path& path, const std::string& text) {
  if (fs::exists(path)) return;
  fs::create_directories(path.parent_path());
  const fs::path partial = path.string() + "." + std::to_string(getpid());
  std::ofstream(partial) << text;
  fs::rename(partial, path);
}

nvrtcResult give_size(const std::string& text, std::size_t* size) {
  *size = text.size() + 1;
  return NVRTC_SUCCESS;
}

nvrtcResult give_text(const std::string& text, char* destination) {
  std::memcpy(destination, text.c_str(), text.size() + 1);
  return NVRTC_SUCCESS;
}

}  // namespace

nvrtcResult nvrtcVersion(int* major, int* minor) {
  *major = *minor = 0;
  return NVRTC_SUCCESS;
}

const char* nvrtcGetErrorString(nvrtcResult) { return "the emulator refused"; }

nvrtcResult nvrtcGetNumSupportedArchs(int* count) {
  *count = 1;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int* architectures) {
  *architectures = 90;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char*, int count,
                               const char* const* texts, const char* const* names) {
  *program = new _nvrtcProgram{source};
  for (int k = 0; k < count; ++k) (*program)->headers[names[k]] = texts[k];
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  delete *program;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int, const char* const*) {
  static std::mutex one_at_a_time;
  const std::lock_guard lock(one_at_a_time);
  const std::hash<std::string> hash;
  std::string all_headers;
  for (const auto& [name, text] : program->headers) all_headers += text;
  const fs::path folder =
      fs::path(std::getenv("CISOID_EMULATOR_DIR")) / std::to_string(hash(all_headers));
  const std::string stem = folder / std::to_string(hash(program->source));
  program->library = stem + ".so";
  if (fs::exists(program->library)) return NVRTC_SUCCESS;

  for (const auto& [name, text] : program->headers) write_file(folder / name, text);
  write_file(stem + ".cu", program->source);
  const std::string partial = stem + "." + std::to_string(getpid());
  std::ostringstream command;
  command << "env -u LD_PRELOAD " CISOID_HOST_COMPILE " -I" << folder << " -x c++ "
          << std::quoted(stem + ".cu") << " -x none " CISOID_HOST_LINK " -o "
          << std::quoted(partial) << " 2> " << std::quoted(partial + ".log");
  // NOLINTNEXTLINE(bugprone-command-processor): the command needs a shell's redirection.
  const bool compiled = std::system(command.str().c_str()) == 0;
  std::getline(std::ifstream(partial + ".log"), program->log, '\0');
  fs::remove(partial + ".log");
  if (!compiled) return NVRTC_ERROR_COMPILATION;
  fs::rename(partial, program->library);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, std::size_t* size) {
  return give_size(program->log, size);
}
nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char* log) {
  return give_text(program->log, log);
}
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, std::size_t* size) {
  return give_size(program->library, size);
}
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* binary) {
  return give_text(program->library, binary);
}
nvrtcResult nvrtcGetPTXSize(nvrtcProgram, std::size_t*) { return NVRTC_ERROR_INVALID_PROGRAM; }
nvrtcResult nvrtcGetPTX(nvrtcProgram, char*) { return NVRTC_ERROR_INVALID_PROGRAM; }
