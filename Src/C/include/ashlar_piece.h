/// @file
/// What a kernel in C calls inside its target region.

#ifndef ASHLAR_PIECE_H
#define ASHLAR_PIECE_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming): this is C

/// The points of one pass of a kernel's loop: one on a GPU, and a tile on the CPU.
typedef struct ashlar_piece {
    int lo[3];
    int hi[3];
    int box;   ///< which of each array's slots holds them
    int axis;  ///< across which they are faces, in a flux kernel
} ashlar_piece;

#ifdef _OPENMP
#pragma omp declare target
#endif

// The table starts with a shift and the extent of a piece. Then comes an index, whose entry `n >> shift` is the place
// of a record at or before that of piece n. Each box has a record of 12: its first and last piece, its pieces along x
// and y, its lowest and highest point, its slot and its axis.

/// Piece `n` of the launch whose first array is `work`.
static inline ashlar_piece ashlar_piece_of(const int* work, int n) {
    const int* record = work + work[4 + (n >> work[0])];
    while (n > record[1]) record += 12;
    const int row = (n - record[0]) / record[2];
    const int place[3] = {(n - record[0]) % record[2], row % record[3], row / record[3]};
    ashlar_piece piece = {{0}, {0}, record[10], record[11]};
    for (int axis = 0; axis < 3; ++axis) {
        piece.lo[axis] = record[4 + axis] + place[axis] * work[1 + axis];
        const int end = piece.lo[axis] + work[1 + axis] - 1;
        piece.hi[axis] = end < record[7 + axis] ? end : record[7 + axis];
    }
    return piece;
}

#ifdef _OPENMP
#pragma omp end declare target
#endif

// NOLINTEND(modernize-*, readability-identifier-naming)

#endif
