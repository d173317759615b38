#include "ashlar/mesh/layout/plan_cache.hpp"

namespace ashlar::detail::inline mesh {

void PlanCache::keep(Entry entry) {
    std::erase_if(entries_, [](const Entry& kept) { return kept.is_orphaned(); });
    entries_.push_back(std::move(entry));
}

}  // namespace ashlar::detail::inline mesh
