// The comparator of sorting networks. It is included once for each vector set.

HWY_BEFORE_NAMESPACE();
namespace cisoid::cpu::HWY_NAMESPACE {

// Leaves the lesser integer of each lane in a, and the greater in b.
template <typename Vector>
HWY_INLINE void put_in_order(Vector& a, Vector& b) {
  namespace hn = hwy::HWY_NAMESPACE;
  const Vector least = hn::Min(a, b);
#if HWY_TARGET == HWY_AVX3
  b = hn::Xor3(a, b, least);  // Intel's cores run Min and Max on one port, and this on two.
#else
  b = hn::Max(a, b);
#endif
  a = least;
}

}  // namespace cisoid::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
