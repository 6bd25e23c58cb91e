#include "cisoid/dtype.hpp"

#include <algorithm>
#include <ostream>

#include "core/dtypes.hpp"

namespace cisoid {

std::string_view name(DType dtype) {
  constexpr std::string_view names[] = {"bool",    "int8",      "int16",     "int32",  "int64",
                                        "uint8",   "uint16",    "uint32",    "uint64", "float32",
                                        "float64", "complex64", "complex128"};
  return names[static_cast<int>(dtype)];
}

std::ostream& operator<<(std::ostream& stream, DType dtype) { return stream << name(dtype); }

int itemsize(DType dtype) {
  return core::visit_dtype(dtype, []<typename T>(std::type_identity<T>) { return int{sizeof(T)}; });
}

DType result_type(DType a, DType b) {
  // The enumerators ascend by kind, and by width within a kind.
  const DType low = std::min(a, b);
  const DType high = std::max(a, b);
  if (low == float64 && high == complex64) return complex128;
  if (low == bool_ || is_unsigned(low) || !is_unsigned(high)) return high;
  // Signed with unsigned needs a signed type wider than the unsigned one.
  if (high == uint64) return float64;
  return std::max(low, high == uint8 ? int16 : high == uint16 ? int32 : int64);
}

}  // namespace cisoid
