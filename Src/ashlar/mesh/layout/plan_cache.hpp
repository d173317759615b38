#pragma once

#include <memory>
#include <tuple>
#include <vector>

namespace ashlar::detail::inline mesh {

/// Names something that is derived from a layout, and says what it depends on. Each use declares a key of its own:
///
///     struct Key : CacheKey<GhostPlan, Centring, Index> {};
template <class Derived, class... DependsOn>
struct CacheKey {
    using Value = Derived;
    using Parameters = std::tuple<DependsOn...>;
};

/// The plans and work lists that have been derived from one layout.
class PlanCache {
public:
    /// What `make()` returned the first time that it was asked for. Unless `partner` is null, the value also depends on
    /// that, and is dropped some time after it has gone.
    template <class Key, class Make>
    const typename Key::Value& get(const typename Key::Parameters& parameters,
                                   const std::shared_ptr<const void>& partner, const Make& make) {
        using Item = KeptItem<Key>;
        for (const Entry& entry : entries_) {
            if (entry.key != &address_for<Key> || entry.partner != partner.get() || entry.is_orphaned()) continue;
            const auto* item = static_cast<const Item*>(entry.item.get());
            if (item->parameters == parameters) return item->value;
        }
        const auto* item = new Item{parameters, make()};
        keep({&address_for<Key>, partner.get(), partner, std::shared_ptr<const void>(item)});
        return item->value;
    }

private:
    template <class Key>
    static inline char address_for = 0;

    template <class Key>
    struct KeptItem {
        typename Key::Parameters parameters;
        typename Key::Value value;
    };

    struct Entry {
        const char* key;
        const void* partner;
        std::weak_ptr<const void> partner_alive;
        std::shared_ptr<const void> item;

        [[nodiscard]] bool is_orphaned() const { return partner != nullptr && partner_alive.expired(); }
    };

    void keep(Entry entry);

    std::vector<Entry> entries_;
};

}  // namespace ashlar::detail::inline mesh
