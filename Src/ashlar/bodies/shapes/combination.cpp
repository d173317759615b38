#include "ashlar/bodies/shapes/combination.hpp"

#include <algorithm>

#include "ashlar/device/launch/launch.hpp"

namespace ashlar::detail::inline bodies {
namespace {

struct MergeContents {
    std::uint8_t* all;
    const std::uint8_t* part;
    int needs_both;  // the content that a place has only if each part leaves it

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        all[n] = std::uint8_t((all[n] & part[n] & needs_both) | ((all[n] | part[n]) & ~needs_both));
    }
};

struct MergeHits {
    Hit* all;
    const Hit* part;
    bool takes_nearer;
    std::uint8_t* has_changed;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        if (takes_nearer ? part[n].share >= all[n].share : part[n].share <= all[n].share) return;
        all[n] = part[n];
        raise_flag(*has_changed);
    }
};

class Combination final : public BodyShape {
public:
    using Parts = std::vector<std::shared_ptr<const BodyShape>>;

    Combination(bool is_union, Parts parts)
        : BodyShape(std::ranges::max(parts, {}, [](const auto& part) { return part->depth(); })->depth() + 1),
          is_union_(is_union),
          parts_(std::move(parts)) {}

    // A long chain of one operation is one list, and no deeper than its parts.
    static void append_parts(bool is_union, const std::shared_ptr<const BodyShape>& shape, Parts& parts) {
        const auto* same = dynamic_cast<const Combination*>(shape.get());
        if (same == nullptr || same->is_union_ != is_union) return parts.push_back(shape);
        parts.insert(parts.end(), same->parts_.begin(), same->parts_.end());
    }

    void classify(const Runtime& runtime, const Frame& frame, const Places& places,
                  std::uint8_t* contents) const override {
        parts_.front()->classify(runtime, frame, places, contents);
        DeviceArray<std::uint8_t> own(runtime, places.size());
        for (const auto& part : std::span(parts_).subspan(1)) {
            part->classify(runtime, frame, places, own.data());
            launch_indices("body: combine", runtime, places.size(),
                           MergeContents{contents, own.data(), unites(frame) ? fluid : solid});
        }
    }

    void trace(const Runtime& runtime, const Frame& frame, const Rays& rays, Hit* hits) const override {
        DeviceArray<Hit> own(runtime, rays.count);
        DeviceArray<std::uint8_t> has_changed(runtime, 1);
        const auto merge = [&](const BodyShape& part, const Rays& of_part, const Hit* starts) {
            runtime.device().copy(own.data(), starts, own.size() * sizeof(Hit));
            part.trace(runtime, frame, of_part, own.data());
            launch_indices("body: combine", runtime, rays.count,
                           MergeHits{hits, own.data(), unites(frame), has_changed.data()});
        };
        if (unites(frame)) {
            DeviceArray<Hit> starts(runtime, rays.count);
            runtime.device().copy(starts.data(), hits, starts.size() * sizeof(Hit));
            parts_.front()->trace(runtime, frame, rays, hits);
            for (const auto& part : std::span(parts_).subspan(1)) merge(*part, rays, starts.data());
            return;
        }
        // Each part moves the hits on into itself, until they lie in all.
        do {
            has_changed.set_to_zero();
            for (const auto& part : parts_) merge(*part, {rays.rays, rays.count, false, rays.need_normals}, hits);
        } while (has_changed.to_host().front() != 0);
    }

private:
    // The outside of a union is the intersection of the outsides.
    [[nodiscard]] bool unites(const Frame& frame) const { return is_union_ != frame.is_inverted; }

    bool is_union_;
    Parts parts_;
};

}  // namespace

std::shared_ptr<const BodyShape> combine_shapes(bool is_union, const std::shared_ptr<const BodyShape>& a,
                                                const std::shared_ptr<const BodyShape>& b) {
    Combination::Parts parts;
    Combination::append_parts(is_union, a, parts);
    Combination::append_parts(is_union, b, parts);
    return std::make_shared<Combination>(is_union, std::move(parts));
}

}  // namespace ashlar::detail::inline bodies
