!> Plots, pictures and checkpoints, for a program with its own time loop. All are collective.
module ashlar_output
  use ashlar_c
  use ashlar_calls
  use ashlar_fields
  use ashlar_hierarchies
  use ashlar_particles
  use ashlar_runtime
  implicit none
  private
  public :: write_plot, write_image, write_checkpoint, read_checkpoint, read_latest_checkpoint

  !> The folder that holds everything a run writes, and the names of those files.
  type, extends(handle_t), public :: output_folder_t
  contains
    procedure :: create, plot_path, image_path, checkpoint_path, keep_latest_checkpoints
  end type

contains

  !> Of fields on one layout, as of `time`; or of AMR fields, and any `species`, on one hierarchy.
  subroutine write_plot(path, fields, species, time, hdf5, single_precision, compression, stat, errmsg)
    character(*), intent(in) :: path
    class(values_t), intent(in) :: fields(:)
    type(species_t), optional, intent(in) :: species(:)
    real(c_double), optional, intent(in) :: time
    logical, optional, intent(in) :: hdf5, single_precision
    integer, optional, intent(in) :: compression
    include "status.inc"
    integer(c_int64_t), allocatable :: objects(:)

    allocate(objects, source=handles_of(fields))
    if (present(species)) objects = [objects, handles_of(species)]
    call check(ashlar_write_plot(c_text(path), size(objects), objects, given(time, 0.0_c_double), &
                                 ashlar_plot_options(c_flag(hdf5), c_flag(single_precision), given(compression, 0))), &
               stat, errmsg)
  end subroutine

  !> A PNG of one component. In 3D it is the slice across `axis` at `position`: by default, the middle one across z.
  subroutine write_image(path, field, component, axis, position, range, stat, errmsg)
    character(*), intent(in) :: path
    class(values_t), intent(in) :: field
    integer, optional, intent(in) :: component, axis
    real(c_double), optional, intent(in) :: position, range(2)
    include "status.inc"
    call check(ashlar_write_image(c_text(path), field%handle, from_one(given(component, 1)), &
                                    from_one(given(axis, 3)), position, range), stat, errmsg)
  end subroutine

  !> Of every field, species and declared value of the hierarchy.
  subroutine write_checkpoint(path, hierarchy, stat, errmsg)
    character(*), intent(in) :: path
    type(hierarchy_t), intent(in) :: hierarchy
    include "status.inc"
    call check(ashlar_write_checkpoint(c_text(path), hierarchy%handle), stat, errmsg)
  end subroutine

  !> In place of `build`, once the same things are declared.
  subroutine read_checkpoint(path, hierarchy, stat, errmsg)
    character(*), intent(in) :: path
    type(hierarchy_t), intent(in) :: hierarchy
    include "status.inc"
    call check(ashlar_read_checkpoint(c_text(path), hierarchy%handle), stat, errmsg)
  end subroutine

  !> The same for the latest sound one in `folder` that is named as by `checkpoint_path`. `path` is empty if there is
  !> none, and the hierarchy is then still to be built.
  subroutine read_latest_checkpoint(folder, hierarchy, path, stat, errmsg)
    character(*), intent(in) :: folder
    type(hierarchy_t), intent(in) :: hierarchy
    character(:), allocatable, intent(out) :: path
    include "status.inc"
    type(c_ptr) :: text
    text = c_null_ptr
    call check(ashlar_read_latest_checkpoint(c_text(folder), hierarchy%handle, text), stat, errmsg)
    call fortran_text(text, path)
  end subroutine

  !> Makes the folder, and moves aside what an earlier run left there after the `checkpoint` that this one continues.
  subroutine create(self, runtime, path, checkpoint, stat, errmsg)
    class(output_folder_t), intent(out) :: self
    type(runtime_t), intent(in) :: runtime
    character(*), intent(in) :: path
    character(*), optional, intent(in) :: checkpoint
    include "status.inc"
    character(:), allocatable :: continued
    continued = ""
    if (present(checkpoint)) continued = checkpoint
    call check(ashlar_folder_create(runtime%handle, c_text(path), c_text(continued), self%handle), stat, errmsg)
  end subroutine

  subroutine find_path(self, series, step, path, stat, errmsg)
    class(output_folder_t), intent(in) :: self
    integer, intent(in) :: series
    integer(c_int64_t), intent(in) :: step
    character(:), allocatable, intent(out) :: path
    include "status.inc"
    type(c_ptr) :: text
    text = c_null_ptr
    call check(ashlar_folder_path(self%handle, series, step, text), stat, errmsg)
    call fortran_text(text, path)
  end subroutine

  function plot_path(self, step, hdf5, stat, errmsg) result(path)
    class(output_folder_t), intent(in) :: self
    integer(c_int64_t), intent(in) :: step
    logical, optional, intent(in) :: hdf5
    include "status.inc"
    character(:), allocatable :: path
    call find_path(self, merge(ashlar_hdf5_plot, ashlar_plotfile, c_flag(hdf5)), step, path, stat, errmsg)
  end function

  function image_path(self, step, stat, errmsg) result(path)
    class(output_folder_t), intent(in) :: self
    integer(c_int64_t), intent(in) :: step
    include "status.inc"
    character(:), allocatable :: path
    call find_path(self, ashlar_image, step, path, stat, errmsg)
  end function

  function checkpoint_path(self, step, stat, errmsg) result(path)
    class(output_folder_t), intent(in) :: self
    integer(c_int64_t), intent(in) :: step
    include "status.inc"
    character(:), allocatable :: path
    call find_path(self, ashlar_checkpoint, step, path, stat, errmsg)
  end function

  subroutine keep_latest_checkpoints(self, count, stat, errmsg)
    class(output_folder_t), intent(in) :: self
    integer, intent(in) :: count
    include "status.inc"
    call check(ashlar_folder_keep_latest_checkpoints(self%handle, count), stat, errmsg)
  end subroutine
end module
