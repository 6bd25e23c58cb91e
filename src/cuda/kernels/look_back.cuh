// Carries a filter's state, or a running sum, from thread to thread and from tile to tile.
//
// Each tile publishes the state that its own samples leave, from rest. The last of every `radix`
// tiles also publishes theirs together, and so on up a tree. A tile's first state is then a sum of
// fewer than `radix` nodes from each level, one for each unit in the digits of its number. Which
// nodes those are does not depend on timing, as it would in decoupled look-back, so the bits never
// vary. No node waits for more than its own tiles, and rounding errors grow only with the depth.
//
// The nodes start as all ones, which no published word is. So they need no flags and no fences.
#pragma once

#include "cuda/kernels/lanes.cuh"

namespace cisoid::kernels {

constexpr int log2_of(int power) { return power == 1 ? 0 : 1 + log2_of(power / 2); }

// The nodes follow it, in other cache lines than its counter's.
struct alignas(128) Tree {
  unsigned tickets;
};

template <typename State>
struct Node {
  static constexpr int count = sizeof(State) / sizeof(WordPair);
  static constexpr UInt64 unwritten = ~UInt64{0};

  CISOID_INLINE void publish(const State& state) {
    WordPair pairs[count];
    CISOID_COPY_BYTES(pairs, &state, sizeof state);
    // All ones is a NaN, and is still one without its lowest bit.
    const auto marked = [](UInt64 word) { return word == unwritten ? word - 1 : word; };
    CISOID_UNROLL
    for (int k = 0; k < count; ++k)
      write_coherent(words + k, {marked(pairs[k].first), marked(pairs[k].second)});
  }

  // Returns whether all of it had been published.
  CISOID_INLINE bool try_read(State& state) const {
    WordPair pairs[count];
    bool is_whole = true;
    CISOID_UNROLL
    for (int k = 0; k < count; ++k) {
      pairs[k] = read_coherent(words + k);
      is_whole &= pairs[k].first != unwritten && pairs[k].second != unwritten;
    }
    CISOID_COPY_BYTES(&state, pairs, sizeof state);
    return is_whole;
  }

  WordPair words[count];
};

// Every thread of the warp makes each call. A team is the neighbouring threads that share a row.
//
// law.add_carried(sum, power, x) adds what x becomes over Law::step * 2^power samples of silence.
// If Law::forgets, that is zero unless law.remembers(power), or x is not finite.
template <typename Params, typename Law>
class StateCarrier {
 public:
  using State = typename Law::State;
  using Index = typename Params::Index;

  // The nodes are those of the block's rows, level after level.
  CISOID_INLINE StateCarrier(const Params& params, Law law, Index group)
      : params_(params),
        law_(law),
        member_(thread_index() % team),
        first_node_(static_cast<Int64>(group) * params.nodes_per_row) {}

  // From what each thread's chunk leaves from rest, the state before each. `initial` is the row's,
  // in its first tile, where the first thread's `end` takes it in too.
  CISOID_INLINE State state_before(const State& end, const State& initial, Index tile) const {
    if (tile + 1 < params_.tiles) publish(from_last(scan(end, chunk_power, team)), tile);
    const State first = tile == 0 ? initial : look_back(tile);
    if constexpr (team == 1) return first;
    const State earlier = shuffle(end, thread_index() - (member_ > 0 ? 1 : 0));
    const State before = scan(member_ > 0 ? earlier
                              : tile == 0 ? State()
                                          : first,
                              chunk_power, team);
    return member_ > 0 ? before : first;
  }

 private:
  static constexpr int team = Params::team_size;
  static constexpr int nodes_each = Params::radix / team;
  static constexpr int digit_bits = log2_of(Params::radix);
  static constexpr int chunk_power = log2_of(Params::chunk / Law::step);
  static constexpr int tile_power = chunk_power + log2_of(team);

  CISOID_INLINE State from_last(const State& x) const {
    return team == 1 ? x : shuffle(x, thread_index() | (team - 1));
  }

  // Adds to each member's state those of up to `count` - 1 before it, carried forward. Members lie
  // step * 2^power samples apart.
  CISOID_INLINE State scan(State x, int power, int count) const {
    if constexpr (team == 1) return x;
    const auto source = [&](int reach) { return thread_index() - (member_ < reach ? 0 : reach); };
    int reach = 1;
    CISOID_UNROLL_BY(1)
    for (; reach < count && law_.remembers(power); reach *= 2, ++power) {
      const State earlier = shuffle(x, source(reach));
      if (member_ >= reach) law_.add_carried(x, power, earlier);
    }
    if constexpr (Law::forgets) {
      if (reach >= count) return x;
      auto zero_or_nan = Law::forgotten(x);
      for (; reach < count; reach *= 2)
        zero_or_nan = zero_or_nan + shuffle(zero_or_nan, source(reach));
      Law::spoil(x, zero_or_nan);
    }
    return x;
  }

  CISOID_INLINE Node<State>& node(Index number) const {
    return reinterpret_cast<Node<State>*>(
        params_.tree + 1)[(first_node_ + number) * (warp_size / team) + thread_index() / team];
  }

  // The state after node `newest` and the `count` - 1 before it. The one that is `known` places
  // before the newest is not read, and counts as `value`.
  CISOID_INLINE State combine(int level, Index newest, int count, int known,
                              const State& value) const {
    const int oldest_own = (team - member_) * nodes_each - 1;
    State own[nodes_each];
    CISOID_UNROLL
    for (int k = 0; k < nodes_each; ++k) own[k] = oldest_own - k == known ? value : State();
    for (bool is_whole = false; !is_whole;) {
      is_whole = true;
      CISOID_UNROLL
      for (int k = 0; k < nodes_each; ++k) {
        const int place = oldest_own - k;
        if (place < count && place != known) is_whole &= node(newest - place).try_read(own[k]);
      }
      if (!is_whole) wait_for_other_blocks();
    }

    const int power = tile_power + level * digit_bits;
    CISOID_UNROLL
    for (int k = 1; k < nodes_each; ++k) {
      if (oldest_own - k + 1 < count) law_.add_carried(own[k], power, own[k - 1]);
    }
    const int members = (count + nodes_each - 1) / nodes_each;
    return from_last(scan(own[nodes_each - 1], power + log2_of(nodes_each), members));
  }

  CISOID_INLINE Index nodes_at(int level) const { return params_.tiles >> level * digit_bits; }

  // A tile's own node, and each higher one that it completes.
  CISOID_INLINE void publish(State end, Index tile) const {
    Index first = 0;
    for (int level = 0;; first += nodes_at(level++)) {
      const Index number = tile >> level * digit_bits;
      if (member_ == 0) node(first + number).publish(end);
      if (number % Params::radix != Params::radix - 1) return;
      end = combine(level, first + number, Params::radix, 0, end);
    }
  }

  // From the top down, so that the newest nodes are needed last.
  CISOID_INLINE State look_back(Index tile) const {
    int level = 0;
    Index end = nodes_at(0);
    while (tile >> level * digit_bits >= Params::radix) end += nodes_at(++level);
    State state = {};
    for (; level >= 0; --level) {
      end -= nodes_at(level);
      const Index number = tile >> level * digit_bits;
      const auto digit = static_cast<int>(number % Params::radix);
      const int count = number == digit ? digit : digit + 1;
      if (digit > 0) state = combine(level, end + number - 1, count, digit, state);
    }
    return state;
  }

  const Params& params_;
  Law law_;
  int member_;
  Int64 first_node_;
};

}  // namespace cisoid::kernels
