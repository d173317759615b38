!> Distributions and profiles of one component of a field, by default the first, and the places of its extremes. They
!> do not depend on boxes, ranks or threads.
module ashlar_statistics
  use ashlar_c, extreme_t => ashlar_extreme
  use ashlar_calls
  use ashlar_fields
  implicit none
  private
  public :: extreme_t, histogram, plane_means, radial_means, locate_minimum, locate_maximum

contains

  !> Empty if the call has failed.
  function copy_of(list, count) result(values)
    type(c_ptr), intent(in) :: list
    integer, intent(in) :: count
    real(c_double), allocatable :: values(:)
    real(c_double), pointer :: found(:)

    allocate(values(merge(count, 0, c_associated(list))))
    if (size(values) == 0) return
    call c_f_pointer(list, found, [count])
    values(:) = found
  end function

  !> How many values lie in each of `count` equal intervals from `lo` to `hi`; of an AMR field, the volume in which
  !> they do. An interval holds its lower end, and the last also its upper one. Collective.
  function histogram(field, lo, hi, count, component, stat, errmsg) result(amounts)
    class(values_t), intent(in) :: field
    real(c_double), intent(in) :: lo, hi
    integer, intent(in) :: count
    integer, optional, intent(in) :: component
    include "status.inc"
    real(c_double), allocatable :: amounts(:)
    type(c_ptr) :: list

    list = c_null_ptr
    call check(ashlar_field_histogram(field%handle, ashlar_intervals(lo, hi, count), from_one(given(component, 1)), &
                                      list), stat, errmsg)
    amounts = copy_of(list, count)
  end function

  !> The mean over each plane of points across `axis`, for the whole domain; NaN where the field has none. Collective.
  function plane_means(field, axis, component, stat, errmsg) result(means)
    type(field_t), intent(in) :: field
    integer, intent(in) :: axis
    integer, optional, intent(in) :: component
    include "status.inc"
    real(c_double), allocatable :: means(:)
    type(c_ptr) :: list
    integer(c_int) :: count

    list = c_null_ptr
    count = 0
    call check(ashlar_field_plane_means(field%handle, from_one(axis), from_one(given(component, 1)), count, list), &
               stat, errmsg)
    means = copy_of(list, count)
  end function

  !> The mean in each of `count` equal intervals, from `lo` to `hi`, of the distance from `centre`; NaN in an empty one.
  !> Collective.
  function radial_means(field, centre, lo, hi, count, component, stat, errmsg) result(means)
    class(values_t), intent(in) :: field
    real(c_double), intent(in) :: centre(:), lo, hi
    integer, intent(in) :: count
    integer, optional, intent(in) :: component
    include "status.inc"
    real(c_double), allocatable :: means(:)
    type(c_ptr) :: list

    list = c_null_ptr
    call check(ashlar_field_radial_means(field%handle, size(centre), centre, ashlar_intervals(lo, hi, count), &
                                         from_one(given(component, 1)), list), stat, errmsg)
    means = copy_of(list, count)
  end function

  !> Of equal values it takes that on the finest level, and then the first in order of z, y and x. Collective.
  type(extreme_t) function locate_minimum(field, component, stat, errmsg) result(extreme)
    class(values_t), intent(in) :: field
    integer, optional, intent(in) :: component
    include "status.inc"
    call check(ashlar_field_locate(field%handle, ashlar_minimum, from_one(given(component, 1)), extreme), stat, errmsg)
  end function

  !> Of equal values it takes that on the finest level, and then the first in order of z, y and x. Collective.
  type(extreme_t) function locate_maximum(field, component, stat, errmsg) result(extreme)
    class(values_t), intent(in) :: field
    integer, optional, intent(in) :: component
    include "status.inc"
    call check(ashlar_field_locate(field%handle, ashlar_maximum, from_one(given(component, 1)), extreme), stat, errmsg)
  end function
end module
