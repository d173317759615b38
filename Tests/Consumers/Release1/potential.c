// Solves lap u = f on the unit square, with u = 1 on the walls across x and no gradient on those across y.
// The exact solution is 1 + sin(pi x) cos(pi y).
#include <ashlar.h>
#include <math.h>
#include <stdio.h>

static const double pi = 3.14159265358979323846;

static void check(int status) {
    if (status != ASHLAR_OK) ashlar_stop(status);
}

static void require(bool holds, const char* problem) {
    if (holds) return;
    ashlar_set_error(problem);
    ashlar_stop(ASHLAR_FAILED);
}

static double reduce(ashlar_handle field, int how) {
    double result = 0;
    check(ashlar_field_reduce(field, how, 0, &result));
    return result;
}

struct mode {
    double offset, factor;
};

// Sets the first array to offset + factor sin(pi x) cos(pi y).
static int set_mode(void* context, const ashlar_tile* tile) {
    const struct mode* mode = context;
    const ashlar_geometry* g = &tile->geometry;
    const ashlar_array* array = NULL;
    const int status = ashlar_tile_array(tile, 0, ASHLAR_DOUBLE, 1, &array);
    if (status != ASHLAR_OK) return status;
    double* values = array->data;
    for (int j = tile->points.lo[1]; j <= tile->points.hi[1]; ++j) {
        for (int i = tile->points.lo[0]; i <= tile->points.hi[0]; ++i) {
            const double x = g->lo[0] + (i - g->domain.lo[0] + 0.5) * g->spacing[0];
            const double y = g->lo[1] + (j - g->domain.lo[1] + 0.5) * g->spacing[1];
            values[(i - array->lo[0]) + (j - array->lo[1]) * array->strides[0]] =
                mode->offset + mode->factor * sin(pi * x) * cos(pi * y);
        }
    }
    return ASHLAR_OK;
}

int main(void) {
    ashlar_handle runtime = 0, layout = 0, u = 0, rhs = 0, error = 0;
    ashlar_runtime_facts facts = {0};
    ashlar_geometry geometry = {0};
    check(ashlar_runtime_create(NULL, NULL, &runtime));
    check(ashlar_runtime_describe(runtime, &facts));
    check(ashlar_geometry_make(2, (const int[]){64, 64}, NULL, NULL, NULL, NULL, &geometry));
    check(ashlar_layout_create(runtime, &geometry, 32, &layout));

    const ashlar_boundary walls[] = {
        {.kind = ASHLAR_CONDITION, .a = 1, .value = 1},
        {.kind = ASHLAR_CONDITION, .has_side = true, .side = ASHLAR_LOW_Y, .b = 1},
        {.kind = ASHLAR_CONDITION, .has_side = true, .side = ASHLAR_HIGH_Y, .b = 1},
    };
    const ashlar_field_spec spec = {.name = "u", .ghosts = {1, 1}, .boundary_count = 3, .boundaries = walls};
    check(ashlar_field_create(layout, &spec, &u));
    check(ashlar_field_create(layout, &(ashlar_field_spec){.name = "rhs"}, &rhs));
    check(ashlar_field_create(layout, &(ashlar_field_spec){.name = "error"}, &error));

    const ashlar_access source = {.field = rhs, .mode = ASHLAR_WRITES};
    check(ashlar_for_each_host_tile("source", 1, &source, set_mode, &(struct mode){.factor = -2 * pi * pi}, 0));
    const ashlar_solve_options options = {.has_tolerance = true, .tolerance = 1e-9};
    ashlar_solve_report report = {0};
    check(ashlar_solve(&(ashlar_equation){.kind = ASHLAR_POISSON}, &(ashlar_unknown){.field = u}, rhs, &options,
                       &report));

    // Reading u's neighbours is refused until its ghosts are filled.
    const ashlar_access both[] = {{.field = error, .mode = ASHLAR_WRITES},
                                  {.field = u, .mode = ASHLAR_READS, .reach = {1, 1}}};
    struct mode exact = {.offset = 1, .factor = 1};
    const char* message = NULL;
    require(ashlar_for_each_host_box("exact", 2, both, set_mode, &exact, 0) == ASHLAR_FAILED, "stale ghosts were read");
    check(ashlar_last_error(&message));
    if (facts.rank == 0) printf("refused, as it should be: %s\n", message);
    check(ashlar_fill_ghosts(1, &u, 0));
    check(ashlar_for_each_host_box("exact", 2, both, set_mode, &exact, 0));

    const ashlar_term difference[] = {{.factor = 1, .field = u}, {.factor = -1, .field = error}};
    check(ashlar_field_set_sum(error, 2, difference, ASHLAR_ALL));
    const double largest = reduce(error, ASHLAR_NORM_MAX), mean = reduce(u, ASHLAR_SUM) / (64 * 64);
    if (facts.rank == 0) printf("%d iterations, largest error %.3e, mean %.9f\n", report.iterations, largest, mean);
    require(report.converged && largest < 1e-3, "u misses the exact solution");
    require(fabs(mean - 1) < 1e-5, "the mean of u is not 1");

    const ashlar_handle made[] = {error, rhs, u, layout, runtime};
    for (size_t n = 0; n < sizeof made / sizeof made[0]; ++n) check(ashlar_destroy(made[n]));
    return 0;
}
