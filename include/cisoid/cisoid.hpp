// The whole library, apart from the files of <cisoid/io.hpp> and the stand-alone
// <cisoid/complex.hpp>.
#pragma once

#include "cisoid/array.hpp"
#include "cisoid/convolution.hpp"
#include "cisoid/creation.hpp"
#include "cisoid/device.hpp"
#include "cisoid/dtype.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/error.hpp"
#include "cisoid/fft.hpp"
#include "cisoid/filter_design.hpp"
#include "cisoid/fuse.hpp"
#include "cisoid/hilbert.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/matlab.hpp"
#include "cisoid/reduction.hpp"
#include "cisoid/resample.hpp"
#include "cisoid/signal_stream.hpp"
#include "cisoid/stream.hpp"
#include "cisoid/threads.hpp"
#include "cisoid/windows.hpp"
