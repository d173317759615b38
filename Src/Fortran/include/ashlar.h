// Ashlar's C interface, on which the Fortran one is built. A call means what its C++ namesake means.
//
// A call returns ASHLAR_OK, or else another status, and then `ashlar_last_error` says why. Components, axes, boxes and
// arrays count from 0. A list of names is one text with spaces between them. Unless a comment says so, no pointer may
// be null. Call from one thread at a time.
//
// The Fortran declarations are generated from this file, so it keeps to plain enums, structs and prototypes.

#ifndef ASHLAR_H
#define ASHLAR_H

// NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Errors and handles

enum { ASHLAR_OK = 0, ASHLAR_FAILED = 1, ASHLAR_NOT_CONVERGED = 2, ASHLAR_WANTS_HELP = 3 };
/// In place of a component, side, axis or level.
enum { ASHLAR_ALL = -2147483647 };
enum { ASHLAR_DOUBLE = 0, ASHLAR_FLOAT = 1, ASHLAR_INT = 2, ASHLAR_INT64 = 3 };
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
/// For a callback that is about to return a status other than ASHLAR_OK, which fails the call that it came from.
int ashlar_set_error(const char* message);
/// Prints the last error once and ends all ranks, with exit status 0 only for ASHLAR_WANTS_HELP. It does not return.
int ashlar_stop(int status);
/// In any order: an object keeps what it needs. Whatever is left is destroyed when the program ends.
int ashlar_destroy(ashlar_handle object);

// ---- Runtime

/// A hipStream_t or a cudaStream_t.
typedef void* ashlar_stream;

typedef struct ashlar_runtime_facts {
    int rank;
    int ranks;
    bool on_gpu;
    ashlar_stream stream;
} ashlar_runtime_facts;

/// `communicator` is `MPI_Comm_c2f` of the caller's, or null for all ranks. `stream` is the caller's, or null.
int ashlar_runtime_create(const int* communicator, const ashlar_stream* stream, ashlar_handle* runtime);
int ashlar_runtime_describe(ashlar_handle runtime, ashlar_runtime_facts* facts);
int ashlar_runtime_wait(ashlar_handle runtime);
/// The exact sum, the minimum or the maximum of all ranks' values.
int ashlar_runtime_reduce(ashlar_handle runtime, int how, double value, double* result);

// ---- Inputs

/// The numbers that a key accepts, and the fewest and most values of a list.
typedef struct ashlar_limits {
    double lowest;
    double highest;
    bool excludes_lowest;
    int fewest;
    int most;
} ashlar_limits;

int ashlar_inputs_read(ashlar_handle runtime, int argc, const char* const argv[], ashlar_handle* inputs);
int ashlar_inputs_parse(const char* text, ashlar_handle* inputs);
/// For each of these, `value` holds the default at first. `limits` may be null.
int ashlar_inputs_get_bool(ashlar_handle inputs, const char* key, const char* meaning, bool* value);
int ashlar_inputs_get(ashlar_handle inputs, const char* key, const char* meaning, const ashlar_limits* limits, int type,
                      void* value);
/// `values` and `count` give the default, and then a list that lasts until this thread's next call.
int ashlar_inputs_get_list(ashlar_handle inputs, const char* key, const char* meaning, const ashlar_limits* limits,
                           int type, int* count, const void** values);
/// The text lasts as long.
int ashlar_inputs_get_text(ashlar_handle inputs, const char* key, const char* meaning, const char* fallback,
                           const char** value);
int ashlar_inputs_choose(ashlar_handle inputs, const char* key, const char* meaning, const char* choices,
                         const char** value);
int ashlar_inputs_is_set(ashlar_handle inputs, const char* key, bool* is_set);
/// Fails, saying where the key was set, and then `problem`.
int ashlar_inputs_refuse(ashlar_handle inputs, const char* key, const char* problem);
int ashlar_inputs_finish(ashlar_handle inputs);

// ---- Geometry and layouts

typedef struct ashlar_box {
    int lo[3];
    int hi[3];
} ashlar_box;

typedef struct ashlar_geometry {
    int dimensions;
    int active[3];  ///< the offset to a neighbour: 1, or 0 along an inactive axis
    ashlar_box domain;
    bool periodic[3];
    double lo[3];
    double hi[3];
    double spacing[3];
    double inverse_spacing[3];
} ashlar_geometry;

typedef struct ashlar_layout_facts {
    ashlar_geometry geometry;
    int local_count;     ///< this rank's boxes
    int64_t cell_count;  ///< of all ranks
} ashlar_layout_facts;

/// Each list has `dimensions` entries, and all but `cells` may be null.
int ashlar_geometry_make(int dimensions, const int cells[], const double lo[], const double hi[], const bool periodic[],
                         const int first_index[], ashlar_geometry* geometry);
int ashlar_geometry_read(ashlar_handle inputs, ashlar_geometry* geometry);

/// `max_box` is 0 for no limit.
int ashlar_layout_create(ashlar_handle runtime, const ashlar_geometry* geometry, int max_box, ashlar_handle* layout);
/// `owners` may be null.
int ashlar_layout_create_from(ashlar_handle runtime, const ashlar_geometry* geometry, int count,
                              const ashlar_box boxes[], const int owners[], ashlar_handle* layout);
int ashlar_layout_describe(ashlar_handle layout, ashlar_layout_facts* facts);
int ashlar_layout_local_box(ashlar_handle layout, int box, ashlar_box* cells);

// ---- Fields

enum { ASHLAR_LOW_X = 0, ASHLAR_HIGH_X = 1, ASHLAR_LOW_Y = 2, ASHLAR_HIGH_Y = 3, ASHLAR_LOW_Z = 4, ASHLAR_HIGH_Z = 5 };
enum {
    ASHLAR_UNTOUCHED = 1,
    ASHLAR_CONDITION = 2,  ///< a u + b du/dn = value
    ASHLAR_EXTRAPOLATED = 3,
    ASHLAR_EXTRAPOLATED_LINEARLY = 4,
    ASHLAR_FIXED = 5,
    ASHLAR_VARYING = 6
};
enum { ASHLAR_LIMITED_LINEAR = 0, ASHLAR_CONSTANT = 1, ASHLAR_QUADRATIC = 2, ASHLAR_QUARTIC = 3 };

/// A place on a wall, whose condition a callback is to set.
typedef struct ashlar_wall {
    int side;
    int component;
    double time;
    double position[3];
    double a;
    double b;
    double value;
} ashlar_wall;

typedef int (*ashlar_wall_routine)(void* context, ashlar_wall* wall);

typedef struct ashlar_boundary {
    int kind;
    int side;       ///< or ASHLAR_ALL
    int component;  ///< or ASHLAR_ALL
    double a;
    double b;
    double value;
    ashlar_wall_routine routine;  ///< of ASHLAR_VARYING; it runs on the host
    void* context;
} ashlar_boundary;

typedef struct ashlar_field_spec {
    const char* name;
    int type;
    int components;
    const char* component_names;  ///< may be null
    int nodal[3];
    int ghosts[3];
    int boundary_count;
    const ashlar_boundary* boundaries;  ///< later ones override earlier ones
    int interpolation;
    bool is_steady;  ///< the opposite of `evolves`
    bool is_hidden;  ///< the opposite of `plotted`
} ashlar_field_spec;

typedef struct ashlar_field_facts {
    ashlar_handle layout;
    int type;
    int components;
    int nodal[3];
    int ghosts[3];
} ashlar_field_facts;

/// `factor` times a component of a field. ASHLAR_ALL is the component that is being set.
typedef struct ashlar_term {
    double factor;
    ashlar_handle field;
    int component;
} ashlar_term;

int ashlar_field_create(ashlar_handle layout, const ashlar_field_spec* spec, ashlar_handle* field);
int ashlar_field_describe(ashlar_handle field, ashlar_field_facts* facts);
int ashlar_field_fill(ashlar_handle field, int component, double value);
int ashlar_field_copy(ashlar_handle field, ashlar_handle source);
/// Sets a component, or all, to the sum of one to four terms, taken in order. They may include the field itself.
int ashlar_field_set_sum(ashlar_handle field, int component, int count, const ashlar_term terms[]);
/// The same for their product.
int ashlar_field_set_product(ashlar_handle field, int component, int count, const ashlar_term terms[]);
int ashlar_field_fill_ghosts(ashlar_handle field, double time);
int ashlar_field_unify_shared_points(ashlar_handle field);
int ashlar_field_average_from(ashlar_handle field, ashlar_handle fine);
int ashlar_field_reduce(ashlar_handle field, int how, int component, double* result);
int ashlar_field_dot(ashlar_handle field, ashlar_handle other, int component, double* result);
/// Of a field or of an AMR field.
int ashlar_field_digest(ashlar_handle field, int64_t* digest);
/// Sets a field, or a species, from a checkpoint or a plot. `names` may be null.
int ashlar_read_stored(ashlar_handle object, const char* path, const char* names);

// ---- The values of fields

enum { ASHLAR_READS = 0, ASHLAR_WRITES = 1, ASHLAR_UPDATES = 2, ASHLAR_MOVES = 3 };
enum { ASHLAR_BY_BOX = 0, ASHLAR_BY_TILE = 1 };

typedef struct ashlar_access {
    ashlar_handle field;
    int mode;
    int reach[3];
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

typedef struct ashlar_tile {
    ashlar_box points;
    ashlar_geometry geometry;
    int axis;  ///< for a flux routine, whose points are faces and whose result is the last array
    int array_count;
    const ashlar_array* arrays;
} ashlar_tile;

/// It may call only `ashlar_tile_array`, `ashlar_set_error`, `ashlar_runtime_describe` and the functions for random
/// numbers.
typedef int (*ashlar_tile_routine)(void* context, const ashlar_tile* tile);

/// Runs a routine on the host, on contiguous copies, over the points of the first written (or else first) field and
/// so many of its `ghosts`: box after box, or tiles on several threads.
int ashlar_for_each(const char* label, int pieces, int ghosts, int count, const ashlar_access accesses[],
                    ashlar_tile_routine routine, void* context);
/// `tile->arrays[number]`, if it is of that type and, unless they are ASHLAR_ALL, has so many components.
int ashlar_tile_array(const ashlar_tile* tile, int number, int type, int components, const ashlar_array** array);

/// Where this rank's `box_count` boxes lie in device memory, for work that is ordered on the runtime's stream: the
/// `count` arrays of one box, then of the next. The accesses are checked and recorded as those of one kernel.
int ashlar_device_arrays(int count, const ashlar_access accesses[], int box_count, ashlar_array arrays[]);
/// The bounds and strides of a contiguous copy of a box with its ghosts. `data` is left null.
int ashlar_field_host_shape(ashlar_handle field, int box, ashlar_array* array);
/// Between the box and `array->data`, which must have that shape and the field's type.
int ashlar_field_to_host(ashlar_handle field, int box, const ashlar_array* array);
int ashlar_field_from_host(ashlar_handle field, int box, const ashlar_array* array);

// ---- Hierarchies

typedef struct ashlar_level {
    int number;
    ashlar_handle layout;  ///< stands for the level's present boxes, through regrids
    ashlar_geometry geometry;
    double time;
    double old_time;
    int64_t steps;
} ashlar_level;

typedef struct ashlar_hierarchy_facts {
    int level_count;
    int max_level;
    int ratio[3];
} ashlar_hierarchy_facts;

/// What a hook is told.
typedef struct ashlar_event {
    int level_count;  ///< 1 for a hook of one level; all for `advance_all`; otherwise 0
    const ashlar_level* levels;
    ashlar_handle field;  ///< until the hook returns: the tags, which are ints, or the derived field
    double step;          ///< for `stable_step` to set
} ashlar_event;

typedef int (*ashlar_hook_routine)(void* context, ashlar_event* event);

/// With a null routine, none.
typedef struct ashlar_hook {
    ashlar_hook_routine routine;
    void* context;
} ashlar_hook;

/// Reads `mesh.max_box` and the keys `amr.*` of its shape from `inputs`.
int ashlar_hierarchy_create(ashlar_handle runtime, const ashlar_geometry* geometry, ashlar_handle inputs,
                            ashlar_handle* hierarchy);
/// With the runtime, geometry and shape of `other`, but no levels yet.
int ashlar_hierarchy_create_like(ashlar_handle other, ashlar_handle* hierarchy);
int ashlar_hierarchy_describe(ashlar_handle hierarchy, ashlar_hierarchy_facts* facts);
int ashlar_hierarchy_level(ashlar_handle hierarchy, int number, ashlar_level* level);
int ashlar_hierarchy_build(ashlar_handle hierarchy, ashlar_hook initialise, ashlar_hook tag, double time);
int ashlar_hierarchy_regrid(ashlar_handle hierarchy, int base, ashlar_hook tag);
int ashlar_hierarchy_balance(ashlar_handle hierarchy);
int ashlar_hierarchy_begin_step(ashlar_handle hierarchy, int level, double time);
int ashlar_hierarchy_synchronise(ashlar_handle hierarchy, int coarse);
/// A double, int or int64_t, zero at first, that checkpoints keep. `place` lasts as long as the hierarchy.
int ashlar_hierarchy_declare_value(ashlar_handle hierarchy, const char* name, int type, void** place);
/// Tags the cells in which a component is above `threshold`.
int ashlar_tag_above(ashlar_handle tags, ashlar_handle field, int component, double threshold);

int ashlar_amr_field_create(ashlar_handle hierarchy, const ashlar_field_spec* spec, ashlar_handle* amr_field);
/// A handle that stands for a level's present or old values, through steps and regrids. It needs no destroying.
int ashlar_amr_field_level(ashlar_handle amr_field, int level, bool old, ashlar_handle* field);
/// `level` may be ASHLAR_ALL.
int ashlar_amr_field_fill_ghosts(ashlar_handle amr_field, int level);
int ashlar_amr_field_fill_ghosts_of(ashlar_handle amr_field, int level, ashlar_handle values, double time);

/// Fluxes from a routine on the host, which is called for the faces of tiles along each axis, on several threads.
int ashlar_apply_fluxes(const char* label, ashlar_handle amr_field, int level, int count,
                        const ashlar_access accesses[], ashlar_tile_routine routine, void* context);
int ashlar_record_fluxes(const char* label, ashlar_handle amr_field, int level, double duration, int count,
                         const ashlar_access accesses[], ashlar_tile_routine routine, void* context);
/// Fluxes from one field per dimension, which stay on the device.
int ashlar_apply_stored_fluxes(ashlar_handle amr_field, int level, int count, const ashlar_handle faces[]);
int ashlar_record_stored_fluxes(ashlar_handle amr_field, int level, double duration, int count,
                                const ashlar_handle faces[]);

// ---- Multigrid. Each field here may be a field or an AMR field.

enum { ASHLAR_POISSON = 0, ASHLAR_HELMHOLTZ = 1, ASHLAR_VISCOUS = 2 };

/// `number`, if there are no fields.
typedef struct ashlar_coefficient {
    double number;
    int count;
    ashlar_handle fields[3];
} ashlar_coefficient;

/// Poisson takes `beta`. Helmholtz takes all but `kappa`. Viscous takes all but `a`, with `beta` for eta.
typedef struct ashlar_equation {
    int kind;
    double a;
    ashlar_coefficient alpha;
    double b;
    ashlar_coefficient beta;
    ashlar_coefficient kappa;
} ashlar_equation;

typedef struct ashlar_unknown {
    ashlar_handle field;
    int first_level;      ///< of an AMR field
    int last_level;       ///< or ASHLAR_ALL
    ashlar_handle below;  ///< or 0
    bool has_time;
    double time;
} ashlar_unknown;

typedef struct ashlar_solve_options {
    double tolerance;
    double absolute_tolerance;
    int max_iterations;
    bool remove_mean;
    bool accept_floor;
    bool must_converge;
} ashlar_solve_options;

typedef struct ashlar_solve_report {
    bool converged;
    int iterations;
    double residual;
    double relative_residual;
} ashlar_solve_report;

int ashlar_solve_defaults(ashlar_solve_options* options);
/// `options` and `report` may be null. The report is set for ASHLAR_NOT_CONVERGED too.
int ashlar_solve(const ashlar_equation* equation, const ashlar_unknown* u, ashlar_handle rhs,
                 const ashlar_solve_options* options, ashlar_solve_report* report);
int ashlar_apply_operator(const ashlar_equation* equation, const ashlar_unknown* u, ashlar_handle result);
int ashlar_compute_residual(const ashlar_equation* equation, const ashlar_unknown* u, ashlar_handle rhs,
                            ashlar_handle result);
int ashlar_compute_fluxes(const ashlar_equation* equation, const ashlar_unknown* u, int count,
                          const ashlar_handle faces[]);
int ashlar_nodal_divergence(const ashlar_unknown* u, ashlar_handle result);
int ashlar_nodal_gradient(const ashlar_unknown* u, ashlar_handle result);

// ---- Particles. A `level` here may be ASHLAR_ALL.

enum { ASHLAR_FORBID = 0, ASHLAR_REFLECT = 1, ASHLAR_ABSORB = 2 };
enum { ASHLAR_NEAREST_SHAPE = 0, ASHLAR_LINEAR_SHAPE = 1, ASHLAR_QUADRATIC_SHAPE = 2 };

typedef struct ashlar_species_spec {
    const char* name;
    int walls[6];  ///< by side
    bool single_positions;
    bool is_hidden;
} ashlar_species_spec;

typedef struct ashlar_tally {
    int64_t created;
    int64_t present;
    int64_t absorbed;
    int64_t removed;
    int64_t local;  ///< those of `present` that this rank has
} ashlar_tally;

/// Some particles of one level, in no fixed order.
typedef struct ashlar_batch {
    int count;
    int level;
    const int64_t* ids;
    double* positions;  ///< three to a particle; with ASHLAR_MOVES, changes count
    bool* removed;      ///< false at first; likewise
    const void* state;
} ashlar_batch;

/// It may call only `ashlar_batch_attribute`, `ashlar_set_error`, and the functions for random numbers.
typedef int (*ashlar_batch_routine)(void* context, const ashlar_batch* batch);

/// What a deposit and a gather have in common.
typedef struct ashlar_coupling {
    ashlar_handle amr_field;
    int component;
    int shape;
    double factor;
    bool adds;  ///< to what is there
} ashlar_coupling;

int ashlar_species_create(ashlar_handle hierarchy, const ashlar_species_spec* spec, ashlar_handle* species);
/// `along` is the axis of a vector's component, or ASHLAR_ALL.
int ashlar_species_add_attribute(ashlar_handle species, const char* name, int type, int along);
/// Each particle has `dimensions` positions, and one value for each of `attributes`, which may be empty. `extents` are
/// those of `values`: the number of attributes, and that of particles.
int ashlar_species_create_at(ashlar_handle species, int64_t count, int dimensions, const double positions[],
                             const char* attributes, const int64_t extents[2], const double values[]);
/// So many in each cell, or as many as an AMR field of ints says, if there is `counts`: at the cells' centres, or
/// with a `seed` anywhere in them.
int ashlar_species_create_in_cells(ashlar_handle species, int count, const ashlar_handle* counts, const int64_t* seed);
int ashlar_species_tally(ashlar_handle species, ashlar_tally* tally);
int ashlar_species_digest(ashlar_handle species, int64_t* digest);
int ashlar_species_redistribute(ashlar_handle species);
/// This rank's `count` particles in order of identifier, with three positions each and their `attributes`.
int ashlar_species_to_host(ashlar_handle species, int64_t count, int64_t ids[], double positions[],
                           const char* attributes, int attribute_count, double values[]);
/// The sum, minimum or maximum.
int ashlar_species_reduce(ashlar_handle species, int how, const char* attribute, double* result);
/// With an empty `attribute`, each particle counts 1.
int ashlar_species_deposit(ashlar_handle species, const char* attribute, const ashlar_coupling* coupling);
/// Sets an attribute from the field at each particle.
int ashlar_species_gather(ashlar_handle species, int level, const char* attribute, const ashlar_coupling* coupling);
/// Moves each particle by `dt` times its `velocity`, which names one attribute per dimension.
int ashlar_species_move(ashlar_handle species, int level, const char* velocity, double dt);
/// Runs a routine on the host, on several threads. `mode` is ASHLAR_READS, ASHLAR_UPDATES or ASHLAR_MOVES.
int ashlar_for_each_batch(const char* label, ashlar_handle species, int level, int mode, ashlar_batch_routine routine,
                          void* context);
int ashlar_batch_attribute(const ashlar_batch* batch, const char* attribute, int type, void** values);

// ---- Random numbers, the same as a kernel's

typedef struct ashlar_random {
    int64_t state[5];
} ashlar_random;

enum { ASHLAR_UNIFORM = 0, ASHLAR_NORMAL = 1 };

int ashlar_random_for_particle(int64_t seed, int64_t step, int64_t id, ashlar_random* random);
int ashlar_random_for_cell(int64_t seed, int64_t step, int level, const int cell[3], ashlar_random* random);
int ashlar_random_draw(ashlar_random* random, int distribution, double* value);
int ashlar_random_poisson(ashlar_random* random, double mean, int64_t* value);

// ---- Output

typedef struct ashlar_plot_options {
    bool as_hdf5;
    bool single_precision;
    int compression;
} ashlar_plot_options;

/// `objects` are fields of one layout, shown as of `time`; or AMR fields and species of one hierarchy.
int ashlar_write_plot(const char* path, int count, const ashlar_handle objects[], double time,
                      const ashlar_plot_options* options);
/// Of a field or an AMR field. `position` and `range`, which has two entries, may be null.
int ashlar_write_image(const char* path, ashlar_handle field, int component, int axis, const double* position,
                       const double range[]);
int ashlar_write_checkpoint(const char* path, ashlar_handle hierarchy);
int ashlar_read_checkpoint(const char* path, ashlar_handle hierarchy);
/// `path` is empty if there is none. Like the one below, it lasts until this thread's next call.
int ashlar_read_latest_checkpoint(const char* folder, ashlar_handle hierarchy, const char** path);

enum { ASHLAR_PLOTFILE = 0, ASHLAR_HDF5_PLOT = 1, ASHLAR_IMAGE = 2, ASHLAR_CHECKPOINT = 3 };

/// `checkpoint` is the one that the run continues from, or empty.
int ashlar_folder_create(ashlar_handle runtime, const char* path, const char* checkpoint, ashlar_handle* folder);
int ashlar_folder_path(ashlar_handle folder, int series, int64_t step, const char** path);
int ashlar_folder_keep_latest_checkpoints(ashlar_handle folder, int count);

// ---- Simulation

enum {
    ASHLAR_INITIALISE = 0,
    ASHLAR_TAG = 1,
    ASHLAR_STABLE_STEP = 2,
    ASHLAR_ADVANCE = 3,
    ASHLAR_ADVANCE_ALL = 4,
    ASHLAR_AFTER_INITIALISE = 5,
    ASHLAR_AFTER_RESTART = 6,
    ASHLAR_AFTER_SYNCHRONISE = 7,
    ASHLAR_AFTER_STEP = 8
};

typedef struct ashlar_summary {
    bool finished;
    int64_t steps;
    double time;
    double seconds;
    int64_t cell_updates;
    int64_t digest;
} ashlar_summary;

/// `defaults` are the program's own for the standard keys, as the text of an inputs file. Their `mesh.cells` is only
/// the example in `--help`, and says for how many axes they are written; without it, three.
int ashlar_simulation_create(ashlar_handle runtime, ashlar_handle inputs, const char* defaults,
                             ashlar_handle* simulation);
/// What these three give lives as long as the simulation, and needs no destroying.
int ashlar_simulation_hierarchy(ashlar_handle simulation, ashlar_handle* hierarchy);
int ashlar_simulation_declare_field(ashlar_handle simulation, const ashlar_field_spec* spec, ashlar_handle* amr_field);
int ashlar_simulation_declare_species(ashlar_handle simulation, const ashlar_species_spec* spec,
                                      ashlar_handle* species);
int ashlar_simulation_derive(ashlar_handle simulation, const ashlar_field_spec* spec, ashlar_hook compute);
int ashlar_simulation_set_hook(ashlar_handle simulation, int role, ashlar_hook hook);
int ashlar_simulation_start(ashlar_handle simulation);
int ashlar_simulation_run(ashlar_handle simulation);
int ashlar_simulation_report(ashlar_handle simulation, const char* name, double value);
int ashlar_simulation_summary(ashlar_handle simulation, ashlar_summary* summary);

#ifdef __cplusplus
}
#endif

// NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming)

#endif
