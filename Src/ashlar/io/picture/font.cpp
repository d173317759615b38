#include "ashlar/io/picture/font.hpp"

#include <algorithm>
#include <cmath>

namespace ashlar::detail::inline io {
namespace {

struct Glyph {
    char character;
    std::string_view rows;  ///< from the top; the seventh is on the baseline

    [[nodiscard]] int columns() const { return int(rows.find(' ')); }
    [[nodiscard]] int row_count() const { return int(rows.size() + 1) / (columns() + 1); }
    [[nodiscard]] bool has_dot(int column, int row) const {
        return column >= 0 && column < columns() && row >= 0 && row < row_count() &&
               rows[row * (columns() + 1) + column] == '#';
    }
};

constexpr int middle_row = 3;
constexpr int gap_pitches = 2;

constexpr Glyph space{' ', ".. .."};
// clang-format off
constexpr Glyph glyphs[] = {
    {'0', ".###. #...# #...# #...# #...# #...# .###."},
    {'1', "..#.. .##.. #.#.. ..#.. ..#.. ..#.. #####"},
    {'2', ".###. #...# ....# ...#. ..#.. .#... #####"},
    {'3', ".###. #...# ....# ..##. ....# #...# .###."},
    {'4', "...#. ..##. .#.#. #..#. ##### ...#. ...#."},
    {'5', "##### #.... ####. ....# ....# #...# .###."},
    {'6', "..##. .#... #.... ####. #...# #...# .###."},
    {'7', "##### ....# ....# ...#. ..#.. ..#.. ..#.."},
    {'8', ".###. #...# #...# .###. #...# #...# .###."},
    {'9', ".###. #...# #...# .#### ....# ...#. .##.."},
    {'A', "..#.. .#.#. #...# #...# ##### #...# #...#"},
    {'B', "####. #...# #...# ####. #...# #...# ####."},
    {'C', ".###. #...# #.... #.... #.... #...# .###."},
    {'D', "###.. #..#. #...# #...# #...# #..#. ###.."},
    {'E', "##### #.... #.... ####. #.... #.... #####"},
    {'F', "##### #.... #.... ####. #.... #.... #...."},
    {'G', ".###. #...# #.... #..## #...# #...# .###."},
    {'H', "#...# #...# #...# ##### #...# #...# #...#"},
    {'I', "### .#. .#. .#. .#. .#. ###"},
    {'J', "...# ...# ...# ...# ...# #..# .##."},
    {'K', "#...# #..#. #.#.. ##... #.#.. #..#. #...#"},
    {'L', "#... #... #... #... #... #... ####"},
    {'M', "#.....# ##...## #.#.#.# #..#..# #.....# #.....# #.....#"},
    {'N', "#...# ##..# #.#.# #..## #...# #...# #...#"},
    {'O', "..##.. .#..#. #....# #....# #....# .#..#. ..##.."},
    {'P', "####. #...# #...# ####. #.... #.... #...."},
    {'Q', "..##.. .#..#. #....# #....# #....# .#..#. ..##.. ....##"},
    {'R', "####. #...# #...# ####. #.#.. #..#. #...#"},
    {'S', ".###. #...# #.... .###. ....# #...# .###."},
    {'T', "##### ..#.. ..#.. ..#.. ..#.. ..#.. ..#.."},
    {'U', "#...# #...# #...# #...# #...# #...# .###."},
    {'V', "#...# #...# #...# #...# #...# .#.#. ..#.."},
    {'W', "#.....# #.....# #.....# #..#..# #..#..# #..#..# .##.##."},
    {'X', "#...# #...# .#.#. ..#.. .#.#. #...# #...#"},
    {'Y', "#...# #...# .#.#. ..#.. ..#.. ..#.. ..#.."},
    {'Z', "##### ....# ...#. ..#.. .#... #.... #####"},
    {'a', "..... ..... .#### #...# #...# #..## .##.#"},
    {'b', "#.... #.... ####. #...# #...# #...# ####."},
    {'c', ".... .... .### #... #... #... .###"},
    {'d', "....# ....# .#### #...# #...# #...# .####"},
    {'e', "..... ..... .###. #...# ##### #.... .###."},
    {'f', "..## .#.. #### .#.. .#.. .#.. .#.."},
    {'g', "..... ..... .#### #...# #...# #...# .#### ....# .###."},
    {'h', "#.... #.... ####. #...# #...# #...# #...#"},
    {'i', "# . # # # # #"},
    {'j', "..# ... ..# ..# ..# ..# ..# ..# ##."},
    {'k', "#... #... #..# #.#. ##.. #.#. #..#"},
    {'l', "#. #. #. #. #. #. .#"},
    {'m', "....... ....... ######. #..#..# #..#..# #..#..# #..#..#"},
    {'n', "..... ..... ####. #...# #...# #...# #...#"},
    {'o', "..... ..... .###. #...# #...# #...# .###."},
    {'p', "..... ..... ####. #...# #...# #...# ####. #.... #...."},
    {'q', "..... ..... .#### #...# #...# #...# .#### ....# ....#"},
    {'r', ".... .... #.## ##.. #... #... #..."},
    {'s', "..... ..... .###. #.... .###. ....# ####."},
    {'t', ".#.. .#.. #### .#.. .#.. .#.. ..##"},
    {'u', "..... ..... #...# #...# #...# #...# .####"},
    {'v', "..... ..... #...# #...# #...# .#.#. ..#.."},
    {'w', "....... ....... #.....# #..#..# #..#..# #..#..# .##.##."},
    {'x', "..... ..... #...# .#.#. ..#.. .#.#. #...#"},
    {'y', "..... ..... #...# #...# #...# #...# .#### ....# .###."},
    {'z', "..... ..... ##### ...#. ..#.. .#... #####"},
    {'_', "..... ..... ..... ..... ..... ..... ..... #####"},
    {'.', ". . . . . . #"},
    {'-', ".... .... .... ####"},
    {'(', "..# .#. #.. #.. #.. .#. ..#"},
    {')', "#.. .#. ..# ..# ..# .#. #.."},
    {'[', "### #.. #.. #.. #.. #.. ###"},
    {']', "### ..# ..# ..# ..# ..# ###"},
    {'*', "..#.. #.#.# .###. #.#.# ..#.. ..... ....."},
    {'+', "..... ..#.. ..#.. ##### ..#.. ..#.."},
    {'=', "..... ..... ##### ..... #####"},
};
// clang-format on

const Glyph& glyph_of(char character) {
    const Glyph* found = std::ranges::find(glyphs, character, &Glyph::character);
    return found == std::end(glyphs) ? space : *found;
}

int advance(const Glyph& glyph) { return glyph.columns() - 1 + gap_pitches; }

// Joins each dot to its neighbours, diagonally only where no two straight strokes already do.
void trace(const Glyph& glyph, Spot origin, double pitch, std::vector<Segment>& strokes) {
    const auto spot = [&](int column, int row) { return Spot{origin.x + column * pitch, origin.y + row * pitch}; };
    for_each_point(rectangle(0, 0, glyph.columns(), glyph.row_count()), [&](Index dot) {
        if (!glyph.has_dot(dot.x, dot.y)) return;
        const auto has = [&](int right, int down) { return glyph.has_dot(dot.x + right, dot.y + down); };
        const auto join = [&](int right, int down) {
            if (has(right, down)) strokes.push_back({spot(dot.x, dot.y), spot(dot.x + right, dot.y + down)});
        };
        join(0, 0);
        join(1, 0);
        join(0, 1);
        for (const int side : {-1, 1})
            if (!has(side, 0) && !has(0, 1)) join(side, 1);
    });
}

}  // namespace

int Font::width(std::string_view text) const {
    int pitches = 0;
    for (const char character : text) pitches += advance(glyph_of(character));
    return int(std::ceil(std::max(0, pitches - gap_pitches) * pitch));
}

void Font::draw(Canvas& canvas, int left, int middle, std::string_view text) const {
    std::vector<Segment> strokes;
    Spot origin{double(left), middle - middle_row * pitch};
    for (const char character : text) {
        const Glyph& glyph = glyph_of(character);
        trace(glyph, origin, pitch, strokes);
        origin.x += advance(glyph) * pitch;
    }
    canvas.stroke(strokes, thickness, colour);
}

}  // namespace ashlar::detail::inline io
