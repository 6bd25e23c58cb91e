// The steps of a Cascade, over samples in double precision that lie [time][lane].
//
// This file has no include guard and opens no namespace; see points.inl.

using Wide = hn::ScalableTag<double>;
using One = hn::CappedTag<double, 1>;

// A step's two dependent operations take as long as those of four vectors take to issue.
constexpr int vectors = 4;
constexpr int64_t wide_lanes = hn::MaxLanes(Wide());
constexpr int64_t lanes = vectors * wide_lanes;

// Fetches so many lines at every few steps, four at a time.
struct Fetcher {
  static constexpr int64_t steps = 8;
  Lookahead& ahead;
  int64_t lines;

  HWY_INLINE void operator()() const {
    for (int64_t done = 0; done < lines; done += 4) {
      const std::byte* const start = ahead.take(4).next;
      if (start == nullptr) return;
      CISOID_UNROLL
      for (int k = 0; k < 4; ++k) __builtin_prefetch(start + k * cache_line_bytes, 0, 2);
    }
  }
};

// A real section of order 1 or 2, in all the lanes. Where b[0] is 1, as in all but one section of
// most designs, an addition takes the place of a product, and many processors have other units for
// it.
template <int Order, int Centre, bool IsMonic>
HWY_NOINLINE void short_section(const double* b, const double* a, double* x, int64_t count,
                                double* states, int64_t pitch, Fetcher fetcher) {
  const Wide d;
  const auto b0 = hn::Set(d, b[0]);
  const auto b1 = hn::Set(d, b[1]);
  const auto b2 = hn::Set(d, b[2]);
  const auto a1 = hn::Set(d, a[1]);
  const auto a2 = hn::Set(d, a[2]);
  hn::Vec<Wide> w[Order][vectors];
  CISOID_UNROLL
  for (int k = 0; k < Order * vectors; ++k) {
    w[k / vectors][k % vectors] =
        hn::LoadU(d, states + k / vectors * pitch + k % vectors * wide_lanes);
  }
  const auto step = [&]() HWY_ATTR __attribute__((always_inline)) {
    CISOID_UNROLL
    for (int j = 0; j < vectors; ++j) {
      const auto u = hn::Load(d, x + j * wide_lanes);
      const auto v = IsMonic ? u + w[0][j] : hn::MulAdd(b0, u, w[0][j]);
      hn::Store(v, d, x + j * wide_lanes);
      if constexpr (Order == 1) {
        w[0][j] = hn::NegMulAdd(a1, v, b1 * u);
      } else {
        const auto last = Centre == 0   ? b2 * u
                          : Centre == 1 ? hn::MulAdd(b2, u, w[1][j])
                                        : hn::MulSub(b2, u, w[1][j]);
        w[0][j] = hn::NegMulAdd(a1, v, hn::MulAdd(b1, u, w[1][j]));
        w[1][j] = hn::NegMulAdd(a2, v, last);
      }
    }
    x += lanes;
  };
  // Unrolled, since g++ otherwise spends a third of the loop on copying registers.
  for (; count >= Fetcher::steps; count -= Fetcher::steps) {
    fetcher();
    CISOID_UNROLL
    for (int k = 0; k < Fetcher::steps; ++k) step();
  }
  for (; count > 0; --count) step();
  CISOID_UNROLL
  for (int k = 0; k < Order * vectors; ++k) {
    hn::StoreU(w[k / vectors][k % vectors], d,
               states + k / vectors * pitch + k % vectors * wide_lanes);
  }
}

// sum + factor * x, or minus, on the one or two parts of a number. The factor's lie `gap` apart.
template <int Width, bool Subtracts, typename D>
HWY_INLINE void add_product(D d, hn::Vec<D>* sum, const double* factor, int64_t gap,
                            const hn::Vec<D>* x) {
  CISOID_UNROLL
  for (int k = 0; k < Width * Width; ++k) {
    const auto term = hn::Set(d, factor[k / 2 * gap]);
    hn::Vec<D>& to = sum[(k / 2 + k) % 2];
    to = Subtracts != (k == 3) ? hn::NegMulAdd(term, x[k % 2], to) : hn::MulAdd(term, x[k % 2], to);
  }
}

// A section of any order with no centre, in so many vectors. Width is 2 for complex coefficients.
template <typename D, int Vectors, int Width>
HWY_NOINLINE void long_section(const Cascade& cascade, int section, Parts<double> x, int64_t count,
                               Parts<double> states, int64_t pitch, Fetcher fetcher) {
  const D d;
  constexpr int64_t step = hn::MaxLanes(D());
  const int order = cascade.order();
  const double* const b = cascade.b(section);
  const double* const a = cascade.a(section);
  const int64_t gap = cascade.b(section, Width - 1) - b;
  for (int64_t t = 0; t < count; ++t) {
    if (t % Fetcher::steps == 0) fetcher();
    hn::Vec<D> u[Vectors][Width];
    hn::Vec<D> v[Vectors][Width];
    CISOID_UNROLL
    for (int j = 0; j < Vectors; ++j) {
      const int64_t at = (t * Vectors + j) * step;
      CISOID_UNROLL
      for (int p = 0; p < Width; ++p) {
        u[j][p] = hn::LoadU(d, x[p] + at);
        v[j][p] = hn::LoadU(d, states[p] + j * step);
      }
      add_product<Width, false>(d, v[j], b, gap, u[j]);
      CISOID_UNROLL
      for (int p = 0; p < Width; ++p) hn::StoreU(v[j][p], d, x[p] + at);
    }
    for (int k = 1; k <= order; ++k) {
      // Copies, which the stores cannot change.
      const double terms[] = {b[k], b[k + gap], a[k], a[k + gap]};
      CISOID_UNROLL
      for (int j = 0; j < Vectors; ++j) {
        const int64_t at = k * pitch + j * step;
        hn::Vec<D> w[Width];
        CISOID_UNROLL
        for (int p = 0; p < Width; ++p)
          w[p] = k < order ? hn::LoadU(d, states[p] + at) : hn::Zero(d);
        add_product<Width, false>(d, w, terms, 1, u[j]);
        add_product<Width, true>(d, w, terms + 2, 1, v[j]);
        CISOID_UNROLL
        for (int p = 0; p < Width; ++p) hn::StoreU(w[p], d, states[p] + at - pitch);
      }
    }
  }
}

// So many real sections of order 2 in one row. Each one's wait for its last output hides the
// others'.
template <int Count>
HWY_NOINLINE void sections_of_row(const Cascade& cascade, int first, double* x, int64_t count,
                                  double* states) {
  const One d;
  hn::Vec<One> terms[Count][6];
  hn::Vec<One> w[Count][2];
  CISOID_UNROLL
  for (int s = 0; s < Count; ++s) {
    CISOID_UNROLL
    for (int k = 0; k < 3; ++k) {
      terms[s][k] = hn::Set(d, cascade.b(first + s)[k]);
      terms[s][3 + k] = hn::Set(d, k == 0 ? cascade.centre(first + s) : cascade.a(first + s)[k]);
    }
    w[s][0] = hn::Set(d, states[2 * s]);
    w[s][1] = hn::Set(d, states[2 * s + 1]);
  }
  for (int64_t t = 0; t < count; ++t) {
    auto u = hn::LoadU(d, x + t);
    CISOID_UNROLL
    for (int s = 0; s < Count; ++s) {
      const auto& [b0, b1, b2, centre, a1, a2] = terms[s];
      const auto v = hn::MulAdd(b0, u, w[s][0]);
      w[s][0] = hn::NegMulAdd(a1, v, hn::MulAdd(b1, u, w[s][1]));
      w[s][1] = hn::NegMulAdd(a2, v, hn::MulAdd(centre, w[s][1], b2 * u));
      u = v;
    }
    hn::StoreU(u, d, x + t);
  }
  CISOID_UNROLL
  for (int k = 0; k < 2 * Count; ++k) states[k] = hn::GetLane(w[k / 2][k % 2]);
}

// Adds b[k - i] u[i] - a[k - i] v[i] to sums[k], for each i below `count` and k below near_lags.
// The two kinds of term differ in size, so they are rounded less if they are summed apart.
HWY_INLINE void add_far_lags(const double* b, const double* a, const double* u, const double* v,
                             int64_t count, double* sums) {
  const hn::CappedTag<double, Cascade::near_lags> d;
  constexpr int64_t step = hn::MaxLanes(d);
  constexpr int64_t length = Cascade::near_lags / step;
  hn::Vec<decltype(d)> forward[length];
  hn::Vec<decltype(d)> back[length];
  CISOID_UNROLL
  for (int k = 0; k < length; ++k) {
    forward[k] = hn::Zero(d);
    back[k] = hn::LoadU(d, sums + k * step);
  }
  for (int64_t i = 0; i < count; ++i) {
    CISOID_UNROLL
    for (int k = 0; k < length; ++k) {
      forward[k] = hn::MulAdd(hn::LoadU(d, b + k * step - i), hn::Set(d, u[i]), forward[k]);
      back[k] = hn::NegMulAdd(hn::LoadU(d, a + k * step - i), hn::Set(d, v[i]), back[k]);
    }
  }
  CISOID_UNROLL
  for (int k = 0; k < length; ++k) hn::StoreU(forward[k] + back[k], d, sums + k * step);
}

// A real section with no centre in one row, with its first `Order` states in registers.
//
// With `IsLonger`, sums[t] gathers what the longer lags add to output t. They are applied after
// each block of near_lags samples, a vector of later outputs at a time.
template <int Order, bool IsLonger = false>
HWY_NOINLINE void section_of_row(const Cascade& cascade, int section, double* x, int64_t count,
                                 double* states, double* sums) {
  const One d;
  constexpr int block = Cascade::near_lags;
  const double* const b = cascade.b(section);
  const double* const a = cascade.a(section);
  hn::Vec<One> terms[2][Order + 1];
  hn::Vec<One> w[Order];
  CISOID_UNROLL
  for (int k = 0; k <= Order; ++k) {
    terms[0][k] = hn::Set(d, b[k]);
    terms[1][k] = hn::Set(d, a[k]);
    if (k < Order) w[k] = hn::Set(d, IsLonger ? 0 : states[k]);
  }
  const auto step = [&](int64_t t) HWY_ATTR __attribute__((always_inline)) {
    const auto u = hn::LoadU(d, x + t);
    const auto v = IsLonger ? hn::MulAdd(terms[0][0], u, hn::LoadU(d, sums + t)) + w[0]
                            : hn::MulAdd(terms[0][0], u, w[0]);
    hn::StoreU(v, d, x + t);
    CISOID_UNROLL
    for (int k = 1; k < Order; ++k) {
      w[k - 1] = hn::NegMulAdd(terms[1][k], v, hn::MulAdd(terms[0][k], u, w[k]));
    }
    w[Order - 1] = hn::NegMulAdd(terms[1][Order], v, terms[0][Order] * u);
  };
  if constexpr (!IsLonger) {
    for (int64_t t = 0; t < count; ++t) step(t);
    CISOID_UNROLL
    for (int k = 0; k < Order; ++k) states[k] = hn::GetLane(w[k]);
  } else {
    // The first block of later outputs also lies within the near lags' reach.
    double nearest[2][2 * block] = {};
    std::copy_n(b + block + 1, block - 1, nearest[0] + block + 1);
    std::copy_n(a + block + 1, block - 1, nearest[1] + block + 1);
    std::fill_n(std::copy_n(states, cascade.order(), sums), count + Cascade::padding, 0);
    for (int64_t first = 0; first < count; first += block) {
      const int64_t samples = std::min<int64_t>(block, count - first);
      double u[block];
      for (int64_t i = 0; i < samples; ++i) {
        u[i] = x[first + i];
        step(first + i);
      }
      for (const int lag : cascade.far_lags()) {
        add_far_lags((lag == block ? nearest[0] : b) + lag, (lag == block ? nearest[1] : a) + lag,
                     u, x + first, samples, sums + first + lag);
      }
    }
    std::copy_n(sums + count, cascade.order(), states);
    CISOID_UNROLL
    for (int k = 0; k < Order; ++k) states[k] += hn::GetLane(w[k]);
  }
}

// So many of a run's last inputs tell how strong its signal is.
constexpr int64_t recent_steps = 16;

// Raises each lane's peak to the largest of its recent inputs.
template <typename D>
HWY_INLINE void note_peaks(D d, const double* x, int64_t count, int64_t pitch, double* peaks) {
  auto peak = hn::LoadU(d, peaks);
  for (int64_t t = std::max<int64_t>(count - recent_steps, 0); t < count; ++t) {
    peak = hn::Max(peak, hn::Abs(hn::LoadU(d, x + t * pitch)));
  }
  hn::StoreU(peak, d, peaks);
}

// Subnormal states are only a tail if the input is silent, or else far too strong to be their
// source. Those of a faint signal stay.
template <typename D>
HWY_INLINE void flush_subnormal_states(D d, const Cascade& cascade, const double* peaks,
                                       double* states, int64_t pitch) {
  const auto peak = hn::LoadU(d, peaks);
  const auto is_faint = hn::And(peak > hn::Zero(d), peak < hn::Set(d, 0x1p-200));
  const auto least = hn::IfThenZeroElse(is_faint, hn::Set(d, std::numeric_limits<double>::min()));
  const int order = cascade.order();
  for (int section = 0; section < cascade.sections(); ++section, states += order * pitch) {
    auto is_tiny = hn::Abs(hn::LoadU(d, states)) < least;
    for (int k = 1; k < order && !hn::AllFalse(d, is_tiny); ++k) {
      is_tiny = hn::And(is_tiny, hn::Abs(hn::LoadU(d, states + k * pitch)) < least);
    }
    if (hn::AllFalse(d, is_tiny)) continue;
    for (int k = 0; k < order; ++k) {
      hn::StoreU(hn::IfThenZeroElse(is_tiny, hn::LoadU(d, states + k * pitch)), d,
                 states + k * pitch);
    }
  }
}
