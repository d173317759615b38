// Tables for routines on the host, which cannot read the device memory of a LookupTable.

#include <algorithm>
#include <cmath>

#include "ashlar/device/lookup_table.hpp"
#include "handles.hpp"

namespace ashlar::c {

class HostTable {
public:
    HostTable(const Runtime& runtime, TableSpec spec) : spec_(std::move(spec)) {
        static_cast<void>(LookupTable(runtime, spec_));  // for its checks
    }

    [[nodiscard]] int components() const { return spec_.components; }

    void require_variables(const char* argument, int variables) const {
        if (variables != std::ssize(spec_.axes))
            refuse(argument, "has {} variables to a point, and the table has {}", variables, spec_.axes.size());
    }

    [[nodiscard]] bool covers(const double* point) const {
        return std::ranges::all_of(spec_.axes, [&](const std::vector<double>& knots) {
            const double x = *point++;
            return !std::isnan(x) && x >= knots.front() && x <= knots.back();
        });
    }

    [[nodiscard]] double at(const double* point, int component) const {
        return blend(point, spec_.axes.size(), component);
    }

private:
    // Over the first `variables`, within the block of values that the others have chosen. The order of the operations
    // is that of LookupTable, and so are the bits.
    [[nodiscard]] double blend(const double* point, std::size_t variables, std::int64_t block) const {
        if (variables == 0) return spec_.values[block];
        const std::vector<double>& knots = spec_.axes[variables - 1];
        if (std::isnan(point[variables - 1])) return point[variables - 1];
        const double x = std::clamp(point[variables - 1], knots.front(), knots.back());
        const auto above = std::upper_bound(knots.begin(), knots.end() - 1, x);
        const double share = (x - above[-1]) / (*above - above[-1]);
        const std::int64_t upper = block * std::ssize(knots) + (above - knots.begin());
        return (1 - share) * blend(point, variables - 1, upper - 1) + share * blend(point, variables - 1, upper);
    }

    TableSpec spec_;
};

}  // namespace ashlar::c

using namespace ashlar;
using namespace ashlar::c;

int ashlar_table_create(ashlar_handle runtime, int variables, const int lengths[], const double knots[],
                        int64_t value_count, const double values[], int components, ashlar_handle* table) {
    return guarded(__func__, [&] {
        const std::span given = list_of(NAMED(values), value_count);
        TableSpec spec{.values = {given.begin(), given.end()}, .components = components};
        for (const int length : list_of(NAMED(lengths), variables)) {
            const std::span axis = list_of(NAMED(knots), length);
            spec.axes.emplace_back(axis.begin(), axis.end());
            knots += length;
        }
        required(NAMED(table)) = make<HostTable>(object_of<Runtime>(NAMED(runtime)), std::move(spec));
    });
}

int ashlar_table_look_up(ashlar_handle table, int component, int count, int variables, const double points[],
                         double values[]) {
    return guarded(
        __func__,
        [&] {
            const auto& found = object_of<HostTable>(NAMED(table));
            index_within(NAMED(component), found.components(), "component", "the table");
            found.require_variables("points", variables);
            const double* next = list_of(NAMED(points), count).data();
            for (double& value : list_of(NAMED(values), count)) {
                value = found.at(next, component);
                next += variables;
            }
        },
        Call::Place::anywhere);
}

int ashlar_table_covers(ashlar_handle table, int variables, const double point[], bool* covers) {
    return guarded(
        __func__,
        [&] {
            const auto& found = object_of<HostTable>(NAMED(table));
            found.require_variables("point", variables);
            required(NAMED(covers)) = found.covers(&required(NAMED(point)));
        },
        Call::Place::anywhere);
}
