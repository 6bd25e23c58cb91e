// The formulas of the windows. Each fills the symmetric form, of two values or more, from
// parameters that design/windows.cpp has checked.
#pragma once

#include <span>

namespace cisoid::design::shapes {

using Samples = std::span<double>;
using Parameters = std::span<const double>;

void barthann(Samples w, Parameters /*none*/);
void bartlett(Samples w, Parameters /*none*/);
void blackman(Samples w, Parameters /*none*/);
void blackmanharris(Samples w, Parameters /*none*/);
void bohman(Samples w, Parameters /*none*/);
void boxcar(Samples w, Parameters /*none*/);
void chebwin(Samples w, Parameters attenuation);
void cosine(Samples w, Parameters /*none*/);
void dpss(Samples w, Parameters half_bandwidth);
void exponential(Samples w, Parameters center_and_tau);
void flattop(Samples w, Parameters /*none*/);
void gaussian(Samples w, Parameters sigma);
void general_cosine(Samples w, Parameters weights);
void general_gaussian(Samples w, Parameters p_and_sig);
void general_hamming(Samples w, Parameters alpha);
void hamming(Samples w, Parameters /*none*/);
void hann(Samples w, Parameters /*none*/);
void kaiser(Samples w, Parameters beta);
void kaiser_bessel_derived(Samples w, Parameters beta);
void lanczos(Samples w, Parameters /*none*/);
void nuttall(Samples w, Parameters /*none*/);
void parzen(Samples w, Parameters /*none*/);
void taylor(Samples w, Parameters nbar_sll_and_norm);
void triang(Samples w, Parameters /*none*/);
void tukey(Samples w, Parameters alpha);

}  // namespace cisoid::design::shapes
