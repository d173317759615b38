#pragma once

#include "ashlar/device/launch/work_list.hpp"
#include "ashlar/mesh/field.hpp"
#include "ashlar/mesh/layout/metric_tables.hpp"

namespace ashlar::detail::inline mesh {

/// One side's worth of work for a user's boundary function.
struct WallJob {
    const WorkList& work_list;
    const FieldSpec& spec;
    Geometry geometry;
    Side side;
    int component;
    double time;
    const FieldBase* field = nullptr;  ///< that is being filled; null for the coarse values of an interpolation

    [[nodiscard]] Metric metric() const { return metric_if_any(work_list.runtime(), geometry); }
};

/// A user's boundary kernel with its type erased. It overrides the call for its own type of value.
class BoundaryFunction {
public:
    virtual ~BoundaryFunction() = default;
    /// Such a function can fill only a field, since the others are known only on its layout.
    [[nodiscard]] virtual bool reads_other_fields() const { return false; }
    virtual void apply(const WallJob& job, const Views<double>& values) const;
    virtual void apply(const WallJob& job, const Views<float>& values) const;
    virtual void apply(const WallJob& job, const Views<int>& values) const;

    /// Of a `wall_condition`: writes its a, b and value at the work list's points, which lie along the wall. The items
    /// are slots of `table`, six to a box in the order of `Side::number`.
    virtual void tabulate(const WallJob& /*job*/, const Views<double>& /*table*/) const {}
};

}  // namespace ashlar::detail::inline mesh
