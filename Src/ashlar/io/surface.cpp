#include "ashlar/io/surface.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/bodies/surface/wall_pieces.hpp"
#include "ashlar/io/files/files.hpp"
#include "ashlar/io/files/on_root.hpp"
#include "ashlar/io/plot/surface_text.hpp"

namespace ashlar {

std::string detail::io::surface_text(const Hierarchy& hierarchy) {
    std::vector<WallPiece> pieces = hierarchy.runtime().ranks().gather(wall_pieces(hierarchy));
    const int dimensions = hierarchy.coarsest_geometry().dimensions();
    std::erase_if(pieces, [&](const WallPiece& piece) { return piece.count < dimensions; });
    put_in_order(pieces);

    std::string points;
    std::string corners;
    std::string ends;
    std::string numbers;
    std::string levels;
    std::int64_t count = 0;
    for (const WallPiece& piece : pieces) {
        for (const Point at : std::span(piece.corners, piece.count)) {
            // Not `format_to`, whose symbol clang 19 does not find in a fmt 9 that g++ has built.
            points += fmt::format("{:.10g} {:.10g} {:.10g}\n", at.x, at.y, at.z);
            corners += std::to_string(count++) + '\n';
        }
        ends += std::to_string(count) + '\n';
        numbers += std::to_string(piece.body) + '\n';
        levels += std::to_string(piece.level) + '\n';
    }
    const auto array = [](const char* type, const char* name, const std::string& values, int components = 1) {
        return fmt::format("<DataArray type='{}' Name='{}' NumberOfComponents='{}' format='ascii'>\n{}</DataArray>\n",
                           type, name, components, values);
    };
    return fmt::format(
        "<?xml version='1.0'?>\n<VTKFile type='PolyData' version='1.0'>\n<PolyData>\n"
        "<Piece NumberOfPoints='{1}' NumberOf{0}='{2}'>\n<Points>\n{3}</Points>\n<{0}>\n{4}{5}</{0}>\n"
        "<CellData Scalars='body'>\n{6}{7}</CellData>\n</Piece>\n</PolyData>\n</VTKFile>\n",
        dimensions == 3 ? "Polys" : "Lines", count, pieces.size(), array("Float64", "points", points, 3),
        array("Int64", "connectivity", corners), array("Int64", "offsets", ends), array("Int32", "body", numbers),
        array("Int32", "level", levels));
}

void write_surface(const std::string& path, const Hierarchy& hierarchy) {
    const std::string text = detail::surface_text(hierarchy);
    detail::on_root(hierarchy.runtime().ranks(), [&] {
        detail::require_not_taken(path);
        detail::write_whole_file(path, text);
    });
}

}  // namespace ashlar
