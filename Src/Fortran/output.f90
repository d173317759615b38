!> Plots, pictures and checkpoints, for a program with its own time loop.
module ashlar_output
  use ashlar_c
  use ashlar_calls
  use ashlar_fields
  use ashlar_hierarchies
  use ashlar_inputs
  use ashlar_particles
  use ashlar_runtime
  implicit none
  private
  public :: write_plot, write_image, write_checkpoint, read_checkpoint, read_latest_checkpoint

  !> The formats of a plot.
  integer, parameter, public :: plotfile_format = ashlar_plotfile_format, hdf5_format = ashlar_hdf5_format
  !> The colour maps of a picture.
  integer, parameter, public :: viridis_colours = ashlar_viridis, diverging_colours = ashlar_diverging

  !> The folder that holds everything a run writes, and the names of those files.
  type, extends(handle_t), public :: output_folder_t
  contains
    procedure :: create, plot_path, image_path, checkpoint_path, keep_latest_checkpoints
  end type

contains

  !> Of fields on one layout, as of `time`; or of AMR fields, and any `species`, on one hierarchy. `path` must not
  !> exist. The plot carries the settings of `inputs`. `staggered` and `most_repeats` are as the keys `output.*`.
  !> It shows the `particle_share` of each species, and of those the ones for which the formula `particle_filter` is
  !> not zero. Collective.
  subroutine write_plot(path, fields, species, time, format, single_precision, compression, stat, errmsg, inputs, &
                        staggered, most_repeats, particle_share, particle_filter)
    character(*), intent(in) :: path
    class(values_t), intent(in) :: fields(:)
    type(species_t), optional, intent(in) :: species(:)
    real(c_double), optional, intent(in) :: time, particle_share
    character(*), optional, intent(in) :: particle_filter
    logical, optional, intent(in) :: single_precision, staggered
    integer, optional, intent(in) :: format, compression, most_repeats
    type(inputs_t), optional, intent(in) :: inputs
    include "status.inc"
    integer(c_int64_t), allocatable :: objects(:)
    character(:), allocatable, target :: filter
    type(ashlar_plot_options) :: options

    options = ashlar_plot_options(given(format, plotfile_format), c_flag(single_precision), given(compression, 0))
    if (present(inputs)) options%inputs = inputs%handle
    options%staggered = c_flag(staggered)
    options%most_repeats = given(most_repeats, 0)
    options%has_particle_share = present(particle_share)
    options%particle_share = given(particle_share, 0.0_c_double)
    if (present(particle_filter)) then
      filter = c_text(particle_filter)
      options%particle_filter = c_loc(filter)
    end if
    allocate(objects, source=handles_of(fields))
    if (present(species)) objects = [objects, handles_of(species)]
    call check(ashlar_write_plot(c_text(path), size(objects), objects, given(time, 0.0_c_double), options), &
               stat, errmsg)
  end subroutine

  !> A PNG of one component, with colours from `lowest` to `highest`. In 3D it is the slice across `axis` at `position`:
  !> by default, the middle one across z. A `window` is the low and then the high corner of a zoom. `path` must not
  !> exist. Collective.
  subroutine write_image(path, field, component, axis, position, lowest, highest, pixels, stat, errmsg, logarithmic, &
                         colours, light_background, window)
    character(*), intent(in) :: path
    class(values_t), intent(in) :: field
    integer, optional, intent(in) :: component, axis, pixels, colours
    real(c_double), optional, intent(in) :: position, lowest, highest, window(:)
    logical, optional, intent(in) :: logarithmic, light_background
    include "status.inc"
    type(ashlar_image_options) :: options

    options%component = from_one(given(component, 1))
    options%has_axis = present(axis)
    options%axis = from_one(given(axis, 1))
    options%has_position = present(position)
    options%position = given(position, 0.0_c_double)
    options%has_lowest = present(lowest)
    options%lowest = given(lowest, 0.0_c_double)
    options%has_highest = present(highest)
    options%highest = given(highest, 0.0_c_double)
    options%pixels = given(pixels, 0)
    options%logarithmic = c_flag(logarithmic)
    options%colours = given(colours, viridis_colours)
    options%light_background = c_flag(light_background)
    if (present(window)) then
      options%window_count = size(window)
      options%window = reshape(window, shape(options%window), pad=[0.0_c_double])
    end if
    call check(ashlar_write_image(c_text(path), field%handle, options), stat, errmsg)
  end subroutine

  !> Of every field, species and declared value of the hierarchy. `path` must not exist. Collective.
  subroutine write_checkpoint(path, hierarchy, stat, errmsg)
    character(*), intent(in) :: path
    type(hierarchy_t), intent(in) :: hierarchy
    include "status.inc"
    call check(ashlar_write_checkpoint(c_text(path), hierarchy%handle), stat, errmsg)
  end subroutine

  !> In place of `build`, once the same things are declared. Collective.
  subroutine read_checkpoint(path, hierarchy, stat, errmsg)
    character(*), intent(in) :: path
    type(hierarchy_t), intent(in) :: hierarchy
    include "status.inc"
    call check(ashlar_read_checkpoint(c_text(path), hierarchy%handle), stat, errmsg)
  end subroutine

  !> As `read_checkpoint`, for the latest sound one in `folder` that is named as by `checkpoint_path`. `path` is empty
  !> if there is none, and the hierarchy is then still to be built. Collective.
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
  !> Collective.
  subroutine create(self, runtime, path, checkpoint, stat, errmsg)
    class(output_folder_t), intent(out) :: self
    type(runtime_t), intent(in) :: runtime
    character(*), intent(in) :: path
    character(*), optional, intent(in) :: checkpoint
    include "status.inc"
    call check(ashlar_output_folder_create(runtime%handle, c_text(path), text_or_empty(checkpoint), self%handle), &
               stat, errmsg)
  end subroutine

  !> Such as `folder/plt000040`, or `folder/plt000040.h5`.
  function plot_path(self, step, format, stat, errmsg) result(path)
    class(output_folder_t), intent(in) :: self
    integer(c_int64_t), intent(in) :: step
    integer, optional, intent(in) :: format
    include "status.inc"
    character(:), allocatable :: path
    type(c_ptr) :: text
    text = c_null_ptr
    call check(ashlar_output_folder_plot_path(self%handle, step, given(format, plotfile_format), text), stat, errmsg)
    call fortran_text(text, path)
  end function

  !> Such as `folder/slice000040.png`.
  function image_path(self, step, stat, errmsg) result(path)
    class(output_folder_t), intent(in) :: self
    integer(c_int64_t), intent(in) :: step
    include "status.inc"
    character(:), allocatable :: path
    type(c_ptr) :: text
    text = c_null_ptr
    call check(ashlar_output_folder_image_path(self%handle, step, text), stat, errmsg)
    call fortran_text(text, path)
  end function

  !> Such as `folder/chk000040`.
  function checkpoint_path(self, step, stat, errmsg) result(path)
    class(output_folder_t), intent(in) :: self
    integer(c_int64_t), intent(in) :: step
    include "status.inc"
    character(:), allocatable :: path
    type(c_ptr) :: text
    text = c_null_ptr
    call check(ashlar_output_folder_checkpoint_path(self%handle, step, text), stat, errmsg)
    call fortran_text(text, path)
  end function

  !> Removes all checkpoints but that many, which must be at least one, of those that were there at the start or are
  !> named by `checkpoint_path`. Collective.
  subroutine keep_latest_checkpoints(self, count, stat, errmsg)
    class(output_folder_t), intent(in) :: self
    integer, intent(in) :: count
    include "status.inc"
    call check(ashlar_output_folder_keep_latest_checkpoints(self%handle, count), stat, errmsg)
  end subroutine
end module
