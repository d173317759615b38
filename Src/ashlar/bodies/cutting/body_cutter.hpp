#pragma once

#include <map>

#include "ashlar/amr/hierarchy.hpp"
#include "ashlar/bodies/body.hpp"
#include "ashlar/bodies/cutting/descent.hpp"
#include "ashlar/mesh/layout/cut_table.hpp"

namespace ashlar::detail::inline bodies {

class BodyCutter final : public Cutter {
public:
    explicit BodyCutter(Descent descent) : descent_(std::move(descent)) {}

    [[nodiscard]] const std::shared_ptr<const BodyShape>& shape() const { return descent_.shape(); }
    [[nodiscard]] std::shared_ptr<const CutTable> cut(const Layout& layout) override;

private:
    struct Latest {
        std::vector<Index> known_tiles;
        std::shared_ptr<const CutTable> table;
    };

    Descent descent_;
    std::map<int, Latest> latest_;  // by grid
};

/// `levels` are the geometries of all that may exist. Throws unless a body can cut them.
std::shared_ptr<Cutter> make_cutter(const Runtime& runtime, const Body& body, const std::vector<Geometry>& levels);

/// Of a hierarchy that has a body.
const std::shared_ptr<const BodyShape>& shape_of(const Hierarchy& hierarchy);

}  // namespace ashlar::detail::inline bodies
