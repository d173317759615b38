// What a simulation does for its keys `debug.*` and `output.profile`, for a program with its own time loop.

#include "ashlar/sim/debug_settings.hpp"
#include "handles.hpp"

using namespace ashlar;
using namespace ashlar::c;

int ashlar_debug_scope_create(ashlar_handle runtime, ashlar_handle inputs, ashlar_handle* debug_scope) {
    return guarded(__func__, [&] {
        ashlar_handle& result = required(NAMED(debug_scope));
        const auto& found = object_of<Runtime>(NAMED(runtime));
        const DebugSettings settings = DebugSettings::from_inputs(object_of<Inputs>(NAMED(inputs)));
        if (!settings.caveat().empty() && found.ranks().is_root()) fmt::print(stderr, "note: {}\n", settings.caveat());
        result = make<DebugScope>(found, settings);
    });
}

int ashlar_runtime_start_profile(ashlar_handle runtime) {
    return guarded(__func__, [&] { object_of<Runtime>(NAMED(runtime)).start_profile(); });
}

int ashlar_runtime_profile(ashlar_handle runtime, int* count, const ashlar_profile_entry** entries) {
    return guarded(__func__, [&] {
        std::vector<ashlar_profile_entry> described;
        for (const ProfileEntry& entry : *kept(object_of<Runtime>(NAMED(runtime)).profile()))
            described.push_back({entry.label.c_str(), entry.on_host, entry.calls, entry.seconds});
        required(NAMED(count)) = int(described.size());
        required(NAMED(entries)) = kept(std::move(described))->data();
    });
}
