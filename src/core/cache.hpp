// Caches that are bounded in bytes, safe across threads and fork, and emptied by clear_caches.
#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

#include "core/key.hpp"

namespace cisoid::core {

// A mutex that no other thread holds at the moment of a fork, so the child can take it. Make one
// with `new` and keep it for the life of the process. Never take one while holding another.
class ForkSafeMutex : public std::mutex {
 public:
  ForkSafeMutex();
};

template <typename T>
struct Sized {
  std::shared_ptr<T> value;
  std::int64_t bytes;
};

// Evicts what was least recently used. Make one with `new` and keep it for the life of the process.
class Cache {
 public:
  explicit Cache(std::int64_t limit_bytes);

  // The value under a key, or else the Sized<T> that make() returns. No lock is held during make(),
  // so two threads may both make a value. One larger than the limit is returned but not kept.
  template <typename T, typename Make>
  std::shared_ptr<const T> get(const Key& key, const Make& make) {
    if (!key.is_whole()) return make().value;
    if (auto found = find(key.bytes())) return std::static_pointer_cast<const T>(found);
    const auto made = make();
    insert(key.bytes(), made.value, made.bytes);
    return made.value;
  }

  void clear();
  static void clear_all();

 private:
  struct Entry {
    std::string key;
    std::shared_ptr<const void> value;
    std::int64_t bytes;
  };

  std::shared_ptr<const void> find(const std::string& key);
  void insert(const std::string& key, std::shared_ptr<const void> value, std::int64_t bytes);

  ForkSafeMutex mutex_;
  std::int64_t limit_bytes_;
  std::int64_t bytes_ = 0;
  std::list<Entry> newest_first_;
  std::unordered_map<std::string_view, std::list<Entry>::iterator> index_;
};

}  // namespace cisoid::core
