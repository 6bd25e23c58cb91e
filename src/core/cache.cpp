#include "core/cache.hpp"

#include <vector>

#include "platform/process.hpp"

namespace cisoid::core {
namespace {

// Never destroyed, since arrays may outlive the library's static objects.
struct Registry {
  std::mutex mutex;
  std::vector<std::mutex*> mutexes;
  std::vector<Cache*> caches;
};

Registry& registry() {
  static Registry* const instance = [] {
    const auto lock_all = [] {
      registry().mutex.lock();
      for (std::mutex* mutex : registry().mutexes) mutex->lock();
    };
    const auto unlock_all = [] {
      for (std::mutex* mutex : registry().mutexes) mutex->unlock();
      registry().mutex.unlock();
    };
    platform::on_fork(lock_all, unlock_all, unlock_all);
    return new Registry;
  }();
  return *instance;
}

}  // namespace

ForkSafeMutex::ForkSafeMutex() {
  const std::lock_guard lock(registry().mutex);
  registry().mutexes.push_back(this);
}

Cache::Cache(std::int64_t limit_bytes) : limit_bytes_(limit_bytes) {
  const std::lock_guard lock(registry().mutex);
  registry().caches.push_back(this);
}

std::shared_ptr<const void> Cache::find(const std::string& key) {
  const std::lock_guard lock(mutex_);
  const auto found = index_.find(key);
  if (found == index_.end()) return nullptr;
  newest_first_.splice(newest_first_.begin(), newest_first_, found->second);
  return found->second->value;
}

void Cache::insert(const std::string& key, std::shared_ptr<const void> value, std::int64_t bytes) {
  bytes += static_cast<std::int64_t>(key.size() + sizeof(Entry));
  if (bytes > limit_bytes_) return;
  // Destroyed after the lock is released: values take locks of their own.
  std::list<Entry> evicted;
  const std::lock_guard lock(mutex_);
  if (index_.contains(key)) return;
  while (bytes_ + bytes > limit_bytes_) {
    bytes_ -= newest_first_.back().bytes;
    index_.erase(newest_first_.back().key);
    evicted.splice(evicted.end(), newest_first_, std::prev(newest_first_.end()));
  }
  newest_first_.push_front({key, std::move(value), bytes});
  index_.emplace(newest_first_.front().key, newest_first_.begin());
  bytes_ += bytes;
}

void Cache::clear() {
  std::list<Entry> evicted;
  const std::lock_guard lock(mutex_);
  index_.clear();
  evicted.swap(newest_first_);
  bytes_ = 0;
}

void Cache::clear_all() {
  std::unique_lock lock(registry().mutex);
  const std::vector<Cache*> caches = registry().caches;
  lock.unlock();
  for (Cache* cache : caches) cache->clear();
}

}  // namespace cisoid::core
