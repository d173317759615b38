#include "hooks.hpp"

#include <utility>

#include "ashlar/amr/tags.hpp"
#include "ashlar/sim/scheme.hpp"
#include "convert.hpp"
#include "lent_arrays.hpp"

namespace ashlar::c {
namespace {

struct Attempt;
thread_local Attempt* current_attempt = nullptr;

/// One call of a stepping hook.
struct Attempt {
    Attempt* outer = std::exchange(current_attempt, this);
    std::optional<std::string> rejection;

    Attempt() = default;
    Attempt(const Attempt&) = delete;
    Attempt& operator=(const Attempt&) = delete;
    ~Attempt() { current_attempt = outer; }
};

void run_hook(ashlar_hook hook, ashlar_event& event) {
    const int status = hook.routine(hook.context, &event);
    finish_probe_of_lent_arrays();
    pass_on(status);
}

}  // namespace

double call_hook(ashlar_hook hook, ashlar_handle owner, std::span<const Level> levels, std::optional<Object> lent) {
    std::vector<ashlar_level> described;
    described.reserve(levels.size());
    for (const Level& level : levels) described.push_back(to_c(level, owner));
    ashlar_event event{int(described.size()), described.data(), 0, 0, 0, 0, {}};
    std::optional<Loan> loan;
    if (lent) (std::holds_alternative<AnyLevel>(*lent) ? event.field : event.stage) = loan.emplace(*lent).handle();
    run_hook(hook, event);
    return event.result;
}

void call_regrid_hook(ashlar_hook hook, int first_level) {
    ashlar_event event{0, nullptr, 0, 0, 0, first_level, {}};
    run_hook(hook, event);
}

Hierarchy::Initialiser level_hook(ashlar_hook hook, ashlar_handle owner) {
    if (hook.routine == nullptr) return {};
    return [=](const Level& level) { call_hook(hook, owner, {&level, 1}); };
}

Hierarchy::Entrance entrance_hook(ashlar_hook hook, ashlar_handle owner) {
    if (hook.routine == nullptr) return {};
    return [=](const Level& level, const Box& cells) {
        const ashlar_level described = to_c(level, owner);
        ashlar_event event{1, &described, 0, 0, 0, 0, to_c(cells)};
        run_hook(hook, event);
    };
}

Hierarchy::Tagger tag_hook(ashlar_hook hook, ashlar_handle owner) {
    if (hook.routine == nullptr) return {};
    return [=](const Level& level, Tags& tags) { call_hook(hook, owner, {&level, 1}, AnyLevel(&tags.marks())); };
}

void call_stepping_hook(ashlar_hook hook, ashlar_handle owner, std::span<const Level> levels) {
    Attempt attempt;  // not const: the hook changes it
    try {
        call_hook(hook, owner, levels);
    } catch (const Error&) {
        if (!attempt.rejection) throw;  // otherwise it only stumbled on the unfinished step
    }
    if (attempt.rejection) throw StepRejected(*attempt.rejection);
}

bool is_step_rejected() { return current_attempt != nullptr && current_attempt->rejection; }

}  // namespace ashlar::c

using namespace ashlar;
using namespace ashlar::c;

int ashlar_reject_step(const char* reason) {
    return guarded(__func__, [&] {
        if (current_attempt == nullptr)
            detail::fail(
                "only a simulation's advance, advance_all, before_synchronise or after_synchronise can reject a step; "
                "in a time loop of your own, go back to a savepoint");
        if (!is_step_rejected()) current_attempt->rejection = text_of(NAMED(reason));
    });
}

int ashlar_step_is_rejected(bool* is_rejected) {
    return guarded(__func__, [&] { required(NAMED(is_rejected)) = is_step_rejected(); });
}
