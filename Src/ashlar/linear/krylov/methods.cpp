#include "ashlar/linear/krylov/methods.hpp"

#include <cmath>
#include <utility>

namespace ashlar::detail::inline linear {
namespace {

// The length that leaves the least residual, unless the effect is nothing.
std::optional<double> best_length(const FloatVector& effect, const FloatVector& r) {
    const double size = dot(effect, effect);
    return std::isnormal(size) ? std::optional(dot(effect, r) / size) : std::nullopt;
}

// Each step is made conjugate to the last. The new residual is then orthogonal to both, whether or not the equations
// and the preconditioner are quite symmetric (Notay, 2000).
class ConjugateGradients final : public KrylovMethod {
public:
    explicit ConjugateGradients(const ApproximateInverse& inverse) : inverse_(inverse) {}

    std::optional<double> length(FloatVector& step, FloatVector& effect, const FloatVector& r) override {
        if (previous_) {
            const double share = dot(previous_->step, effect) / previous_->curvature;
            combine(step, step, -share, previous_->step);
            combine(effect, effect, -share, previous_->effect);
        }
        curvature_ = dot(step, effect);
        if (std::isnormal(curvature_)) return dot(step, r) / curvature_;
        restart();
        return std::nullopt;
    }
    void keep(FloatVector& step, FloatVector& effect) override {
        if (!previous_) previous_ = {inverse_.make_values(), inverse_.make_values(), 0};
        std::swap(previous_->step, step);
        std::swap(previous_->effect, effect);
        previous_->curvature = curvature_;
    }
    void restart() override { previous_.reset(); }

private:
    struct Direction {
        FloatVector step;
        FloatVector effect;
        double curvature;
    };

    const ApproximateInverse& inverse_;
    std::optional<Direction> previous_;
    double curvature_ = 0;  // of the latest direction
};

// After Saad (1993). It gives the change in its solution at every iteration, so that the Iteration always has the true
// residual within reach. All vectors of the basis are as long as the residual was at the restart.
class FlexibleGmres final : public KrylovMethod {
public:
    FlexibleGmres(const ApproximateInverse& inverse, int most)
        : inverse_(inverse), most_(most), heading_(inverse.make_values()) {}

    // The Iteration now and then puts the true residual in place of the one that was updated. Once the two differ much,
    // the basis is for the wrong one.
    FloatVector& source(FloatVector& r) override {
        const double squares = dot(r, r);
        const double expected = square(left_) * size_;
        if (count() == 0 || count() == most_ || squares > 2 * expected || 2 * squares < expected) {
            restart();
            size_ = squares;
            scale(vector_of(basis_, 0), 1, r);
            scale(heading_, 1, r);
        }
        is_asked_ = true;
        return basis_[count()];
    }

    std::optional<double> length(FloatVector& step, FloatVector& effect, const FloatVector& r) override {
        if (!std::exchange(is_asked_, false) || !std::isnormal(size_)) return best_length(effect, r);
        const int n = count();
        Column column = orthogonalise(effect);
        const double rest = std::sqrt(dot(effect, effect) / size_);
        const double diagonal = std::sqrt(square(column.entries[n]) + square(rest));
        if (!std::isnormal(diagonal)) {
            restart();
            return std::nullopt;
        }
        column.cosine = column.entries[n] / diagonal;
        column.sine = rest / diagonal;
        column.entries[n] = diagonal;
        FloatVector& next = vector_of(basis_, n + 1);
        scale(next, rest > 0 ? 1 / rest : 0, effect);
        std::swap(vector_of(steps_, n), step);
        const auto [cosine, sine] = std::pair(column.cosine, column.sine);
        columns_.push_back(std::move(column));

        const double gain = cosine * left_;
        combine_steps(gain, step);
        scale(effect, gain * cosine, heading_);
        combine(effect, effect, gain * sine, next);
        scale(heading_, -sine, heading_);
        combine(heading_, heading_, cosine, next);
        left_ *= -sine;
        return 1;
    }
    void keep(FloatVector& /*step*/, FloatVector& /*effect*/) override {}
    void restart() override {
        columns_.clear();
        left_ = 1;
        is_asked_ = false;
    }

private:
    // Of the Hessenberg matrix, with the rotation that has made it triangular.
    struct Column {
        std::vector<double> entries;
        double cosine = 1;
        double sine = 0;
    };

    [[nodiscard]] int count() const { return int(columns_.size()); }

    FloatVector& vector_of(std::vector<FloatVector>& all, int n) const {
        if (n == std::ssize(all)) all.push_back(inverse_.make_values());
        return all[n];
    }

    // Takes from an effect its parts along the basis, and returns those as the earlier rotations leave them.
    Column orthogonalise(FloatVector& effect) const {
        std::vector<double> entries(count() + 1);
        for (int n = 0; n <= count(); ++n) {
            entries[n] = dot(basis_[n], effect) / size_;
            combine(effect, effect, -entries[n], basis_[n]);
        }
        for (int n = 0; n < count(); ++n) {
            const double upper = columns_[n].cosine * entries[n] + columns_[n].sine * entries[n + 1];
            entries[n + 1] = columns_[n].cosine * entries[n + 1] - columns_[n].sine * entries[n];
            entries[n] = upper;
        }
        return {std::move(entries)};
    }

    // The latest column adds one entry, the `gain`, to the right-hand side of the triangular equations.
    void combine_steps(double gain, FloatVector& sum) const {
        std::vector<double> wanted(count());
        wanted.back() = gain;
        for (int n = count() - 1; n >= 0; --n) {
            const double share = wanted[n] / columns_[n].entries[n];
            for (int row = 0; row < n; ++row) wanted[row] -= share * columns_[n].entries[row];
            if (n == count() - 1)
                scale(sum, share, steps_[n]);
            else
                combine(sum, sum, share, steps_[n]);
        }
    }

    const ApproximateInverse& inverse_;
    int most_;
    std::vector<FloatVector> basis_;
    std::vector<FloatVector> steps_;  // what the preconditioner has made of each
    std::vector<Column> columns_;
    double size_ = 0;  // the square of the basis's length
    FloatVector heading_;
    double left_ = 1;        // the residual is this times the heading
    bool is_asked_ = false;  // whether the next step is for the vector that it gave as the source
};

// After van der Vorst (1992). Each of its two half steps is an iteration.
class BiCgStab final : public KrylovMethod {
public:
    explicit BiCgStab(const ApproximateInverse& inverse)
        : shadow_(inverse.make_values()), search_(inverse.make_values()), effect_(inverse.make_values()) {}

    FloatVector& source(FloatVector& r) override {
        if (next_ == Next::stabilise) return r;
        const double product = next_ == Next::begin ? 0 : dot(shadow_, r);
        if (std::isnormal(product) && std::isnormal(stabilising_)) {
            combine(search_, search_, -stabilising_, effect_);
            combine(search_, r, product / product_ * (biconjugate_ / stabilising_), search_);
            product_ = product;
        } else {
            scale(shadow_, 1, r);
            scale(search_, 1, r);
            product_ = dot(r, r);
        }
        next_ = Next::search;
        return search_;
    }

    std::optional<double> length(FloatVector& /*step*/, FloatVector& effect, const FloatVector& r) override {
        if (next_ == Next::begin) return best_length(effect, r);  // of a step that it did not ask for
        const bool is_search = next_ == Next::search;
        const double divisor = dot(is_search ? shadow_ : effect, effect);
        if (!std::isnormal(divisor)) {
            restart();
            return std::nullopt;
        }
        if (is_search) return biconjugate_ = product_ / divisor;
        // A length near zero would cost the next search its digits (Sleijpen and van der Vorst, 1995).
        const double least = 0.7 * std::sqrt(dot(r, r) / divisor);
        const double best = dot(effect, r) / divisor;
        return stabilising_ = std::copysign(greater(std::abs(best), least), best);
    }
    void keep(FloatVector& /*step*/, FloatVector& effect) override {
        if (next_ == Next::search) std::swap(effect_, effect);
        next_ = next_ == Next::search ? Next::stabilise : next_ == Next::stabilise ? Next::go_on : Next::begin;
    }
    void restart() override { next_ = Next::begin; }

private:
    enum class Next : std::uint8_t { begin, search, stabilise, go_on };

    Next next_ = Next::begin;
    FloatVector shadow_;
    FloatVector search_;
    FloatVector effect_;  // of the latest search
    double product_ = 0;  // of the shadow and the residual
    double biconjugate_ = 0;
    double stabilising_ = 0;
};

}  // namespace

std::unique_ptr<KrylovMethod> KrylovMethod::of(Krylov method, int restart, const ApproximateInverse& inverse) {
    if (method == Krylov::gmres) return std::make_unique<FlexibleGmres>(inverse, restart);
    if (method == Krylov::bicgstab) return std::make_unique<BiCgStab>(inverse);
    return std::make_unique<ConjugateGradients>(inverse);
}

}  // namespace ashlar::detail::inline linear
