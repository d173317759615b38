"""Ashlar's Spack recipe. Docs/dependency.md says how to use it."""

from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage

from spack.package import conflicts, depends_on, license, variant, version


class Ashlar(CMakePackage, CudaPackage, ROCmPackage):  # type: ignore[misc]
    """Block-structured adaptive mesh refinement for AMD GPUs, NVIDIA GPUs and CPUs."""

    has_code = False  # built from a checkout, by `spack develop` or `spack dev-build`

    license("BSD-3-Clause")
    version("main")

    variant("fft", default=True, description="Fourier transforms; on a CPU by FFTW, whose licence is the GPL")
    variant("fortran", default=False, description="Build the Fortran interface")
    variant("hdf5", default=True, description="Write checkpoints and HDF5 plots")
    variant("mpi", default=True, description="Run on several ranks")
    variant("openmp", default=True, when="~cuda~rocm", description="Run CPU kernels on several threads")
    variant("png", default=True, description="Draw pictures")
    variant("shared", default=False, description="Build shared libraries")

    depends_on("c", type="build", when="+hdf5")
    depends_on("cxx", type="build")
    depends_on("fortran", type="build", when="+fortran")
    depends_on("cmake@3.25:", type="build")
    depends_on("fmt@9:")
    depends_on("hdf5@1.10.5:", when="+hdf5")
    depends_on("hdf5~mpi", when="+hdf5~mpi")
    depends_on("zlib-api", when="+hdf5")
    depends_on("mpi", when="+mpi")
    depends_on("libpng", when="+png")
    depends_on("cuda@12:", when="+cuda")
    depends_on("hip@5.5:", when="+rocm")  # the first whose hipcc is clang 16
    depends_on("rocprim", when="+rocm")
    depends_on("rocrand", when="+rocm")
    depends_on("rocfft", when="+fft+rocm")
    depends_on("fftw@3.3:", when="+fft~cuda~rocm")

    conflicts("+cuda", when="+rocm", msg="Ashlar has one backend per build")
    conflicts("cuda_arch=none", when="+cuda", msg="name the GPU, as in cuda_arch=90")
    conflicts("amdgpu_target=none", when="+rocm", msg="name the GPU, as in amdgpu_target=gfx90a")

    def cmake_args(self) -> list[str]:
        settings: dict[str, object] = {
            f"ASHLAR_{name.upper()}": self.spec.satisfies(f"+{name}")
            for name in ("fft", "fortran", "hdf5", "mpi", "openmp", "png")
        }
        settings.update(ASHLAR_TESTS=False, ASHLAR_TUTORIALS=False, BUILD_SHARED_LIBS=self.spec.satisfies("+shared"))
        if self.spec.satisfies("+cuda"):
            settings.update(ASHLAR_BACKEND="CUDA", CMAKE_CUDA_ARCHITECTURES=self.spec.variants["cuda_arch"].value)
        if self.spec.satisfies("+rocm"):
            settings.update(ASHLAR_BACKEND="HIP", CMAKE_CXX_COMPILER=self.spec["hip"].hipcc,
                            GPU_TARGETS=self.spec.variants["amdgpu_target"].value)
        return [self.define(name, value) for name, value in settings.items()]
