#include "support/warnings.hpp"

#include <stdexcept>

#include "cisoid/cisoid.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

CISOID_DEVICE_SUITE(Warnings);

TEST_P(Warnings, ComeOnEveryCallWhoseSignalIsShorterThanASegment) {
  const Array stereo = noise({1000, 2}, float32, device());
  const CaughtWarnings caught;
  static_cast<void>(welch(stereo, {.axis = 0}));
  static_cast<void>(periodogram(stereo));
  EXPECT_THAT(caught.messages, IsEmpty());

  static_cast<void>(welch(stereo));
  static_cast<void>(welch(stereo));
  static_cast<void>(coherence(stereo, stereo, {.nperseg = 3}));
  const std::string message = "welch: nperseg=256 is greater than signal length 2, using nperseg=2";
  EXPECT_THAT(caught.messages, ElementsAre(message, message, HasSubstr("coherence: nperseg=3")));
}

TEST_P(Warnings, SayThatAComplexSignalHasTwoSides) {
  const Array z = noise({1000}, complex64, device());
  const CaughtWarnings caught;
  static_cast<void>(stft(z, {.return_onesided = false}));
  static_cast<void>(spectrogram(z));
  EXPECT_THAT(caught.messages, ElementsAre(HasSubstr("spectrogram: the input is complex")));
}

TEST_P(Warnings, ArePrintedUntilAHandlerTakesThem) {
  const Array x = noise({10}, float64, device());
  set_warning_handler([](const Warning& warning) { throw std::runtime_error(warning.message); });
  EXPECT_ERROR(welch(x), std::runtime_error, "welch: nperseg=256");

  set_warning_handler({});
  testing::internal::CaptureStderr();
  static_cast<void>(welch(x));
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("cisoid: warning: welch: nperseg"));
}

}  // namespace
}  // namespace cisoid::test
