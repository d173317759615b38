#include "field_vector.hpp"

using namespace ashlar;

namespace {

N_Vector clone(N_Vector model) {
    return make_vector(model->sunctx, Field<double>(field_of(model).layout(), field_of(model).spec()));
}

void destroy(N_Vector vector) {
    delete &field_of(vector);
    N_VFreeEmpty(vector);
}

void scale(double factor, N_Vector x, N_Vector result) {
    linear_combination(field_of(result), factor, field_of(x), 0, field_of(x));
}

void add_constant(N_Vector x, double constant, N_Vector result) {
    scale(1, x, result);
    rescale(field_of(result), 1, constant);
}

void take_magnitudes(N_Vector x, N_Vector result) {
    scale(1, x, result);
    for_each_cell("magnitudes", updates(field_of(result)),
                  [] ASHLAR_KERNEL(int i, int j, int k, View<double> u) { u(i, j, k) = std::abs(u(i, j, k)); });
}

void invert(N_Vector x, N_Vector result) {
    scale(1, x, result);
    for_each_cell("invert", updates(field_of(result)),
                  [] ASHLAR_KERNEL(int i, int j, int k, View<double> u) { u(i, j, k) = 1 / u(i, j, k); });
}

double weighted_root_mean_square(N_Vector x, N_Vector weights) {
    const double squares =
        reduce_sum("weighted squares", reads(field_of(x)), reads(field_of(weights)),
                   [] ASHLAR_KERNEL(int i, int j, int k, View<const double> u, View<const double> w) {
                       const double weighted = u(i, j, k) * w(i, j, k);
                       return weighted * weighted;
                   });
    return std::sqrt(squares / double(N_VGetLength(x)));
}

}  // namespace

N_Vector make_vector(SUNContext context, Field<double> field) {
    N_Vector vector = N_VNewEmpty(context);
    vector->content = new Field<double>(std::move(field));
    auto& can = *vector->ops;
    can.nvgetvectorid = [](N_Vector) { return SUNDIALS_NVEC_CUSTOM; };
    can.nvgetlength = [](N_Vector x) { return sunindextype(field_of(x).layout().cell_count()); };
    can.nvclone = clone;
    can.nvdestroy = destroy;
    can.nvconst = [](double value, N_Vector result) { fill(field_of(result), value); };
    can.nvlinearsum = [](double a, N_Vector x, double b, N_Vector y, N_Vector result) {
        linear_combination(field_of(result), a, field_of(x), b, field_of(y));
    };
    can.nvprod = [](N_Vector x, N_Vector y, N_Vector result) { multiply(field_of(result), field_of(x), field_of(y)); };
    can.nvdiv = [](N_Vector x, N_Vector y, N_Vector result) { divide(field_of(result), field_of(x), field_of(y)); };
    can.nvscale = scale;
    can.nvaddconst = add_constant;
    can.nvabs = take_magnitudes;
    can.nvinv = invert;
    can.nvdotprod = [](N_Vector x, N_Vector y) { return dot(field_of(x), field_of(y)); };
    can.nvmaxnorm = [](N_Vector x) { return norm_max(field_of(x)); };
    can.nvmin = [](N_Vector x) { return minimum(field_of(x)); };
    can.nvwrmsnorm = weighted_root_mean_square;
    return vector;
}
