// What the rest of the library knows of the GPU. A build with no CUDA toolkit has these too, and
// finds no GPU.
#pragma once

#include <optional>

#include "backend/backend.hpp"

namespace cisoid::cuda {

// 0 where there is no driver or no GPU. Throws DeviceError if there is a driver that does not
// start.
int device_count();

// Throws DeviceError if that GPU is absent or unusable.
backend::Backend& backend(int index);

// The device that can use an address: the one claimed, or by default where the memory lies. Throws
// std::invalid_argument if the claim is wrong.
Device locate(const void* address, std::optional<Device> claimed);

void trim_started_devices();

// Whether the current stream is being captured into a CUDA graph.
bool is_captured(int device);
// Throws DeviceError if it is, since `work` would not run now.
void check_not_captured(int device, std::string_view work);

// See detail::end_loan.
void end_loan(int device, std::shared_ptr<core::Buffer> buffer, bool is_on_default_stream);

// Streams of a GPU.
std::shared_ptr<CUstream_st> create_stream(int device);
void synchronize_stream(int device, CUstream_st* stream);

// One stay of a thread on a stream; see ordering.hpp.
class StreamVisit;
std::shared_ptr<StreamVisit> enter_stream(const Stream& stream);
void leave_stream(const std::shared_ptr<StreamVisit>& visit) noexcept;
Stream current_stream(int device);

}  // namespace cisoid::cuda
