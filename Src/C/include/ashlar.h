/// @file
/// Ashlar's C interface, on which the Fortran one is built. A call means what its C++ namesake means.
///
/// A call returns ASHLAR_OK, or else another status, and then `ashlar_last_error` says why. Components, axes, boxes and
/// arrays count from 0. A list of names is one text with spaces between them. Unless a comment says so, no pointer may
/// be null. Call from one thread at a time.
///
/// All ranks must make the calls that are marked "Collective", in the same order. They are those that make a runtime,
/// layout or hierarchy, fill ghosts, reduce, solve, change a hierarchy or its particles, run a simulation, or use a
/// file. The rest send no message, but a field that one rank writes must be written on all.
///
/// A struct may gain members at its end, so initialise it with `{0}` or by its members' names. Zero gives a member's
/// default, if it has one. Where zero is also a value, a flag `has_x` says that `x` is given; an `x` without its flag
/// is refused.

// The Fortran declarations are generated from this file, so it keeps to plain enums, structs and prototypes.

#ifndef ASHLAR_H
#define ASHLAR_H

// NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C

#include <float.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Errors and handles

/// What a call returns.
enum { ASHLAR_OK = 0, ASHLAR_FAILED = 1, ASHLAR_NOT_CONVERGED = 2, ASHLAR_WANTS_HELP = 3 };
/// In place of a component or a level, where a function says so.
enum { ASHLAR_ALL = -2147483647 };
/// Types of value. Fields and attributes may have the first three.
enum { ASHLAR_DOUBLE = 0, ASHLAR_FLOAT = 1, ASHLAR_INT = 2, ASHLAR_INT64 = 3 };
/// Reductions. Only fields have the norms.
enum {
    ASHLAR_SUM = 0,
    ASHLAR_MINIMUM = 1,
    ASHLAR_MAXIMUM = 2,
    ASHLAR_NORM_1 = 3,
    ASHLAR_NORM_2 = 4,
    ASHLAR_NORM_MAX = 5
};

/// Names an object, and may be copied freely. No number is used twice, so a stale one is always refused.
typedef int64_t ashlar_handle;

/// Why this thread's latest failed call failed; or the text that `--help` asks for.
int ashlar_last_error(const char** message);
/// For a callback that is about to return a status other than ASHLAR_OK, which fails the call that it came from; or
/// before `ashlar_stop`, for an error of the program's own.
int ashlar_set_error(const char* message);
/// Prints the last error once and ends all ranks, with exit status 0 only for ASHLAR_WANTS_HELP. It does not return.
int ashlar_stop(int status);
/// Whether the messages of this process count components and axes from 1, as Fortran does, or else from 0.
int ashlar_count_from_one(bool from_one);
/// In any order: an object keeps what it needs. Whatever is left is destroyed when the program ends.
int ashlar_destroy(ashlar_handle object);

// ---- Runtime

/// A hipStream_t or a cudaStream_t.
typedef void* ashlar_stream;

/// What a runtime tells of itself.
typedef struct ashlar_runtime_facts {
    int rank;
    int ranks;
    bool on_gpu;
    ashlar_stream stream;  ///< on which all work is ordered; null on the CPU
} ashlar_runtime_facts;

/// The time that this rank has spent under one label.
typedef struct ashlar_profile_entry {
    const char* label;
    bool on_host;  ///< bookkeeping rather than a kernel or a routine
    int64_t calls;
    double seconds;
} ashlar_profile_entry;

/// `communicator` is `MPI_Comm_c2f` of the caller's, or null for all ranks. `stream` is the caller's, or null.
/// Collective.
int ashlar_runtime_create(const int* communicator, const ashlar_stream* stream, ashlar_handle* runtime);
int ashlar_runtime_describe(ashlar_handle runtime, ashlar_runtime_facts* facts);
/// An MPI communicator of its ranks for the program's own calls, as `MPI_Comm_f2c` takes it. Ashlar sends nothing on
/// it, and frees it with the last object of the runtime. It fails in a build without MPI.
int ashlar_runtime_communicator(ashlar_handle runtime, int* communicator);
/// Returns when the device has done all work so far.
int ashlar_runtime_wait(ashlar_handle runtime);
/// The exact sum, the minimum or the maximum of all ranks' values. Collective.
int ashlar_runtime_reduce(ashlar_handle runtime, int how, double value, double* result);
/// From now on, keeps the time spent under each label.
int ashlar_runtime_start_profile(ashlar_handle runtime);
/// Longest first. The list lasts until this thread's next call.
int ashlar_runtime_profile(ashlar_handle runtime, int* count, const ashlar_profile_entry** entries);

/// Reads the keys `debug.*`, and applies them until it is destroyed. A simulation does this itself. Destroy
/// several in the reverse order of their making. Collective.
int ashlar_debug_scope_create(ashlar_handle runtime, ashlar_handle inputs, ashlar_handle* debug_scope);

// ---- Inputs

/// The numbers that a key accepts, and the fewest and most values of a list. By default there is no limit.
typedef struct ashlar_limits {
    bool has_lowest;
    double lowest;
    bool excludes_lowest;
    bool has_highest;
    double highest;
    int fewest;
    int most;
} ashlar_limits;

/// From `PROGRAM [inputs-file] [key=value ...]`. Collective.
int ashlar_inputs_read(ashlar_handle runtime, int argc, const char* const argv[], ashlar_handle* inputs);
/// From the text of an inputs file.
int ashlar_inputs_parse(const char* text, ashlar_handle* inputs);
/// `value` holds the default at first.
int ashlar_inputs_get_bool(ashlar_handle inputs, const char* key, const char* meaning, bool* value);
/// `value` is a double, int or int64_t, and holds the default at first. `limits` may be null.
int ashlar_inputs_get(ashlar_handle inputs, const char* key, const char* meaning, const ashlar_limits* limits, int type,
                      void* value);
/// `count` and `values` give the default, and then a list that lasts until this thread's next call.
int ashlar_inputs_get_list(ashlar_handle inputs, const char* key, const char* meaning, const ashlar_limits* limits,
                           int type, int* count, const void** values);
/// The text lasts until this thread's next call.
int ashlar_inputs_get_text(ashlar_handle inputs, const char* key, const char* fallback, const char* meaning,
                           const char** value);
/// The same for a list of texts, of at most `longest` bytes each. In `value` a newline ends each.
int ashlar_inputs_get_texts(ashlar_handle inputs, const char* key, const char* fallback, const char* meaning,
                            int longest, const char** value);
/// The same for a path, with a leading `~`, `$NAME` and `${NAME}` expanded. `$$` is a `$`.
int ashlar_inputs_get_path(ashlar_handle inputs, const char* key, const char* fallback, const char* meaning,
                           const char** value);
/// A span of wall-clock time in seconds, which may be written `01:55:00`. `value` holds the default.
int ashlar_inputs_get_duration(ashlar_handle inputs, const char* key, const char* meaning, double* value);
/// One of the list `choices`, the first being the default. It lasts until this thread's next call.
int ashlar_inputs_choose(ashlar_handle inputs, const char* key, const char* choices, const char* meaning,
                         const char** value);
int ashlar_inputs_is_set(ashlar_handle inputs, const char* key, bool* is_set);
/// Fails, saying where the key was set, and then `problem`.
int ashlar_inputs_refuse(ashlar_handle inputs, const char* key, const char* problem);
/// Refuses a key that nothing has read. Under `--help` it returns ASHLAR_WANTS_HELP.
int ashlar_inputs_finish(ashlar_handle inputs);

// ---- Geometry and layouts

/// The points from `lo` to `hi`, both included. An inactive axis has the one index 0.
typedef struct ashlar_box {
    int lo[3];
    int hi[3];
} ashlar_box;

/// What the axes mean: x, y, z; or r, z, phi; or r, theta, phi.
enum { ASHLAR_CARTESIAN = 0, ASHLAR_CYLINDRICAL = 1, ASHLAR_SPHERICAL = 2 };

/// The domain of one level. `ashlar_geometry_make` or `ashlar_geometry_read` sets it.
typedef struct ashlar_geometry {
    int dimensions;
    int active[3];  ///< the offset to a neighbour: 1, or 0 along an inactive axis
    ashlar_box domain;
    bool periodic[3];
    double lo[3];
    double hi[3];
    double spacing[3];  ///< NaN along an angle or a graded axis: see `ashlar_field_store_metric`
    double inverse_spacing[3];
    int coordinates;
    const void* stretching;  ///< the library's own; null unless an axis is graded
} ashlar_geometry;

/// Replaces `x`, a coordinate along `axis`, by an increasing function of it, in which the cells are to be even.
typedef int (*ashlar_map_routine)(void* context, int axis, double* x);

/// A program's own placing of the cells. The routine is called only while the mesh is made.
typedef struct ashlar_maps {
    ashlar_map_routine routine;
    void* context;
    bool is_mapped[3];
} ashlar_maps;

/// What a layout tells of itself.
typedef struct ashlar_layout_facts {
    ashlar_geometry geometry;
    int local_count;     ///< this rank's boxes
    int64_t cell_count;  ///< of all ranks
} ashlar_layout_facts;

/// Each list has `dimensions` entries, and all but `cells` may be null.
int ashlar_geometry_make(int dimensions, const int cells[], const double lo[], const double hi[], const bool periodic[],
                         const int first_index[], ashlar_geometry* geometry);
/// The same in any coordinates. `grading` is the width of the last cell over that of the first. It and `maps` may be
/// null.
int ashlar_geometry_make_curved(int dimensions, const int cells[], const double lo[], const double hi[],
                                const bool periodic[], const int first_index[], int coordinates, const double grading[],
                                const ashlar_maps* maps, ashlar_geometry* geometry);
/// Along `axis`, of the centre of a cell or of its low side, on any mesh. NaN if there is no such axis or geometry.
double ashlar_geometry_coordinate(const ashlar_geometry* geometry, int axis, int index, bool nodal);
/// Fails unless the mesh is Cartesian with no grading, saying that `user` needs that.
int ashlar_geometry_require_uniform(const ashlar_geometry* geometry, const char* user);
/// From the keys `mesh.*`.
int ashlar_geometry_read(ashlar_handle inputs, ashlar_geometry* geometry);

/// The whole domain, in boxes no longer than `max_box`, which is 0 for no limit. Collective.
int ashlar_layout_create(ashlar_handle runtime, const ashlar_geometry* geometry, int max_box, ashlar_handle* layout);
/// These boxes exactly, which all ranks list alike. `owners` may be null. Collective.
int ashlar_layout_create_from(ashlar_handle runtime, const ashlar_geometry* geometry, int count,
                              const ashlar_box boxes[], const int owners[], ashlar_handle* layout);
int ashlar_layout_describe(ashlar_handle layout, ashlar_layout_facts* facts);
/// One of this rank's boxes.
int ashlar_layout_local_box(ashlar_handle layout, int box, ashlar_box* cells);

// ---- Fields

/// The sides of the domain.
enum { ASHLAR_LOW_X = 0, ASHLAR_HIGH_X = 1, ASHLAR_LOW_Y = 2, ASHLAR_HIGH_Y = 3, ASHLAR_LOW_Z = 4, ASHLAR_HIGH_Z = 5 };
/// The kinds of boundary.
enum {
    ASHLAR_UNTOUCHED = 1,
    ASHLAR_CONDITION = 2,  ///< a u + b du/dn = value
    ASHLAR_EXTRAPOLATED = 3,
    ASHLAR_EXTRAPOLATED_LINEARLY = 4,
    ASHLAR_FIXED = 5,     ///< `value` in every ghost
    ASHLAR_VARYING = 6,   ///< a condition that a routine gives
    ASHLAR_FUNCTION = 7,  ///< ghosts that a routine sets
    ASHLAR_OPEN = 8       ///< in a solve, empty space that goes on for ever; ghosts are extrapolated linearly
};
/// How finer values are made from coarser ones.
enum {
    ASHLAR_LIMITED_LINEAR_INTERPOLATION = 0,
    ASHLAR_CONSTANT_INTERPOLATION = 1,
    ASHLAR_QUADRATIC_INTERPOLATION = 2,
    ASHLAR_QUARTIC_INTERPOLATION = 3
};

/// A place on a wall, whose condition a routine is to set.
typedef struct ashlar_wall {
    int side;
    int component;
    double time;
    double position[3];
    double a;
    double b;
    double value;
    double normal[3];  ///< on a body, where `side` is -1: out of the fluid
    int body;          ///< likewise: its number
} ashlar_wall;

/// Sets `a`, `b` and `value`, on the host. It may call only what a routine for tiles may.
typedef int (*ashlar_wall_routine)(void* context, ashlar_wall* wall);

struct ashlar_tile;
/// It may call only the functions of a tile, of a table and for random numbers, `ashlar_formula_evaluate`,
/// `ashlar_set_error` and `ashlar_runtime_describe`.
typedef int (*ashlar_tile_routine)(void* context, const struct ashlar_tile* tile);

struct ashlar_launch;
/// Has one target region, which loops over a launch. `arrays` are in device memory. It may call what a routine for
/// tiles may. In a build for the CPU, several threads call it at once, each for a part of the loop.
typedef int (*ashlar_kernel_routine)(void* context, const struct ashlar_launch* launch, void* const arrays[]);

/// A program's own code for the device.
typedef struct ashlar_kernel {
    ashlar_kernel_routine routine;
    void* context;
    bool counts_from_one;  ///< for Fortran: pieces, particles, slots, starts, axes and components then do
    bool is_host_code;     ///< it was compiled without offloading, and so must not be given a GPU's memory
} ashlar_kernel;

/// What the ghosts beyond a wall hold.
typedef struct ashlar_boundary {
    int kind;
    bool has_side;  ///< or else it is for all
    int side;
    bool has_component;  ///< or else it is for all
    int component;
    double a;
    double b;
    double value;
    ashlar_wall_routine routine;  ///< of ASHLAR_VARYING
    void* context;
    /// Of ASHLAR_FUNCTION: sets the tile's `component` of its first array at its points, which are ghosts beyond its
    /// `side`. That array reaches as far inside as their mirror images, and so does one more for each of `fields`.
    ashlar_tile_routine function;
    int field_count;
    ashlar_handle fields[8];  ///< fields or AMR fields with at least as many ghosts, which are filled first if stale
    ashlar_kernel kernel;     ///< in place of `function`, with the same points and fields
    ashlar_handle formula;    ///< of ASHLAR_CONDITION, in place of `value`: one of the place and the time, for doubles
    bool is_on_body;          ///< in place of the sides, and for solves: of ASHLAR_CONDITION or ASHLAR_VARYING
    bool has_body;            ///< or else it is for all
    int body;
} ashlar_boundary;

/// A program's own way between levels. On the host, the routine sets all components of the tile's second array at its
/// points, from the first array, which is of the other level. With a null routine, none.
typedef struct ashlar_rule {
    ashlar_tile_routine routine;
    void* context;
    int reach;             ///< of an interpolator: how many coarse neighbours it reads, from 0 to 16
    ashlar_kernel kernel;  ///< in place of `routine`, with the same points and arrays
} ashlar_rule;

/// Everything about a field. Only the name must be given.
typedef struct ashlar_field_spec {
    const char* name;
    int type;
    int components;               ///< by default one for each of `component_names`, or else 1
    const char* component_names;  ///< may be null
    int nodal[3];                 ///< 1 on the axes along which the points lie between cells
    int ghosts[3];
    int boundary_count;
    const ashlar_boundary* boundaries;  ///< later ones override earlier ones
    int interpolation;
    bool is_steady;            ///< the opposite of `evolves`
    bool is_hidden;            ///< the opposite of `plotted`
    bool is_cost;              ///< its first component is the extra work in each cell, for the load balance
    bool is_unaveraged;        ///< the opposite of `averaged_down`
    bool is_unsaved;           ///< the opposite of `saved`
    bool may_be_missing;       ///< from a checkpoint; it then restarts as zero, or as it is computed
    ashlar_rule interpolator;  ///< in place of `interpolation`
    ashlar_rule averaging;     ///< in place of the mean
    int along_count;
    const int* along;  ///< for each component, the axis along which it points, or -1 for a scalar
} ashlar_field_spec;

/// What a field tells of itself.
typedef struct ashlar_field_facts {
    ashlar_handle layout;  ///< it goes with the field, and needs no destroying
    int type;
    int components;
    int nodal[3];
    int ghosts[3];
} ashlar_field_facts;

/// `factor` times a component of a field.
typedef struct ashlar_term {
    double factor;
    ashlar_handle field;
    bool has_component;  ///< or else it is the one that is being set
    int component;
} ashlar_term;

/// All zero.
int ashlar_field_create(ashlar_handle layout, const ashlar_field_spec* spec, ashlar_handle* field);
int ashlar_field_describe(ashlar_handle field, ashlar_field_facts* facts);
/// A field that stands for `count` components of another, from `first` on, and numbers them from 0. It follows that
/// field through steps and regrids, goes with it, and needs no destroying.
int ashlar_field_subfield(ashlar_handle field, int first, int count, ashlar_handle* subfield);
/// What `ashlar_field_store_metric` can write: see `MetricQuantity`.
enum {
    ASHLAR_METRIC_POSITION = 0,
    ASHLAR_METRIC_CARTESIAN_POSITION = 1,
    ASHLAR_METRIC_INVERSE_WIDTHS = 2,
    ASHLAR_METRIC_SCALE_FACTOR = 3,
    ASHLAR_METRIC_VOLUME = 4,
    ASHLAR_METRIC_AREA = 5,
    ASHLAR_METRIC_INVERSE_DISTANCE = 6,
    ASHLAR_METRIC_PRESSURE_SOURCE = 7
};
/// Sets a field of doubles, and its ghosts, to that part of its level's metric.
int ashlar_field_store_metric(ashlar_handle field, int quantity);
/// Of a field or an AMR field. `component` may be ASHLAR_ALL.
int ashlar_field_fill(ashlar_handle field, double value, int component);
/// Copies the valid points that two fields have, whatever their layouts; or each level of an AMR field. Collective.
int ashlar_field_copy_from(ashlar_handle field, ashlar_handle source);
/// Sets a component, or ASHLAR_ALL, to the sum of the terms, in order. They may include the field itself. All are
/// fields of one layout, or AMR fields of one hierarchy.
int ashlar_field_set_sum(ashlar_handle field, int count, const ashlar_term terms[], int component);
/// As `ashlar_field_set_sum`, for their product.
int ashlar_field_set_product(ashlar_handle field, int count, const ashlar_term terms[], int component);
/// As `ashlar_field_set_sum`, for the first term divided by each of the others.
int ashlar_field_set_quotient(ashlar_handle field, int count, const ashlar_term terms[], int component);
/// Multiplies a component, or ASHLAR_ALL, of a field or an AMR field by `factor`, and adds `constant`.
int ashlar_field_rescale(ashlar_handle field, double factor, double constant, int component);
/// As the `time` of a ghost fill: each field's own. On a level's layout that is the level's time, or that of its old
/// values or of the stage under way. On any other it is 0.
#define ASHLAR_FIELD_TIME (-DBL_MAX)
/// Of any number of fields in one exchange, with their walls as of `time`, which is usually ASHLAR_FIELD_TIME. A
/// refined level needs the one below, so use `ashlar_amr_field_fill_ghosts` there. Collective.
int ashlar_fill_ghosts(int count, const ashlar_handle fields[], double time);
/// The same on any level. Ghosts that lie over the level below keep their values and count as filled. Collective.
int ashlar_fill_ghosts_within_level(int count, const ashlar_handle fields[], double time);
/// Gives all copies of a face, edge or node its owner's value. Collective.
int ashlar_field_unify_shared_points(ashlar_handle field);
/// Sets the points under a finer field to its means. Collective.
int ashlar_field_average_down_from(ashlar_handle field, ashlar_handle fine);
/// Over the valid points of all ranks. `component` may be ASHLAR_ALL. Of an AMR field each place counts once, weighted
/// by its volume, and ASHLAR_SUM is refused: call `ashlar_amr_field_integral`. Collective.
int ashlar_field_reduce(ashlar_handle field, int how, int component, double* result);
/// Of two fields or two AMR fields, counted as by `ashlar_field_reduce`. Collective.
int ashlar_field_dot(ashlar_handle field, ashlar_handle other, int component, double* result);
/// A hash of a field or an AMR field, which does not depend on boxes, ranks or threads. Collective.
int ashlar_field_digest(ashlar_handle field, int64_t* digest);
/// From the components of a checkpoint or plot that have these `names`, or with null its own. Collective.
int ashlar_field_read(ashlar_handle field, const char* path, const char* names);

// ---- Statistics of one component. Each list lasts until this thread's next call.

/// `count` equal intervals from `lo` to `hi`. Each holds its lower end, and the last also its upper one.
typedef struct ashlar_intervals {
    double lo;
    double hi;
    int count;
} ashlar_intervals;

/// A largest or smallest value, and where it is.
typedef struct ashlar_extreme {
    double value;
    int point[3];
    double position[3];
    int level;
} ashlar_extreme;

/// How many values of a field lie in each interval; of an AMR field, the volume in which they do. Collective.
int ashlar_field_histogram(ashlar_handle field, const ashlar_intervals* values, int component, const double** amounts);
/// The mean over each of the domain's `count` planes of points across `axis`; NaN where it has none. Collective.
int ashlar_field_plane_means(ashlar_handle field, int axis, int component, int* count, const double** means);
/// The mean of a field or an AMR field in each interval of the distance from `centre`; NaN in an empty one. The centre
/// has `dimensions` coordinates, at least one per axis. Collective.
int ashlar_field_radial_means(ashlar_handle field, int dimensions, const double centre[], const ashlar_intervals* radii,
                              int component, const double** means);
/// Of a field or an AMR field. `how` is ASHLAR_MINIMUM or ASHLAR_MAXIMUM. Of equal values it takes the finest, and
/// then the first in order of z, y and x. Collective.
int ashlar_field_locate(ashlar_handle field, int how, int component, ashlar_extreme* extreme);

// ---- The values of fields

/// What a routine does to a field or a species. Only particles move.
enum { ASHLAR_READS = 1, ASHLAR_WRITES = 2, ASHLAR_UPDATES = 3, ASHLAR_MOVES = 4 };

/// A field that a routine or a kernel touches.
typedef struct ashlar_access {
    ashlar_handle field;
    int mode;      ///< it has no default; what a routine writes under ASHLAR_READS is dropped
    int reach[3];  ///< how many neighbours are read, on each side
    /// For a flux routine, which is then called for one component at a time: its array has only that one.
    bool by_component;
} ashlar_access;

/// Point (i, j, k) of component n is at `data[(i - lo[0]) + (j - lo[1]) * strides[0] + (k - lo[2]) * strides[1] +
/// n * strides[2]]`.
typedef struct ashlar_array {
    void* data;
    int lo[3];  ///< with ghosts
    int hi[3];
    int64_t strides[3];
    ashlar_box valid;  ///< the points without ghosts, or those that a routine is called for
    int components;
    int type;
} ashlar_array;

/// The points that a routine is to work on, and an array for each access.
typedef struct ashlar_tile {
    ashlar_box points;
    ashlar_geometry geometry;
    int axis;  ///< for a flux routine, whose points are faces and whose result is one more array
    int array_count;
    const ashlar_array* arrays;
    int ratio[3];   ///< for an `ashlar_rule`, whose `geometry` has only `dimensions` and `active`
    int side;       ///< for a boundary's function
    double time;    ///< likewise
    int component;  ///< likewise, and for a flux routine that reads a field `by_component`
    void* state;    ///< the library's own
} ashlar_tile;

/// Runs a routine on the host, on contiguous copies, for tiles of the first written (or else first) field and so many
/// of its `ghosts`. Several threads call it at once.
int ashlar_for_each_host_tile(const char* label, int count, const ashlar_access accesses[], ashlar_tile_routine routine,
                              void* context, int ghosts);
/// As `ashlar_for_each_host_tile`, for whole boxes, one after another.
int ashlar_for_each_host_box(const char* label, int count, const ashlar_access accesses[], ashlar_tile_routine routine,
                             void* context, int ghosts);
/// As `ashlar_for_each_host_tile`, for a routine that may call `ashlar_tile_fail`. If it does, the call fails on all
/// ranks with the reason and place of the first such point in order of z, y and x. It gives that point in `failed_at`,
/// which may be null. Collective.
int ashlar_try_each_host_tile(const char* label, int count, const ashlar_access accesses[], ashlar_tile_routine routine,
                              void* context, int failed_at[3]);
/// As `ashlar_try_each_host_tile`, over cells, for a routine that calls `ashlar_tile_add`. The sums are exact, and so
/// do not depend on boxes, ranks or threads. There may be 1 to 131,072. Collective.
int ashlar_reduce_host_bins(const char* label, int count, const ashlar_access accesses[], ashlar_tile_routine routine,
                            void* context, int bin_count, double sums[]);
/// At one of the tile's points. The routine goes on, and should return ASHLAR_OK.
int ashlar_tile_fail(const ashlar_tile* tile, const int point[3], const char* reason);
/// Adds a term to one of the sums of `ashlar_reduce_host_bins`.
int ashlar_tile_add(const ashlar_tile* tile, int bin, double term);
/// `tile->arrays[number]`, if it is of that type and, unless they are ASHLAR_ALL, has so many components.
int ashlar_tile_array(const ashlar_tile* tile, int number, int type, int components, const ashlar_array** array);

/// Where this rank's `box_count` boxes lie in device memory, for work that is ordered on the runtime's stream: the
/// `count` arrays of one box, then of the next. The accesses are checked and recorded as those of one kernel.
int ashlar_device_arrays(int count, const ashlar_access accesses[], int box_count, ashlar_array arrays[]);
/// Declares that the program has written the values and so many layers of ghosts, through arrays that it has kept.
/// Call it on all ranks.
int ashlar_field_mark_written(ashlar_handle field, int ghosts);
/// The bounds and strides of a contiguous copy of a box with its ghosts. `data` is left null.
int ashlar_field_host_shape(ashlar_handle field, int box, ashlar_array* array);
/// Copies a box to `array->data`, which must have the box's host shape and the field's type.
int ashlar_field_to_host(ashlar_handle field, int box, const ashlar_array* array);
/// Copies `array->data`, which must have the box's host shape and the field's type, to the box.
int ashlar_field_from_host(ashlar_handle field, int box, const ashlar_array* array);

// ---- Kernels: a program's OpenMP target regions, each over all of a level's boxes, on the fields' own memory

/// The most fields of a kernel, with its result. A kernel over particles may have twice as many columns.
enum { ASHLAR_MOST_KERNEL_ARRAYS = 16 };

/// Where one box lies in a field's values: from `start` on is an array of these bounds for each component in turn, with
/// x fastest. The bounds include the ghosts, and along x any padding.
typedef struct ashlar_slot {
    int64_t start;
    int lo[3];
    int hi[3];
} ashlar_slot;

/// What a kernel is told. Over fields, its arrays are the table for `ashlar_piece_of`, and then the values and the
/// slots of each field in turn.
typedef struct ashlar_launch {
    int first;  ///< of the pieces or particles that the kernel is to loop over
    int last;
    ashlar_geometry geometry;  ///< for an `ashlar_rule`, with only `dimensions` and `active`
    int level;                 ///< except for an `ashlar_rule` or a boundary
    int ratio[3];              ///< for an `ashlar_rule`
    int side;                  ///< for a boundary
    double time;               ///< likewise
    int component;             ///< likewise
} ashlar_launch;

/// Over the points of the first written (or else first) field, and so many of its `ghosts`.
int ashlar_for_each_cell(const char* label, int count, const ashlar_access accesses[], ashlar_kernel kernel,
                         int ghosts);
/// The kernel sets a double for each point in one more field, of which this is the exact sum, the minimum or the
/// maximum. Collective.
int ashlar_reduce_kernel(const char* label, int how, int count, const ashlar_access accesses[], ashlar_kernel kernel,
                         double* result);

// ---- Tables

/// A function of one to three variables, by its values on a grid. `knots` has each variable's `lengths` values in turn,
/// rising. `values` has the first variable fastest, and the component slowest.
int ashlar_table_create(ashlar_handle runtime, int variables, const int lengths[], const double knots[],
                        int64_t value_count, const double values[], int components, ashlar_handle* table);
/// Interpolates linearly at `count` points of `variables` numbers each, on the host, to the bits that a kernel gets.
/// Beyond the grid a variable counts as the nearest end. Any thread may call it.
int ashlar_table_look_up(ashlar_handle table, int component, int count, int variables, const double points[],
                         double values[]);
/// Whether no variable of a point lies beyond the grid, or is NaN. Any thread may call it.
int ashlar_table_covers(ashlar_handle table, int variables, const double point[], bool* covers);

// ---- Formulas

/// A function that is given as text. With a `mesh`, its first four variables are the three coordinates and the time
/// `t`. `variables` names the others, with spaces between them. Either may be null.
int ashlar_formula_create(ashlar_handle runtime, const char* text, const ashlar_geometry* mesh, const char* variables,
                          ashlar_handle* formula);
/// The same from a key. With an empty `fallback` the key is optional, and `formula` is 0 if it is not set.
int ashlar_formula_read(ashlar_handle runtime, ashlar_handle inputs, const char* key, const char* fallback,
                        const char* meaning, const ashlar_geometry* mesh, const char* variables,
                        ashlar_handle* formula);
/// On the host, at `count` points of `variables` numbers each. Any thread may call it.
int ashlar_formula_evaluate(ashlar_handle formula, int count, int variables, const double points[], double values[]);
/// The numbers that `formula_value` of the Fortran kernels takes. They last until this thread's next call.
int ashlar_formula_code(ashlar_handle formula, int* count, const void** code);
/// Sets a field with one component of doubles, at its own time, from a formula that was made with a mesh. Each further
/// variable is one of `fields`, which have one component each.
int ashlar_formula_fill(ashlar_handle formula, ashlar_handle field, int count, const ashlar_handle fields[]);

// ---- Hierarchies

/// One level as it is now.
typedef struct ashlar_level {
    int number;
    ashlar_handle layout;  ///< stands for the level's present boxes, through regrids
    ashlar_geometry geometry;
    double time;  ///< during a step, the time being stepped to
    double old_time;
    int64_t steps;
    int64_t stamp;  ///< names the latest step, for random numbers; it never repeats, on this level or another
} ashlar_level;

/// What a hierarchy tells of itself.
typedef struct ashlar_hierarchy_facts {
    int level_count;
    int max_level;
    int ratio[3];  ///< between level 1 and level 0
} ashlar_hierarchy_facts;

/// What a hook is told. Its handles last until the hook returns.
typedef struct ashlar_event {
    int level_count;  ///< 1 for a hook of one level or stage; all for ASHLAR_ADVANCE_ALL; otherwise 0
    const ashlar_level* levels;
    ashlar_handle field;  ///< the tags, which are ints, or the field that is to be computed
    ashlar_handle stage;  ///< of a Runge-Kutta step
    double result;        ///< for the hook to set: the stable step, or the value that is recorded
    int first_level;      ///< for ASHLAR_AFTER_REGRID: those from this one up may have new boxes, or be gone
    ashlar_box cells;     ///< of the level, that have entered a moving window
} ashlar_event;

/// All ranks call it, and it may call anything; but a stage may not step, regrid or balance its hierarchy, or go back.
typedef int (*ashlar_hook_routine)(void* context, ashlar_event* event);

/// With a null routine, none.
typedef struct ashlar_hook {
    ashlar_hook_routine routine;
    void* context;
} ashlar_hook;

/// What is held against a threshold: the value, the largest difference to a neighbour, or the second differences over
/// the first.
enum { ASHLAR_ABOVE_RULE = 0, ASHLAR_BELOW_RULE = 1, ASHLAR_GRADIENT_RULE = 2, ASHLAR_CURVATURE_RULE = 3 };

/// Reads `mesh.max_box` and the keys `amr.*` of its shape from `inputs`. Collective.
int ashlar_hierarchy_create(ashlar_handle runtime, const ashlar_geometry* geometry, ashlar_handle inputs,
                            ashlar_handle* hierarchy);
/// With the runtime, geometry and shape of `other`, but no levels yet. Collective.
int ashlar_hierarchy_create_like(ashlar_handle other, ashlar_handle* hierarchy);
int ashlar_hierarchy_describe(ashlar_handle hierarchy, ashlar_hierarchy_facts* facts);
int ashlar_hierarchy_level(ashlar_handle hierarchy, int number, ashlar_level* level);
/// That of level 0, which is known before the levels are built.
int ashlar_hierarchy_coarsest_geometry(ashlar_handle hierarchy, ashlar_geometry* geometry);
/// Between `level` and the one below, whether or not they exist; 1 on inactive axes. With ASHLAR_ALL it is the ratio
/// that all levels have, and fails if they may differ.
int ashlar_hierarchy_ratio(ashlar_handle hierarchy, int level, int ratio[3]);
/// Makes the levels, once its fields and species are made. Collective.
int ashlar_hierarchy_build(ashlar_handle hierarchy, ashlar_hook initialise, ashlar_hook tag, double time);
/// Remakes the levels above `base` from tags. It adds none above `finest`, which may be ASHLAR_ALL. Collective.
int ashlar_hierarchy_regrid(ashlar_handle hierarchy, int base, ashlar_hook tag, int finest);
/// Repartitions the levels' tiles where their costs make that pay. Collective.
int ashlar_hierarchy_balance(ashlar_handle hierarchy);
/// Moves the domain by so many cells of level 0, as a window over space. `enter` sets the fields in the cells of each
/// level that have entered, and `entered` gets those of level 0. Collective.
int ashlar_hierarchy_shift(ashlar_handle hierarchy, int axis, int cells, ashlar_hook enter, ashlar_box* entered);
/// For the load balance: this rank has worked so long on `level`, not counting waits.
int ashlar_hierarchy_add_work_time(ashlar_handle hierarchy, int level, double seconds);
/// Starts a step of `level` that ends at `time`. Collective.
int ashlar_hierarchy_begin_step(ashlar_handle hierarchy, int level, double time);
/// Once the level above `coarse` has caught up with it: corrects fluxes, and averages down. Collective.
int ashlar_hierarchy_synchronise(ashlar_handle hierarchy, int coarse);
/// A double, int or int64_t, zero at first, that checkpoints keep. Between steps it must be the same on all ranks.
/// `place` lasts as long as the hierarchy.
int ashlar_hierarchy_declare_value(ashlar_handle hierarchy, const char* name, int type, void** place);
/// Creates a field of ints on a level: 1 in the cells that no finer level covers, and 0 in the others. Collective.
int ashlar_hierarchy_uncovered_cells(ashlar_handle hierarchy, int level, ashlar_handle* field);
/// Tags the cells in which a component passes the threshold. Differences need a layer of fresh ghosts.
int ashlar_tag_by(ashlar_handle tags, ashlar_handle field, int rule, double threshold, int component);

/// Copies the levels, which must be at one time, with their fields, particles and declared values. Collective.
int ashlar_savepoint_create(ashlar_handle hierarchy, ashlar_handle* savepoint);
/// As often as need be, while all those fields and species live. Collective.
int ashlar_savepoint_go_back(ashlar_handle savepoint);

// ---- Fields on hierarchies

/// Before the hierarchy is built.
int ashlar_amr_field_create(ashlar_handle hierarchy, const ashlar_field_spec* spec, ashlar_handle* amr_field);
/// A field that stands for a level's present values, through steps and regrids. It needs no destroying.
int ashlar_amr_field_at(ashlar_handle amr_field, int level, ashlar_handle* field);
/// As `ashlar_amr_field_at`, for the values with which the level's latest step began. Only their ghosts can be filled.
int ashlar_amr_field_old(ashlar_handle amr_field, int level, ashlar_handle* field);
/// `level` may be ASHLAR_ALL. Collective.
int ashlar_amr_field_fill_ghosts(ashlar_handle amr_field, int level);
/// Fills the ghosts of `values`, which stand for a level of the AMR field at `time`. Collective.
int ashlar_amr_field_fill_ghosts_of(ashlar_handle amr_field, int level, ashlar_handle values, double time);
/// Each place counts once, on the finest level that has it. Collective.
int ashlar_amr_field_integral(ashlar_handle amr_field, int component, double* result);
/// The value at a place, interpolated linearly. It has `dimensions` coordinates, at least one per axis. Collective.
int ashlar_amr_field_probe(ashlar_handle amr_field, int dimensions, const double place[], int component,
                           double* result);
/// From now on, adds up what its fluxes carry out through the walls. Collective.
int ashlar_amr_field_track_outflow(ashlar_handle amr_field);
/// That sum so far, over all ranks.
int ashlar_amr_field_outflow(ashlar_handle amr_field, int component, double* result);
/// Cells that a level gains get what `compute` writes there in the event's field, in place of interpolated values. It
/// also runs after a level is initialised, and at a restart that lacks the field. Before the hierarchy is built.
int ashlar_amr_field_compute_new_cells(ashlar_handle amr_field, ashlar_hook compute);
/// Creates a field of doubles: what synchronising is to add to `coarse` for the fluxes so far. Collective.
int ashlar_amr_field_flux_mismatch(ashlar_handle amr_field, int coarse, ashlar_handle* field);
/// The same, for a program that makes the correction itself, which synchronising then does not. Collective.
int ashlar_amr_field_take_flux_mismatch(ashlar_handle amr_field, int coarse, ashlar_handle* field);

/// From three AMR fields of doubles, each on the faces across its axis, before their hierarchy is built.
int ashlar_face_vector_create(ashlar_handle x, ashlar_handle y, ashlar_handle z, ashlar_handle* face_vector);
/// It goes with the vector, and needs no destroying.
int ashlar_face_vector_component(ashlar_handle face_vector, int axis, ashlar_handle* amr_field);
/// A whole step of dB/dt = -curl E on a level. `edges` are three fields, each on the edges along its axis. Collective.
int ashlar_face_vector_apply_curl(ashlar_handle face_vector, int level, int count, const ashlar_handle edges[]);
/// As `ashlar_face_vector_apply_curl`, for the rates of a stage. Collective.
int ashlar_face_vector_apply_stage_curl(ashlar_handle face_vector, ashlar_handle stage, int count,
                                        const ashlar_handle edges[]);
/// The largest divergence on any level, times that level's least cell width, over the largest component. Collective.
int ashlar_face_vector_relative_divergence(ashlar_handle face_vector, double* result);

// ---- Steps

/// What a stage of a Runge-Kutta step tells of itself.
typedef struct ashlar_stage_facts {
    double time;
    double duration;  ///< how long its rates count for
} ashlar_stage_facts;

/// Of order 2, 3 or 4, for AMR fields of doubles on one hierarchy.
int ashlar_runge_kutta_create(int count, const ashlar_handle amr_fields[], int order, ashlar_handle* runge_kutta);
/// Writes the new values of a level whose step has begun. For each stage, `rates` sets every field's rate. Collective.
int ashlar_runge_kutta_step(ashlar_handle runge_kutta, int level, ashlar_hook rates);
int ashlar_stage_describe(ashlar_handle stage, ashlar_stage_facts* facts);
/// A field's values at the stage, with their ghosts filled. They cannot be changed, and go with the stage.
int ashlar_stage_values(ashlar_handle stage, ashlar_handle amr_field, ashlar_handle* field);
/// A field's rate of change, for the program to write. It goes with the stage.
int ashlar_stage_rate(ashlar_handle stage, ashlar_handle amr_field, ashlar_handle* field);

/// A whole conservative step of a level. The routine gives the fluxes through the faces of a tile along one axis, on
/// the host and on several threads. Collective.
int ashlar_apply_fluxes(const char* label, ashlar_handle amr_field, int level, int count,
                        const ashlar_access accesses[], ashlar_tile_routine routine, void* context);
/// As `ashlar_apply_fluxes`, but sets the field's rate in a stage to minus their divergence. Collective.
int ashlar_apply_stage_fluxes(const char* label, ashlar_handle amr_field, ashlar_handle stage, int count,
                              const ashlar_access accesses[], ashlar_tile_routine routine, void* context);
/// Says that the program's own update applied these fluxes for `duration`, so that they are corrected. Collective.
int ashlar_record_fluxes(const char* label, ashlar_handle amr_field, int level, double duration, int count,
                         const ashlar_access accesses[], ashlar_tile_routine routine, void* context);
/// As `ashlar_apply_fluxes`, by one launch over the faces of all axes. The kernel sets their fluxes in one more field
/// of doubles. Collective.
int ashlar_apply_flux_kernel(const char* label, ashlar_handle amr_field, int level, int count,
                             const ashlar_access accesses[], ashlar_kernel kernel);
/// As `ashlar_apply_stage_fluxes`, by such a kernel. Collective.
int ashlar_apply_stage_flux_kernel(const char* label, ashlar_handle amr_field, ashlar_handle stage, int count,
                                   const ashlar_access accesses[], ashlar_kernel kernel);
/// As `ashlar_record_fluxes`, by such a kernel. Collective.
int ashlar_record_flux_kernel(const char* label, ashlar_handle amr_field, int level, double duration, int count,
                              const ashlar_access accesses[], ashlar_kernel kernel);
/// As `ashlar_apply_fluxes`, from one field of fluxes per dimension, which stay on the device. Collective.
int ashlar_apply_stored_fluxes(ashlar_handle amr_field, int level, int count, const ashlar_handle faces[]);
/// As `ashlar_apply_stage_fluxes`, from one field of fluxes per dimension. Collective.
int ashlar_apply_stored_stage_fluxes(ashlar_handle amr_field, ashlar_handle stage, int count,
                                     const ashlar_handle faces[]);
/// As `ashlar_record_fluxes`, from one field of fluxes per dimension. Collective.
int ashlar_record_stored_fluxes(ashlar_handle amr_field, int level, double duration, int count,
                                const ashlar_handle faces[]);

// ---- Multigrid. Each field here holds doubles, and may be a field or an AMR field.

/// The kinds of equation.
enum { ASHLAR_POISSON = 0, ASHLAR_HELMHOLTZ = 1, ASHLAR_VISCOUS = 2, ASHLAR_SEVEN_POINT = 3 };
/// The Krylov methods. The first is CG for an equation that is known to be symmetric, and otherwise GMRES.
enum { ASHLAR_AUTOMATIC_METHOD = 0, ASHLAR_CG = 1, ASHLAR_BICGSTAB = 2, ASHLAR_GMRES = 3 };

/// A number, a field, or a field on the faces of each axis. By default it is 1, or for kappa 0.
typedef struct ashlar_coefficient {
    bool has_number;
    double number;
    int count;
    ashlar_handle fields[3];
} ashlar_coefficient;

/// Poisson takes `beta`. Helmholtz takes all but `kappa`. Viscous takes all but `a`, with `beta` for eta. A
/// seven-point equation takes `stencil`. The rest are refused.
typedef struct ashlar_equation {
    int kind;
    bool has_a;  ///< or else it is 1
    double a;
    ashlar_coefficient alpha;
    bool has_b;  ///< or else it is 1
    double b;
    ashlar_coefficient beta;
    ashlar_coefficient kappa;
    ashlar_handle stencil;  ///< on cells: the factors of u there, and at its low x, high x, low y neighbour and so on
} ashlar_equation;

/// The u of an equation. Only the field must be given.
typedef struct ashlar_unknown {
    ashlar_handle field;
    int first_level;      ///< of an AMR field
    bool has_last_level;  ///< or else it is the finest
    int last_level;
    ashlar_handle above;  ///< for a field that does not cover the domain: the coarser one around it
    bool has_time;        ///< for the walls and the level below; or else it is the first level's own
    double time;
    int first_component;
    int components;       ///< only so many, as if each level were that subfield; by default all
    bool is_homogeneous;  ///< for a correction: the value of every wall condition, and the level below, count as zero
} ashlar_unknown;

/// When a solve has done well enough.
typedef struct ashlar_solve_options {
    bool has_tolerance;  ///< or else it is 1e-10
    double tolerance;
    double absolute_tolerance;
    bool has_max_iterations;  ///< or else they are 200
    int max_iterations;
    bool remove_mean;
    bool accept_floor;
    bool need_not_converge;  ///< the opposite of `must_converge`
    bool has_accept_floor;   ///< or else `accept_floor` is true
    int method;
    bool has_restart;  ///< or else GMRES restarts after 30 iterations
    int restart;
} ashlar_solve_options;

/// Why a solve stopped. It has stalled if it is at the round-off floor, and `accept_floor` does not allow that.
enum { ASHLAR_CONVERGED = 0, ASHLAR_STALLED = 1, ASHLAR_OUT_OF_ITERATIONS = 2, ASHLAR_DIVERGED = 3 };

/// How a solve went.
typedef struct ashlar_solve_report {
    bool converged;
    int iterations;
    double residual;
    double relative_residual;
    double round_off_floor;  ///< 0 if the tolerance was met
    int inner_iterations;    ///< of `ashlar_own_operator_solve_nonlinear`, whose `iterations` are Newton's steps
    int status;
} ashlar_solve_report;

/// Starts from `u`. `options` and `report` may be null. The report is set for ASHLAR_NOT_CONVERGED too. Collective.
int ashlar_solve(const ashlar_equation* equation, const ashlar_unknown* u, ashlar_handle rhs,
                 const ashlar_solve_options* options, ashlar_solve_report* report);
/// For an equation that is solved again and again.
int ashlar_solver_create(ashlar_handle* solver);
/// As `ashlar_solve`, bit for bit, but it sets up anew only when it must. Collective.
int ashlar_solver_solve(ashlar_handle solver, const ashlar_equation* equation, const ashlar_unknown* u,
                        ashlar_handle rhs, const ashlar_solve_options* options, ashlar_solve_report* report);
/// Sets `result` to the left-hand side. Collective.
int ashlar_apply_operator(const ashlar_equation* equation, const ashlar_unknown* u, ashlar_handle result);
/// Sets `result` to the right-hand side less the left. Collective.
int ashlar_compute_residual(const ashlar_equation* equation, const ashlar_unknown* u, ashlar_handle rhs,
                            ashlar_handle result);
/// Sets `faces`, one field per axis, to the F in a alpha u + div F = rhs. Collective.
int ashlar_compute_fluxes(const ashlar_equation* equation, const ashlar_unknown* u, int count,
                          const ashlar_handle faces[]);
/// Sets `nodes` to the divergence of a velocity on cells, as a projection needs it. Collective.
int ashlar_nodal_divergence(const ashlar_unknown* velocity, ashlar_handle nodes);
/// Sets `cells` to the matching gradient of a field on nodes. Collective.
int ashlar_nodal_gradient(const ashlar_unknown* potential, ashlar_handle cells);
/// Takes `beta grad potential` from a velocity with one field per axis, so that it has no divergence. The potential is
/// on cells. The last three may be null. Collective.
int ashlar_project_faces(int count, const ashlar_handle velocity[], const ashlar_unknown* potential,
                         const ashlar_coefficient* beta, const ashlar_solve_options* options,
                         ashlar_solve_report* report);
/// As `ashlar_project_faces`, for a velocity on cells and a potential on nodes. Collective.
int ashlar_project_cells(const ashlar_unknown* velocity, const ashlar_unknown* potential,
                         const ashlar_coefficient* beta, const ashlar_solve_options* options,
                         ashlar_solve_report* report);
/// As `ashlar_project_faces`, but leaves a `divergence` on cells in place of zero. Collective.
int ashlar_project_faces_onto(int count, const ashlar_handle velocity[], const ashlar_unknown* potential,
                              const ashlar_coefficient* beta, const ashlar_solve_options* options,
                              ashlar_solve_report* report, ashlar_handle divergence);
/// As `ashlar_project_cells`, but leaves a `divergence` on cells in place of zero. Collective.
int ashlar_project_cells_onto(const ashlar_unknown* velocity, const ashlar_unknown* potential,
                              const ashlar_coefficient* beta, const ashlar_solve_options* options,
                              ashlar_solve_report* report, ashlar_handle divergence);

/// For alpha du/dt = div(beta grad u) by backward Euler steps, which are stable and conservative under subcycling. It
/// takes `count` components from `first` on, or with ASHLAR_ALL the rest. Before the hierarchy is built. Collective.
int ashlar_implicit_diffusion_create(ashlar_handle amr_field, int first, int count, ashlar_handle* diffusion);
/// Diffuses a level whose step has begun, from what the step has written or else from the old values. Call it in every
/// step of every level. The last four may be null. Collective.
int ashlar_implicit_diffusion_step(ashlar_handle diffusion, int level, const ashlar_coefficient* alpha,
                                   const ashlar_coefficient* beta, const ashlar_solve_options* options,
                                   ashlar_solve_report* report);

// ---- Transforms, of fields of doubles that cover a uniform domain

/// What a direct solver takes the second derivatives to be. Automatic means spectral if a side is open, and otherwise
/// stencil.
enum { ASHLAR_AUTOMATIC_DERIVATIVES = 0, ASHLAR_STENCIL_DERIVATIVES = 1, ASHLAR_SPECTRAL_DERIVATIVES = 2 };

/// Whether the build has a library for transforms. The rest of these calls, and open boundaries, need one.
int ashlar_has_fft(bool* has);
/// For fields with the mesh and the kinds of wall of `like`. Complex values take two components each. Collective.
int ashlar_fft_create(ashlar_handle like, bool is_complex, ashlar_handle* fft);
/// A new field for the amplitudes of one with so many components. Its indices number the modes from 0.
int ashlar_fft_make_spectrum(ashlar_handle fft, int components, ashlar_handle* spectrum);
/// A new field on the same modes, whose four components are the wave vector and the mode's weight in a mean square.
int ashlar_fft_make_modes(ashlar_handle fft, ashlar_handle* modes);
/// Collective.
int ashlar_fft_forward(ashlar_handle fft, ashlar_handle field, ashlar_handle spectrum);
/// Undoes that, and leaves the spectrum as it is. Collective.
int ashlar_fft_backward(ashlar_handle fft, ashlar_handle spectrum, ashlar_handle field);
/// The least of the axes' steps between wave numbers.
int ashlar_fft_shell_width(ashlar_handle fft, double* width);
/// What the modes in each shell of that `width` add to the field's mean square. The list lasts until this thread's next
/// call. Collective.
int ashlar_fft_power_spectrum(ashlar_handle fft, ashlar_handle field, double width, int* count, const double** power);
/// For Poisson or Helmholtz with constant coefficients, on one level.
int ashlar_direct_solver_create(int derivatives, bool remove_mean, ashlar_handle* solver);
/// Unless `means` is null, it gets what was taken from each of the `count` components of `rhs`. Collective.
int ashlar_direct_solver_solve(ashlar_handle solver, const ashlar_equation* equation, const ashlar_unknown* u,
                               ashlar_handle rhs, int count, double means[]);

// ---- Equations of a program's own

/// One level of what an operator is applied to. Its handles last until the routine returns.
typedef struct ashlar_operand {
    ashlar_handle handle;
    int level;
    ashlar_handle u;  ///< with all its ghosts filled; it cannot be changed
} ashlar_operand;

/// All ranks call it, and it may call anything.
typedef int (*ashlar_operand_routine)(void* context, const ashlar_operand* operand);
/// Sets each level's `correction`, which starts as zero, to a rough solution for the `residual`. Likewise.
typedef int (*ashlar_correction_routine)(void* context, int levels, const ashlar_handle residual[],
                                         const ashlar_handle correction[]);

/// By default there is none. Give either an equation or a routine.
typedef struct ashlar_preconditioner {
    bool has_equation;
    ashlar_equation equation;     ///< like the operator; each iteration runs one of its cycles
    ashlar_handle direct_solver;  ///< to solve that equation, in place of a cycle
    ashlar_handle walls;          ///< a field whose boundaries that equation has, in place of the unknown's
    ashlar_correction_routine routine;
    void* context;
} ashlar_preconditioner;

/// A left-hand side on cells: the operand's result, plus the divergence of its fluxes.
typedef struct ashlar_operator {
    ashlar_operand_routine apply;
    void* context;
    ashlar_preconditioner preconditioner;
    bool has_ghosts;  ///< or else it reads one layer
    int ghosts;
    ashlar_operand_routine linearise;  ///< if not null, called with the latest u before each of Newton's steps
    void* linearise_context;
} ashlar_operator;

/// A field like u, for the routine to write.
int ashlar_operand_result(ashlar_handle operand, ashlar_handle* field);
/// The same on the faces across an axis. A routine that asks for one must write those of all active axes.
int ashlar_operand_flux(ashlar_handle operand, int axis, ashlar_handle* field);
/// As `ashlar_solve`, for a linear operator. Collective.
int ashlar_own_operator_solve(const ashlar_operator* left, const ashlar_unknown* u, ashlar_handle rhs,
                              const ashlar_solve_options* options, ashlar_solve_report* report);
/// The same for any smooth one, by Newton's method. Collective.
int ashlar_own_operator_solve_nonlinear(const ashlar_operator* left, const ashlar_unknown* u, ashlar_handle rhs,
                                        const ashlar_solve_options* options, ashlar_solve_report* report);
/// Sets `result` to the left-hand side. Collective.
int ashlar_own_operator_apply(const ashlar_operator* left, const ashlar_unknown* u, ashlar_handle result);

/// curl(alpha curl E) + beta E, for E on edges. Each is a number, a field on cells, or three: on faces for alpha, and
/// on edges for beta.
typedef struct ashlar_curl_curl {
    ashlar_coefficient alpha;
    ashlar_coefficient beta;
} ashlar_curl_curl;

/// As `ashlar_solve`, with three components in each list. Unless `solver` is 0, that keeps the set-up. Collective.
int ashlar_curl_curl_solve(ashlar_handle solver, const ashlar_curl_curl* equation, int count, const ashlar_unknown u[],
                           const ashlar_handle rhs[], const ashlar_solve_options* options, ashlar_solve_report* report);
/// Sets `result` to the left-hand side. Collective.
int ashlar_curl_curl_apply(const ashlar_curl_curl* equation, int count, const ashlar_unknown u[],
                           const ashlar_handle result[]);

// ---- Bodies. Each point has three coordinates, and each new body is an object of its own.

/// Sets `depth` to a number that is positive in the body, on the host. It may call only what a routine for tiles may.
typedef int (*ashlar_body_routine)(void* context, const double position[3], double* depth);

/// How two bodies make one.
enum { ASHLAR_UNION = 0, ASHLAR_INTERSECTION = 1, ASHLAR_DIFFERENCE = 2 };
/// Bodies are numbered from 0 to one less than this.
enum { ASHLAR_MOST_BODIES = 256 };

int ashlar_body_sphere(const double centre[3], double radius, ashlar_handle* body);
/// With no ends.
int ashlar_body_cylinder(const double on_axis[3], const double direction[3], double radius, ashlar_handle* body);
/// With no base. Angles are in radians.
int ashlar_body_cone(const double apex[3], const double direction[3], double half_angle, ashlar_handle* body);
int ashlar_body_box(const double lo[3], const double hi[3], ashlar_handle* body);
/// All that lies behind a plane.
int ashlar_body_half_space(const double on_plane[3], const double outward_normal[3], ashlar_handle* body);
/// Where a formula of the place and the time is positive at time 0.
int ashlar_body_formula(ashlar_handle formula, ashlar_handle* body);
/// The inside of the closed surfaces in an STL file. Collective.
int ashlar_body_stl(ashlar_handle runtime, const char* path, ashlar_handle* body);
/// The routine is called whenever a level is cut, and whenever particles move near the body.
int ashlar_body_where(ashlar_body_routine routine, void* context, ashlar_handle* body);
int ashlar_body_combine(int how, ashlar_handle first, ashlar_handle second, ashlar_handle* body);
/// All that lies outside.
int ashlar_body_outside(ashlar_handle given, ashlar_handle* body);
int ashlar_body_moved(ashlar_handle given, const double by[3], ashlar_handle* body);
int ashlar_body_rotated(ashlar_handle given, const double on_axis[3], const double direction[3], double angle,
                        ashlar_handle* body);
/// About the origin.
int ashlar_body_scaled(ashlar_handle given, double factor, ashlar_handle* body);
/// Conditions and forces go by this number, which is 0 at first.
int ashlar_body_numbered(ashlar_handle given, int number, ashlar_handle* body);

/// Before the hierarchy is built. Collective.
int ashlar_hierarchy_embed(ashlar_handle hierarchy, ashlar_handle body);
/// Gives a new layout with the same boxes, which the body cuts. Collective.
int ashlar_layout_embed(ashlar_handle layout, ashlar_handle body, ashlar_handle* cut);
/// Embeds the body of the keys `body.*`, or else `fallback`, which may be 0. Collective.
int ashlar_simulation_allow_bodies(ashlar_handle simulation, ashlar_handle fallback, bool* has_body);

/// What `ashlar_field_store_cuts` can write: see `CutQuantity`.
enum {
    ASHLAR_CUT_FRACTION = 0,
    ASHLAR_CUT_APERTURE = 1,
    ASHLAR_CUT_CENTROID = 2,
    ASHLAR_CUT_WALL_CENTROID = 3,
    ASHLAR_CUT_WALL_NORMAL = 4,
    ASHLAR_CUT_WALL_AREA = 5,
    ASHLAR_CUT_BODY = 6
};
/// Sets a field of doubles, and its ghosts, to that part of the cut cells' geometry.
int ashlar_field_store_cuts(ashlar_handle field, int quantity);
/// Sets a field or an AMR field to the distance from the nearest wall, which is negative in the body. Collective.
int ashlar_field_store_wall_distances(ashlar_handle field);
/// Sets the cut cells of `result` to the values of `field` on their walls. It reads a layer of ghosts.
int ashlar_field_extrapolate_to_wall(ashlar_handle field, ashlar_handle result);
/// A new field that a stencil for whole cells can read as far as `reach`. Collective.
int ashlar_field_values_at_centres(ashlar_handle field, int reach, ashlar_handle* centred);
/// Tags the cut cells, or only those that hold a wall too thin for them.
int ashlar_tag_cut_cells(ashlar_handle tags, bool only_if_altered);

/// How a body has cut a mesh.
typedef struct ashlar_cut_report {
    double solid_volume;
    double wall_area;
    double solid_centroid[3];
    int64_t cut_cells;
    int64_t altered_cells;
    double least_fraction;
} ashlar_cut_report;

/// Of a hierarchy or a layout. Collective.
int ashlar_report_cuts(ashlar_handle mesh, ashlar_cut_report* report);
/// Sets ASHLAR_MOST_BODIES totals, by number, of what an AMR field holds in the cut cells. Collective.
int ashlar_wall_integral(ashlar_handle amr_field, int component, double totals[]);
/// Sets three numbers for each of ASHLAR_MOST_BODIES. A pressure on cells needs fresh ghosts. Collective.
int ashlar_pressure_forces(ashlar_handle amr_field, int component, double forces[]);
/// Sets `cells` to the F of `ashlar_compute_fluxes` through a body's wall, out of the fluid. Collective.
int ashlar_compute_wall_fluxes(const ashlar_equation* equation, const ashlar_unknown* u, ashlar_handle cells);
/// The walls for ParaView, in a file whose name should end in `.vtp`. Collective.
int ashlar_write_surface(const char* path, ashlar_handle hierarchy);

/// The piece of a body's wall in one cell, through which a routine is to give the flux.
typedef struct ashlar_body_wall {
    int cell[3];
    int body;
    double position[3];
    double normal[3];  ///< of unit length, and out of the fluid
    int value_count;
    const double* values;  ///< on the wall: the components of each access in turn that is of doubles on cells
    int flux_count;
    double* fluxes;  ///< out of the fluid, per unit area and time; zero at first
} ashlar_body_wall;

/// It runs on the host, and may call only what a routine for tiles may.
typedef int (*ashlar_wall_flux_routine)(void* context, const ashlar_body_wall* wall);

/// The fluxes of a scheme beside a body.
typedef struct ashlar_cut_scheme {
    ashlar_tile_routine routine;  ///< as for `ashlar_apply_fluxes`
    void* context;
    ashlar_kernel kernel;  ///< in place of that, as for `ashlar_apply_flux_kernel`
    ashlar_wall_flux_routine wall_routine;
    void* wall_context;
} ashlar_cut_scheme;

/// As `ashlar_apply_fluxes`, on a mesh that may have a body. Collective.
int ashlar_apply_cut_fluxes(const char* label, ashlar_handle amr_field, int level, int count,
                            const ashlar_access accesses[], ashlar_cut_scheme scheme);
/// As `ashlar_apply_stage_fluxes`, likewise. Collective.
int ashlar_apply_stage_cut_fluxes(const char* label, ashlar_handle amr_field, ashlar_handle stage, int count,
                                  const ashlar_access accesses[], ashlar_cut_scheme scheme);

// ---- Particles

/// What a wall does to a particle that crosses it.
enum { ASHLAR_FORBID = 0, ASHLAR_REFLECT = 1, ASHLAR_ABSORB = 2 };
/// How a particle is spread over the points around it.
enum {
    ASHLAR_LINEAR_SHAPE = 0,
    ASHLAR_NEAREST_SHAPE = 1,
    ASHLAR_QUADRATIC_SHAPE = 2,
    ASHLAR_CUBIC_SHAPE = 3,
    ASHLAR_QUARTIC_SHAPE = 4
};

/// Everything about a species but its attributes. Only the name must be given.
typedef struct ashlar_species_spec {
    const char* name;
    int walls[6];  ///< by side
    bool single_positions;
    bool keeps_absorbed;  ///< until they are taken
    int64_t first_id;     ///< by default 1
    bool has_cost;        ///< or else it is 4
    int cost;             ///< of a particle, in cells, for the load balance
    bool is_hidden;       ///< the opposite of `plotted`
    int on_body;          ///< what a body's wall does; a species needs that if there is one
    int body_count;
    const int* by_body;  ///< in place of that, for the bodies with the first so many numbers
} ashlar_species_spec;

/// The particles of a species, over all ranks and all time: `created` is the sum of the next three.
typedef struct ashlar_tally {
    int64_t created;
    int64_t present;
    int64_t absorbed;
    int64_t removed;
    int64_t local;           ///< those of `present` that this rank has
    int64_t local_absorbed;  ///< those of `absorbed` that this rank keeps until they are taken
    int64_t next_id;  ///< particles that are created from now on, and no others, have this identifier or a higher one
} ashlar_tally;

/// What a deposit and a gather have in common.
typedef struct ashlar_coupling {
    int component;
    int shape;
    bool has_factor;  ///< or else it is 1
    double factor;
    bool adds;  ///< to what is there
    bool has_shapes;
    int shapes[3];  ///< in place of `shape`, one for each axis
} ashlar_coupling;

/// Some particles of one level, in no fixed order.
typedef struct ashlar_batch {
    int count;
    int level;
    const int64_t* ids;
    double* positions;  ///< three to a particle; with ASHLAR_MOVES, changes count
    bool* removed;      ///< false at first; likewise
    const void* state;  ///< the library's own
} ashlar_batch;

/// Copies of the neighbours of a batch's particles. Those of particle n are the entries from `starts[n]` to
/// `starts[n + 1] - 1`, in order of identifier.
typedef struct ashlar_neighbour_list {
    int count;  ///< of entries
    const int* starts;
    const int64_t* ids;
    const double* positions;  ///< three to an entry; of the near image, so perhaps outside the domain
} ashlar_neighbour_list;

/// A field or AMR field of doubles that a routine for particles reads, or else adds to.
typedef struct ashlar_particle_field {
    ashlar_handle field;
    bool deposits;
    int reach;       ///< it uses only the points of the cells so near the one that a particle starts in
    double largest;  ///< of the amounts that it deposits
} ashlar_particle_field;

/// A cell that holds particles, and those of one species or two, in order of identifier.
typedef struct ashlar_particle_cell {
    int index[3];
    double volume;
    ashlar_batch first;
    ashlar_batch second;  ///< which may have none
} ashlar_particle_cell;

/// It may call only the functions of a batch, and what a routine for tiles may.
typedef int (*ashlar_batch_routine)(void* context, const ashlar_batch* batch);
/// The same.
typedef int (*ashlar_particle_cell_routine)(void* context, const ashlar_particle_cell* cell);

/// Before the hierarchy is built.
int ashlar_species_create(ashlar_handle hierarchy, const ashlar_species_spec* spec, ashlar_handle* species);
/// One more value for every particle. `along` is the axis of a vector's component, or null. Collective.
int ashlar_species_add_attribute(ashlar_handle species, const char* name, int type, const int* along);
/// Each of this rank's `count` particles has `dimensions` positions, and `attribute_count` values: one for each of
/// `attributes`, which may be empty. Collective.
int ashlar_species_create_at(ashlar_handle species, int64_t count, int dimensions, const double positions[],
                             const char* attributes, int attribute_count, const double values[]);
/// So many in each cell, or as many as an AMR field of ints says, unless `counts` is null: at the cells' centres, or
/// anywhere in them, unless `seed` is null. With a field of ints for `counts`, only its level gets any, and that may be
/// within a subcycled step. Collective.
int ashlar_species_create_in_cells(ashlar_handle species, int count, const ashlar_handle* counts, const int64_t* seed);
/// As `ashlar_species_create_in_cells`, only in these cells of level 0 and the finer ones over them. Collective.
int ashlar_species_create_in_box(ashlar_handle species, int count, const ashlar_box* cells, const int64_t* seed);
/// At random places on a wall, with a mean of `per_area` for a unit of its area. `level` may be ASHLAR_ALL. Collective.
int ashlar_species_create_on_wall(ashlar_handle species, int side, double per_area, int64_t seed, int level);
/// Gives each of `parents` as many children as its attribute `counts` of ints says: copies, with the attributes of the
/// same name. Unless `number` is empty, that attribute of ints counts each one's children from 1. Collective.
int ashlar_species_create_children(ashlar_handle species, ashlar_handle parents, const char* counts,
                                   const char* number);
/// Moves the particles whose attribute `where` is not zero to the species `to`, with new identifiers. Collective.
int ashlar_species_transfer(ashlar_handle species, ashlar_handle to, const char* where);
/// Creates the particles of the species of this `name` in a checkpoint or plot, or with null of its own. Collective.
int ashlar_species_read(ashlar_handle species, const char* path, const char* name);
int ashlar_species_tally(ashlar_handle species, ashlar_tally* tally);
/// A hash of all particles, which does not depend on boxes, ranks or order. Collective.
int ashlar_species_digest(ashlar_handle species, int64_t* digest);
/// Hands particles between levels, after moves on single levels. Collective.
int ashlar_species_redistribute(ashlar_handle species);
/// This rank's particles in order of identifier, with three positions each and their `attributes`. `count` is the
/// tally's `local`.
int ashlar_species_to_host(ashlar_handle species, int64_t count, int64_t ids[], double positions[],
                           const char* attributes, int attribute_count, double values[]);
/// As `ashlar_species_to_host`, for those that walls have taken from this rank since the last call, where they would
/// have gone. `count` is the tally's `local_absorbed`.
int ashlar_species_take_absorbed(ashlar_handle species, int64_t count, int64_t ids[], double positions[],
                                 const char* attributes, int attribute_count, double values[]);
/// The sum, minimum or maximum of an attribute. Collective.
int ashlar_species_reduce(ashlar_handle species, int how, const char* attribute, double* result);
/// Of one to three `columns`, each an attribute or `position_x` to `position_z`, with so many intervals from `lo` to
/// `hi`. `values` gets the count, or unless `weight` is empty that attribute's sum, with the first axis fastest.
/// Collective.
int ashlar_species_histogram(ashlar_handle species, const char* columns, int axes, const double lo[], const double hi[],
                             const int counts[], const char* weight, double values[]);
/// Creates a field of doubles on a level: how many particles each cell holds, with those on finer levels. Collective.
int ashlar_species_count_in_cells(ashlar_handle species, int level, ashlar_handle* field);
/// Sets the field to the density of an attribute, or if that is empty of the particles. `coupling` may be null.
/// Collective.
int ashlar_species_deposit(ashlar_handle species, ashlar_handle amr_field, const char* attribute,
                           const ashlar_coupling* coupling);
/// Sets an attribute from the field at each particle. `coupling` may be null, and `level` ASHLAR_ALL. Collective.
int ashlar_species_gather(ashlar_handle species, ashlar_handle amr_field, const char* attribute,
                          const ashlar_coupling* coupling, int level);
/// The same for three attributes and the three components of a vector, each a field or an AMR field. Along an axis on
/// which one is not nodal, `between_nodes` takes the place of the shape, unless it is null. Collective.
int ashlar_species_gather_vector(ashlar_handle species, const ashlar_handle fields[3], const char* attributes,
                                 const ashlar_coupling* coupling, const int* between_nodes, int level);
/// Adds Esirkepov's current of `order` 1 to 3 to three such fields, for the step that `ashlar_species_move` is about to
/// take with three attributes for its `velocity`. The charge is `factor` times an attribute, or if that is empty,
/// `factor`. `level` may be ASHLAR_ALL. Collective.
int ashlar_species_deposit_current(ashlar_handle species, const ashlar_handle fields[3], const char* velocity,
                                   double dt, const char* charge, double factor, int order, int level);
/// By `dt` times `velocity`, which names one attribute per dimension. On a curved mesh it may name all
/// three, and they turn as in `free_flight`. `level` may be ASHLAR_ALL. Collective.
int ashlar_species_move(ashlar_handle species, const char* velocity, double dt, int level);

/// For each particle, copies of all that are nearer than `cutoff`. It serves until they move, or a regrid. Collective.
int ashlar_neighbours_create(ashlar_handle species, double cutoff, ashlar_handle* neighbours);
/// The same, where the neighbours are those of the species `others`. Collective.
int ashlar_neighbours_create_across(ashlar_handle species, ashlar_handle others, double cutoff,
                                    ashlar_handle* neighbours);
/// Copies the attributes again, after they have changed. Collective.
int ashlar_neighbours_refresh(ashlar_handle neighbours);

/// Runs a routine on the host, on several threads at once. `mode` is ASHLAR_READS, ASHLAR_UPDATES or ASHLAR_MOVES.
/// `level` may be ASHLAR_ALL, and `neighbours` null. Collective.
int ashlar_for_each_host_batch(const char* label, ashlar_handle species, int mode, ashlar_batch_routine routine,
                               void* context, int level, const ashlar_handle* neighbours);
/// The same for a routine that reads or adds to fields, as C++'s `reads` and `deposits` do. Collective.
int ashlar_for_each_coupled_batch(const char* label, ashlar_handle species, int mode, ashlar_batch_routine routine,
                                  void* context, int level, const ashlar_handle* neighbours, int count,
                                  const ashlar_particle_field fields[]);
/// Runs a routine on the host for each cell in which `species` has particles. `second` is another species, or null.
/// `mode` and `level` apply to both. Collective.
int ashlar_for_each_host_particle_cell(const char* label, ashlar_handle species, const ashlar_handle* second, int mode,
                                       ashlar_particle_cell_routine routine, void* context, int level);
/// As `ashlar_for_each_host_batch`, by one launch for each level. The kernel's arrays are the `columns`, each of its
/// stored type: attributes, `position_x` to `position_z`, or `id`. With `removes` there is one more, of ints, in which
/// it sets those to 1 that are to go. Collective.
int ashlar_for_each_particle(const char* label, ashlar_handle species, int mode, const char* columns,
                             ashlar_kernel kernel, int level, bool removes);
/// One value for each particle, if the attribute is of that type.
int ashlar_batch_attribute(const ashlar_batch* batch, const char* attribute, int type, void** values);
/// The cell that one of the batch's particles starts in.
int ashlar_batch_cell(const ashlar_batch* batch, int particle, int cell[3]);
/// For that particle, a value of one of the fields that the routine was run with.
int ashlar_batch_read(const ashlar_batch* batch, int field, int particle, const int point[3], int component,
                      double* value);
/// The point gains `amount` per unit volume, once all particles are done.
int ashlar_batch_add(const ashlar_batch* batch, int field, int particle, const int point[3], int component,
                     double amount);
/// The same for the points around a position, which share the amount.
int ashlar_batch_spread(const ashlar_batch* batch, int field, int particle, const double position[3], int shape,
                        int component, double amount);
/// Of a routine that was run with neighbours. The list lasts until the routine returns.
int ashlar_batch_neighbours(const ashlar_batch* batch, ashlar_neighbour_list* list);
/// One value for each entry of that list, as of when the neighbours were made or refreshed.
int ashlar_batch_neighbour_attribute(const ashlar_batch* batch, const char* attribute, int type, const void** values);

// ---- Random numbers, the same as a kernel's

/// The numbers of one particle or cell in one step. Any thread may use one.
typedef struct ashlar_random {
    int64_t state[5];  ///< the library's own
} ashlar_random;

/// Uniform in the open interval (0, 1); or normal, of mean 0 and variance 1.
enum { ASHLAR_UNIFORM = 0, ASHLAR_NORMAL = 1 };

/// `stamp` is the level's. The numbers follow from the arguments alone, so give each use its own seed.
int ashlar_random_for_particle(int64_t seed, int64_t stamp, int64_t id, ashlar_random* random);
/// `stamp` is the level's. The numbers follow from the arguments alone, so give each use its own seed.
int ashlar_random_for_cell(int64_t seed, int64_t stamp, int level, const int cell[3], ashlar_random* random);
int ashlar_random_draw(ashlar_random* random, int distribution, double* value);
/// Of a particle that crosses a wall, in a gas of thermal speed 1 that has this `drift` across it.
int ashlar_random_crossing_speed(ashlar_random* random, double drift, double* value);
/// `mean` may be from 0 to 1e12.
int ashlar_random_poisson(ashlar_random* random, double mean, int64_t* value);

// ---- Output

/// The formats of a plot.
enum { ASHLAR_PLOTFILE_FORMAT = 0, ASHLAR_HDF5_FORMAT = 1 };

/// How a plot is stored.
typedef struct ashlar_plot_options {
    int format;
    bool single_precision;
    int compression;       ///< HDF5 only: from 1 (fastest) to 9
    ashlar_handle inputs;  ///< whose settings the plot is to carry, if any
    bool staggered;        ///< plotfiles only: values on faces, edges and nodes are also written where they are
    int most_repeats;      ///< how often a plotfile may repeat a cell, so that yt reads a ratio per axis; by default 16
    bool has_particle_share;      ///< or else it is 1
    double particle_share;        ///< of each species that is shown
    const char* particle_filter;  ///< null, or a formula of place and attributes that those shown make nonzero
} ashlar_plot_options;

/// How a picture colours values.
enum { ASHLAR_VIRIDIS = 0, ASHLAR_DIVERGING = 1 };

/// What a picture shows.
typedef struct ashlar_image_options {
    int component;
    bool has_axis;  ///< normal to the slice, in 3D; or else it is z
    int axis;
    bool has_position;  ///< along that axis; or else it is the middle
    double position;
    bool has_lowest;  ///< of the colour range; or else it is the least value shown
    double lowest;
    bool has_highest;  ///< or else it is the greatest
    double highest;
    int pixels;  ///< along the longer side; by default 768
    bool logarithmic;
    int colours;
    bool light_background;
    int window_count;  ///< for a zoom: 2 in 1D, and otherwise 4
    double window[4];  ///< the low and then the high corner of what is shown
} ashlar_image_options;

/// `objects` are fields of one layout, shown as of `time`; or AMR fields and species of one hierarchy. `path` must not
/// exist, and `options` may be null. Collective.
int ashlar_write_plot(const char* path, int count, const ashlar_handle objects[], double time,
                      const ashlar_plot_options* options);
/// A PNG of a field or an AMR field. `path` must not exist, and `options` may be null. Collective.
int ashlar_write_image(const char* path, ashlar_handle field, const ashlar_image_options* options);
/// Of every field, species and declared value of the hierarchy. `path` must not exist. Collective.
int ashlar_write_checkpoint(const char* path, ashlar_handle hierarchy);
/// In place of building the hierarchy, once the same things are declared. Collective.
int ashlar_read_checkpoint(const char* path, ashlar_handle hierarchy);
/// As `ashlar_read_checkpoint`, for the latest sound one in `folder`. `path` is empty if there is none, and lasts until
/// this thread's next call. Collective.
int ashlar_read_latest_checkpoint(const char* folder, ashlar_handle hierarchy, const char** path);

/// Makes the folder, and moves aside what an earlier run left there after `checkpoint`, which is the one that this run
/// continues from, or empty. Collective.
int ashlar_output_folder_create(ashlar_handle runtime, const char* path, const char* checkpoint, ashlar_handle* folder);
/// The text lasts until this thread's next call.
int ashlar_output_folder_plot_path(ashlar_handle folder, int64_t step, int format, const char** path);
/// The text lasts until this thread's next call.
int ashlar_output_folder_image_path(ashlar_handle folder, int64_t step, const char** path);
/// The text lasts until this thread's next call.
int ashlar_output_folder_checkpoint_path(ashlar_handle folder, int64_t step, const char** path);
/// Removes all checkpoints but that many, which must be at least one. Collective.
int ashlar_output_folder_keep_latest_checkpoints(ashlar_handle folder, int count);

// ---- Simulation

/// The roles of a hook, which are the members of the C++ Scheme.
enum {
    ASHLAR_INITIALISE = 0,
    ASHLAR_TAG = 1,
    ASHLAR_STABLE_STEP = 2,
    ASHLAR_ADVANCE = 3,
    ASHLAR_ADVANCE_ALL = 4,
    ASHLAR_AFTER_INITIALISE = 5,
    ASHLAR_AFTER_RESTART = 6,
    ASHLAR_AFTER_SYNCHRONISE = 7,
    ASHLAR_AFTER_STEP = 8,
    ASHLAR_AFTER_REGRID = 9,
    ASHLAR_BEFORE_SYNCHRONISE = 10,
    ASHLAR_ENTER_CELLS = 11,
    ASHLAR_AFTER_SHIFT = 12
};

/// What a run came to.
typedef struct ashlar_summary {
    bool finished;  ///< at `time.stop` or `time.max_steps`, rather than by a signal or `time.wall_limit`
    int64_t steps;
    double time;
    double seconds;
    int64_t cell_updates;
    int64_t digest;
} ashlar_summary;

/// `defaults` are the program's own for the standard keys, as the text of an inputs file. Their `mesh.cells` is only
/// the example in `--help`, and says for how many axes they are written; without it, three. Collective.
int ashlar_simulation_create(ashlar_handle runtime, ashlar_handle inputs, const char* defaults,
                             ashlar_handle* simulation);
/// The same, with the cells placed by `maps`, which may be null, in the coordinates of `defaults`.
int ashlar_simulation_create_mapped(ashlar_handle runtime, ashlar_handle inputs, const char* defaults,
                                    const ashlar_maps* maps, ashlar_handle* simulation);
/// It goes with the simulation, and needs no destroying.
int ashlar_simulation_hierarchy(ashlar_handle simulation, ashlar_handle* hierarchy);
/// A field for its output, checkpoints and digest. It goes with the simulation, and needs no destroying. Collective.
int ashlar_simulation_declare_field(ashlar_handle simulation, const ashlar_field_spec* spec, ashlar_handle* amr_field);
/// As `ashlar_simulation_declare_field`, for a vector on faces. `spec` has no components or centring. Collective.
int ashlar_simulation_declare_face_vector(ashlar_handle simulation, const ashlar_field_spec* spec,
                                          ashlar_handle* face_vector);
/// As `ashlar_simulation_declare_field`, for particles. Collective.
int ashlar_simulation_declare_species(ashlar_handle simulation, const ashlar_species_spec* spec,
                                      ashlar_handle* species);
/// A field of doubles for output and tags alone, which `compute` sets on each level when it is needed. Collective.
int ashlar_simulation_derive(ashlar_handle simulation, const ashlar_field_spec* spec, ashlar_hook compute);
/// For a scheme that can deal with a moving window. `velocity` holds the default of `window.velocity` at first.
int ashlar_simulation_allow_window(ashlar_handle simulation, double velocity[3]);
/// A column of `history.csv`, before the simulation starts. For each row, `measure` sets its result. Collective.
int ashlar_simulation_record(ashlar_handle simulation, const char* name, ashlar_hook measure);
/// Collective.
int ashlar_simulation_set_hook(ashlar_handle simulation, int role, ashlar_hook hook);
/// Refuses bad inputs, and makes the initial state or reads the checkpoint. Collective.
int ashlar_simulation_start(ashlar_handle simulation);
/// Starts it if the program has not, and steps to the end. Collective.
int ashlar_simulation_run(ashlar_handle simulation);
/// Adds a figure of the program's own to the summary, and prints it. Collective.
int ashlar_simulation_report(ashlar_handle simulation, const char* name, double value);
/// Complete once it has run.
int ashlar_simulation_summary(ashlar_handle simulation, ashlar_summary* summary);
/// Within a hook that advances levels, or comes before or after they synchronise, and which should then return
/// ASHLAR_OK: has the whole step redone at half the length. A Runge-Kutta step ends after the stage that calls it.
/// Collective.
int ashlar_reject_step(const char* reason);
/// Whether the hook that is running, or a stage of it, has done so. Its new values are then unfinished.
int ashlar_step_is_rejected(bool* is_rejected);

#ifdef __cplusplus
}
#endif

// NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming)

#endif
