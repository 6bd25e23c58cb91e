#include "cisoid/waveforms.hpp"
#include "binding/binding.hpp"

namespace cisoid::python {

CISOID_BIND(signal) {
  def(module, "chirp", "t f0 t1 f1", chirp);
  def(module, "sweep_poly", "t poly", sweep_poly);
  def(module, "gausspulse", "t", gausspulse);
  def(module, "gausspulse_cutoff", "", gausspulse_cutoff);
  def(module, "sawtooth", "t", sawtooth);
  def(module, "square", "t", square_wave);
  def(module, "unit_impulse", "shape", unit_impulse);
  def(module, "max_len_seq", "nbits", max_len_seq, {.unmoved = "state", .whole = "length"});
  def(module, "vectorstrength", "events period", vectorstrength);
}

}  // namespace cisoid::python
