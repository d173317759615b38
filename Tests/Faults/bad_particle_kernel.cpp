// Must not compile: ARGUMENT is not what the kernel takes.

#include "ashlar/particles/for_each_particle.hpp"
#include "ashlar/particles/gather.hpp"

void bad_particle_kernel(ashlar::Species& species, ashlar::Field<double>& field) {
    using namespace ashlar;
    for_each_particle("bad", updates(species), ARGUMENT(field), [=] ASHLAR_KERNEL(Particle, View<double>) {});
}
