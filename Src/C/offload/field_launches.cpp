// A program's kernels over the points of fields, checked as those of C++ are.

#include "offload/field_launches.hpp"

#include "ashlar/mesh/kernel/stale_ghosts.hpp"
#include "ashlar/mesh/measures.hpp"
#include "tiles.hpp"

namespace ashlar::c {
namespace {

std::vector<detail::Access> accesses_in(std::span<const detail::HostArgument> arguments) {
    std::vector<detail::Access> accesses;
    for (const detail::HostArgument& argument : arguments) accesses.push_back(argument.access);
    return accesses;
}

// The slots of each of the `spaces` follow those of the one before.
const WorkTable& work_over(std::span<const Over> spaces, int origin) {
    const Layout& layout = *spaces.front().layout;
    struct Key : detail::CacheKey<WorkTable, Centring, Index, int, int> {};
    return layout.cached<Key>({spaces.front().centring, spaces.front().ghosts, int(spaces.size()), origin}, [&] {
        const detail::HostTimer timer(layout.runtime().device(), "plan launches");
        std::vector<KernelBox> boxes;
        for (int axis = 0; axis < std::ssize(spaces); ++axis)
            for (int box = 0; box < layout.local_count(); ++box)
                boxes.push_back({spaces[axis].centring.points(layout.local_box(box)).grown(spaces[axis].ghosts),
                                 int(boxes.size()), axis});
        return WorkTable(layout.runtime(), boxes, layout.geometry().dimensions(), origin);
    });
}

Launcher launcher_on(const Layout& layout, const char* label, const ashlar_kernel& kernel) {
    Launcher launcher(label, layout.runtime(), kernel);
    launcher.facts.geometry = to_c(layout.geometry());
    launcher.facts.level = layout.level();
    return launcher;
}

void launch_over(const Over& space, const char* label, const ashlar_kernel& kernel,
                 const std::vector<detail::Access>& accesses) {
    const Launcher launcher = launcher_on(*space.layout, label, kernel);
    const detail::KernelRequest request(label, accesses, space);
    detail::StaleGhostProbe probe(label, accesses, space);
    std::vector<KernelOperand> operands;
    operands.reserve(accesses.size());
    for (const detail::Access& access : accesses)
        operands.push_back(KernelOperand::of(*access.field, access.written != nullptr));
    launcher.run(work_over({&space, 1}, launcher.origin()), operands);
    probe.finish();
    request.mark_written();
}

}  // namespace

void launch_over_faces(const char* label, const ashlar_kernel& kernel, std::span<const detail::HostArgument> arguments,
                       std::span<Field<double>> fluxes) {
    const Launcher launcher = launcher_on(fluxes.front().layout(), label, kernel);
    std::vector<detail::Access> accesses = accesses_in(arguments);
    std::vector<Over> spaces;
    std::vector<detail::KernelRequest> requests;
    std::vector<KernelOperand> operands;
    operands.reserve(accesses.size() + 1);
    for (const detail::Access& access : accesses) operands.push_back({"field '" + access.field->name() + "'"});
    operands.push_back({"the fluxes", true});
    for (Field<double>& faces : fluxes) {
        spaces.push_back(over(faces.layout(), faces.centring()));
        requests.emplace_back(label, accesses, writes(faces), spaces.back());
        for (std::size_t n = 0; n < accesses.size(); ++n) operands[n].add(*accesses[n].field);
        operands.back().add(faces);
    }
    for (Field<double>& faces : fluxes) accesses.push_back(writes(faces));
    detail::StaleGhostProbe probe(label, accesses, spaces.front());
    launcher.run(work_over(spaces, launcher.origin()), operands);
    probe.finish();
    for (const detail::KernelRequest& request : requests) request.mark_written();
}

}  // namespace ashlar::c

using namespace ashlar;
using namespace ashlar::c;

int ashlar_for_each_cell(const char* label, int count, const ashlar_access accesses[], ashlar_kernel kernel,
                         int ghosts) {
    return guarded(__func__, [&] {
        const std::vector<detail::HostArgument> arguments = arguments_of(NAMED(accesses), count);
        launch_over(space_of(arguments, ghosts), &required(NAMED(label)), kernel, accesses_in(arguments));
    });
}

// OpenMP's own reductions add in an order that depends on the device, and may drop a NaN.
int ashlar_reduce_kernel(const char* label, int how, int count, const ashlar_access accesses[], ashlar_kernel kernel,
                         double* result) {
    return guarded(__func__, [&] {
        double& answer = required(NAMED(result));
        one_of(NAMED(how), ASHLAR_SUM, ASHLAR_MAXIMUM);
        const std::vector<detail::HostArgument> arguments = arguments_of(NAMED(accesses), count);
        const Over space = space_of(arguments, 0);
        Field<double> terms(*space.layout, {.name = "terms", .centring = space.centring}, Unwritten{});
        std::vector<detail::Access> all = accesses_in(arguments);
        all.push_back(writes(terms));
        launch_over(space, &required(NAMED(label)), kernel, all);
        answer = how == ASHLAR_SUM ? sum(terms) : how == ASHLAR_MINIMUM ? minimum(terms) : maximum(terms);
    });
}
