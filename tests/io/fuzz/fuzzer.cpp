// libFuzzer's entry. $CISOID_FUZZ_EXTENSION picks the parser; scripts/fuzz builds and runs it.
#include <cstdint>
#include <cstdlib>

#include "cisoid/warning.hpp"
#include "io/fuzz/check.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const cisoid::test::Scratch scratch;
  const char* extension = std::getenv("CISOID_FUZZ_EXTENSION");
  cisoid::test::require(extension != nullptr, "CISOID_FUZZ_EXTENSION is set");
  cisoid::set_warning_handler([](const cisoid::Warning& /*warning*/) {});
  const bool even = size % 2 == 1;
  cisoid::test::check_any_bytes(scratch, extension, std::string(data, data + size), even);
  return 0;
}
