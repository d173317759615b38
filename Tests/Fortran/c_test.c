// What only C can do to the interface: null pointers, zeroed structs, made-up constants, and callbacks that fail.

#include <ashlar.h>
#include <ashlar_piece.h>
#include <stdio.h>
#include <string.h>

static int failures = 0;

static void expect(int status, const char* refusal, int line) {
    const char* message = "";
    if (status != ASHLAR_OK) ashlar_last_error(&message);
    if (refusal == NULL ? status == ASHLAR_OK : strstr(message, refusal) != NULL) return;
    fprintf(stderr, "line %d: status %d, '%s'\n", line, status, message);
    ++failures;
}
#define SUCCEEDS(call) expect(call, NULL, __LINE__)
#define FAILS(call, refusal) expect(call, refusal, __LINE__)

static int count_up(void* context, const ashlar_tile* tile) {
    const ashlar_array* u = &tile->arrays[0];
    for (int i = tile->points.lo[0]; i <= tile->points.hi[0]; ++i)
        ((double*)u->data)[i - u->lo[0] + u->strides[2]] = i * *(const double*)context;
    return ASHLAR_OK;
}

static int give_up(void* context, const ashlar_tile* tile) {
    (void)tile;
    ashlar_set_error(context);
    return ASHLAR_FAILED;
}

static int destroy_own_hierarchy(void* context, ashlar_event* event) {
    return event->level_count == 1 ? ashlar_destroy(*(const ashlar_handle*)context) : ASHLAR_FAILED;
}

static void expect_near(double value, double exact, int line) {
    if (value > exact - 1e-6 && value < exact + 1e-6) return;
    fprintf(stderr, "line %d: %.17g is not %.17g\n", line, value, exact);
    ++failures;
}

// u - u'' = 3 between walls at 3, so u is 3.
static void zero_gives_the_defaults(ashlar_handle layout) {
    const ashlar_boundary walls = {.kind = ASHLAR_CONDITION, .a = 1, .value = 3};
    const ashlar_field_spec spec = {.name = "u", .component_names = "v w", .boundary_count = 1, .boundaries = &walls};
    const ashlar_equation equation = {.kind = ASHLAR_HELMHOLTZ};
    ashlar_unknown u = {0};
    ashlar_handle rhs = 0, inputs = 0;
    double value = 0;
    SUCCEEDS(ashlar_field_create(layout, &spec, &u.field));
    SUCCEEDS(ashlar_field_create(layout, &spec, &rhs));
    SUCCEEDS(ashlar_field_fill(rhs, 3, ASHLAR_ALL));
    SUCCEEDS(ashlar_solve(&equation, &u, rhs, &(ashlar_solve_options){0}, NULL));
    SUCCEEDS(ashlar_field_reduce(u.field, ASHLAR_MINIMUM, 1, &value));
    expect_near(value, 3, __LINE__);
    FAILS(ashlar_solve(&equation, &u, rhs, &(ashlar_solve_options){.tolerance = 1e-3}, NULL), "'has_tolerance' is not");
    FAILS(ashlar_solve(&(ashlar_equation){.has_b = true, .b = 2}, &u, rhs, NULL, NULL), "gives 'b'");
    const ashlar_equation twice = {.beta = {.has_number = true, .number = 2, .count = 1, .fields = {rhs}}};
    FAILS(ashlar_solve(&twice, &u, rhs, NULL, NULL), "both a number and fields");

    SUCCEEDS(ashlar_inputs_parse("x = -7.5", &inputs));
    SUCCEEDS(ashlar_inputs_get(inputs, "x", "anything", &(ashlar_limits){0}, ASHLAR_DOUBLE, &value));
    expect_near(value, -7.5, __LINE__);
}

static int time_on_the_wall(void* context, ashlar_wall* wall) {
    (void)context;
    wall->a = 1;
    wall->value = wall->time;
    return ASHLAR_OK;
}

// The field is zero, so its first ghost is twice the value on the wall. This test runs on one rank.
static void a_level_knows_its_time(ashlar_handle runtime, const ashlar_geometry* line) {
    const ashlar_boundary walls = {.kind = ASHLAR_VARYING, .routine = time_on_the_wall};
    const ashlar_field_spec spec = {.name = "u", .ghosts = {1}, .boundary_count = 1, .boundaries = &walls};
    ashlar_handle inputs = 0, hierarchy = 0, u = 0, old = 0;
    ashlar_level before = {0}, after = {0};
    double values[102] = {0};
    ashlar_array array = {0};
    SUCCEEDS(ashlar_inputs_parse("", &inputs));
    SUCCEEDS(ashlar_hierarchy_create(runtime, line, inputs, &hierarchy));
    SUCCEEDS(ashlar_amr_field_create(hierarchy, &spec, &u));
    SUCCEEDS(ashlar_hierarchy_build(hierarchy, (ashlar_hook){0}, (ashlar_hook){0}, 3));
    SUCCEEDS(ashlar_hierarchy_level(hierarchy, 0, &before));
    SUCCEEDS(ashlar_hierarchy_begin_step(hierarchy, 0, 4));
    SUCCEEDS(ashlar_hierarchy_level(hierarchy, 0, &after));
    SUCCEEDS(after.stamp != before.stamp ? ASHLAR_OK : ASHLAR_FAILED);

    SUCCEEDS(ashlar_amr_field_old(u, 0, &old));
    SUCCEEDS(ashlar_fill_ghosts(1, &old, ASHLAR_FIELD_TIME));
    SUCCEEDS(ashlar_field_host_shape(old, 0, &array));
    array.data = values;
    SUCCEEDS(ashlar_field_to_host(old, 0, &array));
    expect_near(values[0], 2 * 3, __LINE__);
}

static int fail_from_cell_40(void* context, const ashlar_tile* tile) {
    for (int i = tile->points.lo[0]; i <= tile->points.hi[0]; ++i)
        if (i >= 40 && ashlar_tile_fail(tile, (const int[]){i, 0, 0}, context) != ASHLAR_OK) return ASHLAR_FAILED;
    return ASHLAR_OK;
}

static void routines_fail_in_a_cell(ashlar_handle field) {
    const ashlar_access reads = {.field = field, .mode = ASHLAR_READS};
    FAILS(ashlar_try_each_host_tile("check", 1, &reads, fail_from_cell_40, "too far", NULL),
          "cell (40), at (0.405): too far");
    FAILS(ashlar_for_each_host_tile("check", 1, &reads, fail_from_cell_40, "too far", 0), "with try_each_host_tile");
    FAILS(ashlar_reduce_host_bins("check", 1, &reads, fail_from_cell_40, "too far", 1, NULL), "'sums' is null");
}

static void bad_functions_are_refused(ashlar_handle layout) {
    ashlar_boundary walls = {.kind = ASHLAR_FUNCTION};
    const ashlar_field_spec spec = {.name = "u", .boundary_count = 1, .boundaries = &walls};
    ashlar_handle field = 0;
    FAILS(ashlar_field_create(layout, &spec, &field), "'function' is null");
    walls.function = give_up;
    walls.field_count = 9;
    FAILS(ashlar_field_create(layout, &spec, &field), "0 to 8");
    walls.field_count = 1;
    FAILS(ashlar_field_create(layout, &spec, &field), "'fields' was never created");
}

// As `count_up` with a factor of 1, on the host.
static int count_up_kernel(void* context, const ashlar_launch* launch, void* const arrays[]) {
    (void)context;
    for (int n = launch->first; n <= launch->last; ++n) {
        const ashlar_piece piece = ashlar_piece_of(arrays[0], n);
        const ashlar_slot slot = ((const ashlar_slot*)arrays[2])[piece.box];
        double* second = (double*)arrays[1] + slot.start + (slot.hi[0] - slot.lo[0] + 1);
        for (int i = piece.lo[0]; i <= piece.hi[0]; ++i) second[i - slot.lo[0]] = i;
    }
    return ASHLAR_OK;
}

static void a_kernel_counts_from_zero(ashlar_handle field) {
    const ashlar_access writes = {.field = field, .mode = ASHLAR_WRITES};
    const ashlar_kernel kernel = {.routine = count_up_kernel, .is_host_code = true};
    double total = 0;
    FAILS(ashlar_for_each_cell("none", 1, &writes, (ashlar_kernel){0}, 0), "'kernel' is null");
    const int status = ashlar_for_each_cell("count up", 1, &writes, kernel, 0);
    if (status != ASHLAR_OK) {
        FAILS(status, "cannot run on the GPU");
        return;
    }
    SUCCEEDS(ashlar_field_reduce(field, ASHLAR_SUM, 1, &total));
    expect_near(total, 4950, __LINE__);
}

static void a_formula_sets_a_field(ashlar_handle runtime, ashlar_handle layout, const ashlar_geometry* line) {
    ashlar_handle formula = 0, field = 0;
    double value = 0;
    SUCCEEDS(ashlar_formula_create(runtime, "2*x + t", line, NULL, &formula));
    SUCCEEDS(ashlar_formula_evaluate(formula, 1, 4, (const double[]){3, 0, 0, 1}, &value));
    expect_near(value, 7, __LINE__);
    SUCCEEDS(ashlar_field_create(layout, &(ashlar_field_spec){.name = "u"}, &field));
    SUCCEEDS(ashlar_formula_fill(formula, field, 0, NULL));
    SUCCEEDS(ashlar_field_reduce(field, ASHLAR_SUM, 0, &value));
    expect_near(value, 100, __LINE__);
    SUCCEEDS(ashlar_destroy(field));
    FAILS(ashlar_formula_create(runtime, "a + y", NULL, "a b", &formula), "column 5");
}

static int count_neighbours(void* context, const ashlar_batch* batch) {
    ashlar_neighbour_list list = {0};
    const int status = ashlar_batch_neighbours(batch, &list);
    *(int*)context += list.count;
    return status;
}

// Fortran calls the longer forms of these functions. One box of three particles is a single batch.
static void two_of_three_particles_are_neighbours(ashlar_handle runtime) {
    ashlar_handle inputs = 0, simulation = 0, hierarchy = 0, dust = 0, neighbours = 0;
    int entries = 0;
    SUCCEEDS(ashlar_inputs_parse("mesh.cells = 8", &inputs));
    SUCCEEDS(ashlar_simulation_create(runtime, inputs, "mesh.cells = 16", &simulation));
    SUCCEEDS(ashlar_simulation_hierarchy(simulation, &hierarchy));
    SUCCEEDS(ashlar_simulation_declare_species(simulation, &(ashlar_species_spec){.name = "dust"}, &dust));
    SUCCEEDS(ashlar_hierarchy_build(hierarchy, (ashlar_hook){0}, (ashlar_hook){0}, 0));
    SUCCEEDS(ashlar_species_create_at(dust, 3, 1, (const double[]){0.3, 0.35, 0.6}, "", 0, NULL));
    SUCCEEDS(ashlar_neighbours_create(dust, 0.1, &neighbours));
    SUCCEEDS(
        ashlar_for_each_host_batch("count", dust, ASHLAR_READS, count_neighbours, &entries, ASHLAR_ALL, &neighbours));
    expect_near(entries, 2, __LINE__);
}

int main(void) {
    ashlar_handle runtime = 0, layout = 0, field = 0, inputs = 0, hierarchy = 0;
    ashlar_geometry line;
    const ashlar_field_spec spec = {.name = "u", .components = 2};
    SUCCEEDS(ashlar_runtime_create(NULL, NULL, &runtime));
    SUCCEEDS(ashlar_geometry_make(1, (const int[]){100}, NULL, NULL, NULL, NULL, &line));
    SUCCEEDS(ashlar_layout_create(runtime, &line, 16, &layout));
    SUCCEEDS(ashlar_field_create(layout, &spec, &field));

    zero_gives_the_defaults(layout);
    a_level_knows_its_time(runtime, &line);
    a_formula_sets_a_field(runtime, layout, &line);
    two_of_three_particles_are_neighbours(runtime);

    const ashlar_access writes = {.field = field, .mode = ASHLAR_WRITES};
    double factor = 2, total = 0;
    SUCCEEDS(ashlar_for_each_host_tile("count up", 1, &writes, count_up, &factor, 0));
    SUCCEEDS(ashlar_field_reduce(field, ASHLAR_SUM, 1, &total));
    SUCCEEDS(total == 9900 ? ASHLAR_OK : ASHLAR_FAILED);

    FAILS(ashlar_field_reduce(field, ASHLAR_SUM, 2, &total), "names the 3rd component");
    FAILS(ashlar_for_each_host_box("no mode", 1, &(ashlar_access){.field = field}, count_up, &factor, 0),
          "'mode' is 0");
    FAILS(ashlar_field_reduce(field, 99, 0, &total), "argument 'how' is 99");
    FAILS(ashlar_field_reduce(field, ASHLAR_SUM, 0, NULL), "ashlar_field_reduce: argument 'result' is null");
    FAILS(ashlar_field_create(layout, NULL, &field), "'spec' is null");
    FAILS(ashlar_field_create(layout, &(ashlar_field_spec){0}, &field), "'name' is null");
    FAILS(ashlar_field_create(runtime, &spec, &field), "'layout' is a runtime, where a layout is needed");
    FAILS(ashlar_for_each_host_box("none", 1, &writes, NULL, NULL, 0), "'routine' is null");
    FAILS(ashlar_for_each_host_box("few", -1, &writes, count_up, NULL, 0), "negative count");
    FAILS(ashlar_for_each_host_tile("fails", 1, &writes, give_up, "out of ideas", 0), "out of ideas");
    for (int bit = 0; bit < 64; ++bit) {
        // With any one bit changed, a handle names another object or is refused, and nothing crashes.
        const int status = ashlar_field_fill((ashlar_handle)((uint64_t)field ^ (uint64_t)1 << bit), 0, ASHLAR_ALL);
        if (bit < 42 || bit > 47) FAILS(status, "argument 'field'");
    }

    a_kernel_counts_from_zero(field);
    routines_fail_in_a_cell(field);
    bad_functions_are_refused(layout);

    SUCCEEDS(ashlar_inputs_parse("", &inputs));
    SUCCEEDS(ashlar_hierarchy_create(runtime, &line, inputs, &hierarchy));
    SUCCEEDS(ashlar_hierarchy_build(hierarchy, (ashlar_hook){destroy_own_hierarchy, &hierarchy}, (ashlar_hook){0}, 0));
    FAILS(ashlar_hierarchy_balance(hierarchy), "already destroyed");
    return failures > 0;
}
