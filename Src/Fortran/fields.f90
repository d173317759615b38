!> Fields on one level.
module ashlar_fields
  use ashlar_c
  use ashlar_calls
  use ashlar_field_specs
  use ashlar_layouts
  implicit none
  private
  public :: term, fill_ghosts, fill_ghosts_within_level, handles_of

  !> A field on one level, or on all levels of a hierarchy.
  type, abstract, extends(handle_t), public :: values_t
  contains
    procedure :: digest
  end type

  !> Values on one level, in device memory. All but `to_host`, `from_host` and `read` keep them there.
  type, extends(values_t), public :: field_t
  contains
    procedure :: create, layout, components, centring, ghosts
    procedure :: fill, copy_from, set_sum, set_product, fill_ghosts => fill_own_ghosts, unify_shared_points
    procedure :: average_down_from, read => read_stored
    procedure :: sum => total, minimum, maximum, norm_1, norm_2, norm_max, dot
    generic :: to_host => to_host_real64, to_host_real32, to_host_integer
    generic :: from_host => from_host_real64, from_host_real32, from_host_integer
    procedure, private :: to_host_real64, to_host_real32, to_host_integer
    procedure, private :: from_host_real64, from_host_real32, from_host_integer
  end type

  !> `term` makes one.
  type, public :: term_t
    type(ashlar_term), private :: plain
  end type

  ! ASHLAR_FIELD_TIME of the C interface.
  real(c_double), parameter :: field_time = -huge(1.0_c_double)

contains

  pure function handles_of(objects) result(handles)
    class(handle_t), intent(in) :: objects(:)
    integer(c_int64_t) :: handles(size(objects))
    integer :: n
    do n = 1, size(objects)
      handles(n) = objects(n)%handle
    end do
  end function

  !> A hash of the valid values, which does not depend on boxes, ranks or threads. Collective.
  integer(c_int64_t) function digest(self, stat, errmsg) result(hash)
    class(values_t), intent(in) :: self
    include "status.inc"
    hash = 0
    call check(ashlar_field_digest(self%handle, hash), stat, errmsg)
  end function

  !> All zero.
  subroutine create(self, layout, spec, stat, errmsg)
    class(field_t), intent(out) :: self
    type(layout_t), intent(in) :: layout
    type(field_spec_t), target, intent(in) :: spec
    include "status.inc"
    call check(ashlar_field_create(layout%handle, c_spec(spec), self%handle), stat, errmsg)
  end subroutine

  type(ashlar_field_facts) function facts_of(self, stat, errmsg) result(facts)
    class(field_t), intent(in) :: self
    include "status.inc"
    call check(ashlar_field_describe(self%handle, facts), stat, errmsg)
  end function

  !> It goes with the field, and needs no destroying.
  type(layout_t) function layout(self, stat, errmsg)
    class(field_t), intent(in) :: self
    include "status.inc"
    associate (facts => facts_of(self, stat, errmsg))
      layout%handle = facts%layout
    end associate
  end function

  !> How many there are.
  integer function components(self, stat, errmsg)
    class(field_t), intent(in) :: self
    include "status.inc"
    associate (facts => facts_of(self, stat, errmsg))
      components = facts%components
    end associate
  end function

  !> 1 on the axes along which the points lie between cells.
  function centring(self, stat, errmsg)
    class(field_t), intent(in) :: self
    include "status.inc"
    integer :: centring(3)
    associate (facts => facts_of(self, stat, errmsg))
      centring = facts%nodal
    end associate
  end function

  !> The layers along each axis.
  function ghosts(self, stat, errmsg)
    class(field_t), intent(in) :: self
    include "status.inc"
    integer :: ghosts(3)
    associate (facts => facts_of(self, stat, errmsg))
      ghosts = facts%ghosts
    end associate
  end function

  !> Sets one component, or all.
  subroutine fill(self, value, component, stat, errmsg)
    class(field_t), intent(in) :: self
    real(c_double), intent(in) :: value
    integer, optional, intent(in) :: component
    include "status.inc"
    call check(ashlar_field_fill(self%handle, value, from_one(component)), stat, errmsg)
  end subroutine

  !> Copies the valid points that both have, whatever their layouts. Collective.
  subroutine copy_from(self, source, stat, errmsg)
    class(field_t), intent(in) :: self
    type(field_t), intent(in) :: source
    include "status.inc"
    call check(ashlar_field_copy_from(self%handle, source%handle), stat, errmsg)
  end subroutine

  !> `factor` times a component of `field`: by default, the one that is being set.
  pure type(term_t) function term(factor, field, component)
    real(c_double), intent(in) :: factor
    type(field_t), intent(in) :: field
    integer, optional, intent(in) :: component
    term%plain = ashlar_term(factor, field%handle, c_flag(present(component)), from_one(given(component, 1)))
  end function

  elemental type(ashlar_term) function c_term(one)
    type(term_t), intent(in) :: one
    c_term = one%plain
  end function

  !> Sets one component, or all, to the sum of up to four terms, which may include the field itself.
  subroutine set_sum(self, terms, component, stat, errmsg)
    class(field_t), intent(in) :: self
    type(term_t), intent(in) :: terms(:)
    integer, optional, intent(in) :: component
    include "status.inc"
    call check(ashlar_field_set_sum(self%handle, size(terms), c_term(terms), from_one(component)), stat, errmsg)
  end subroutine

  !> Sets one component, or all, to the product of up to four terms, which may include the field itself.
  subroutine set_product(self, terms, component, stat, errmsg)
    class(field_t), intent(in) :: self
    type(term_t), intent(in) :: terms(:)
    integer, optional, intent(in) :: component
    include "status.inc"
    call check(ashlar_field_set_product(self%handle, size(terms), c_term(terms), from_one(component)), stat, errmsg)
  end subroutine

  !> From other boxes, around periodic sides, and beyond walls at `time`, or else at the field's own time. Those from
  !> a coarser level need the AMR field. Collective.
  subroutine fill_own_ghosts(self, time, stat, errmsg)
    class(field_t), intent(in) :: self
    real(c_double), optional, intent(in) :: time
    include "status.inc"
    call check(ashlar_fill_ghosts(1, [self%handle], given(time, field_time)), stat, errmsg)
  end subroutine

  !> As `field%fill_ghosts`, for any fields in one exchange. Collective.
  subroutine fill_ghosts(fields, time, stat, errmsg)
    type(field_t), intent(in) :: fields(:)
    real(c_double), optional, intent(in) :: time
    include "status.inc"
    call check(ashlar_fill_ghosts(size(fields), handles_of(fields), given(time, field_time)), stat, errmsg)
  end subroutine

  !> As `fill_ghosts`, on any level. Ghosts that lie over the level below keep their values and count as filled.
  !> Collective.
  subroutine fill_ghosts_within_level(fields, time, stat, errmsg)
    type(field_t), intent(in) :: fields(:)
    real(c_double), optional, intent(in) :: time
    include "status.inc"
    call check(ashlar_fill_ghosts_within_level(size(fields), handles_of(fields), given(time, field_time)), stat, &
               errmsg)
  end subroutine

  !> Gives all copies of a face, edge or node its owner's value. Collective.
  subroutine unify_shared_points(self, stat, errmsg)
    class(field_t), intent(in) :: self
    include "status.inc"
    call check(ashlar_field_unify_shared_points(self%handle), stat, errmsg)
  end subroutine

  !> Sets the points under a finer field to its means. Collective.
  subroutine average_down_from(self, fine, stat, errmsg)
    class(field_t), intent(in) :: self
    type(field_t), intent(in) :: fine
    include "status.inc"
    call check(ashlar_field_average_down_from(self%handle, fine%handle), stat, errmsg)
  end subroutine

  !> From the components of a checkpoint or plot that have its own components' names, or else these. Collective.
  subroutine read_stored(self, path, names, stat, errmsg)
    class(field_t), intent(in) :: self
    character(*), intent(in) :: path
    character(*), optional, intent(in) :: names(:)
    include "status.inc"
    call check(ashlar_field_read(self%handle, c_text(path), joined(names)), stat, errmsg)
  end subroutine

  real(c_double) function reduced(self, how, component, stat, errmsg) result(answer)
    class(field_t), intent(in) :: self
    integer, intent(in) :: how
    integer, optional, intent(in) :: component
    include "status.inc"
    answer = 0
    call check(ashlar_field_reduce(self%handle, how, from_one(given(component, 1)), answer), stat, errmsg)
  end function

  !> Of a component, by default the first, over the valid points, exactly. Collective.
  real(c_double) function total(self, component, stat, errmsg)
    class(field_t), intent(in) :: self
    integer, optional, intent(in) :: component
    include "status.inc"
    total = reduced(self, ashlar_sum, component, stat, errmsg)
  end function

  !> Of a component, by default the first, over the valid points. Collective.
  real(c_double) function minimum(self, component, stat, errmsg)
    class(field_t), intent(in) :: self
    integer, optional, intent(in) :: component
    include "status.inc"
    minimum = reduced(self, ashlar_minimum, component, stat, errmsg)
  end function

  !> Of a component, by default the first, over the valid points. Collective.
  real(c_double) function maximum(self, component, stat, errmsg)
    class(field_t), intent(in) :: self
    integer, optional, intent(in) :: component
    include "status.inc"
    maximum = reduced(self, ashlar_maximum, component, stat, errmsg)
  end function

  !> Of a component, by default the first, over the valid points. Collective.
  real(c_double) function norm_1(self, component, stat, errmsg)
    class(field_t), intent(in) :: self
    integer, optional, intent(in) :: component
    include "status.inc"
    norm_1 = reduced(self, ashlar_norm_1, component, stat, errmsg)
  end function

  !> Of a component, by default the first, over the valid points. Collective.
  real(c_double) function norm_2(self, component, stat, errmsg)
    class(field_t), intent(in) :: self
    integer, optional, intent(in) :: component
    include "status.inc"
    norm_2 = reduced(self, ashlar_norm_2, component, stat, errmsg)
  end function

  !> Of a component, by default the first, over the valid points. Collective.
  real(c_double) function norm_max(self, component, stat, errmsg)
    class(field_t), intent(in) :: self
    integer, optional, intent(in) :: component
    include "status.inc"
    norm_max = reduced(self, ashlar_norm_max, component, stat, errmsg)
  end function

  !> The sum of its products with `other`, for a component that is by default the first. Collective.
  real(c_double) function dot(self, other, component, stat, errmsg) result(answer)
    class(field_t), intent(in) :: self
    type(field_t), intent(in) :: other
    integer, optional, intent(in) :: component
    include "status.inc"
    answer = 0
    call check(ashlar_field_dot(self%handle, other%handle, from_one(given(component, 1)), answer), stat, errmsg)
  end function

  !> Allocates `array` with the bounds of one of this rank's boxes, ghosts included, and copies the box into it.
  subroutine to_host_real64(self, box, array, stat, errmsg)
    real(c_double), allocatable, target, intent(out) :: array(:, :, :, :)
    integer, parameter :: holds = ashlar_double
    include "to_host.inc"
  end subroutine

  subroutine to_host_real32(self, box, array, stat, errmsg)
    real(c_float), allocatable, target, intent(out) :: array(:, :, :, :)
    integer, parameter :: holds = ashlar_float
    include "to_host.inc"
  end subroutine

  subroutine to_host_integer(self, box, array, stat, errmsg)
    integer(c_int), allocatable, target, intent(out) :: array(:, :, :, :)
    integer, parameter :: holds = ashlar_int
    include "to_host.inc"
  end subroutine

  !> Sets one of this rank's boxes, ghosts included, from any array or section of the shape that `to_host` gives.
  subroutine from_host_real64(self, box, array, stat, errmsg)
    real(c_double), target, contiguous, intent(in) :: array(:, :, :, :)
    integer, parameter :: holds = ashlar_double
    include "from_host.inc"
  end subroutine

  subroutine from_host_real32(self, box, array, stat, errmsg)
    real(c_float), target, contiguous, intent(in) :: array(:, :, :, :)
    integer, parameter :: holds = ashlar_float
    include "from_host.inc"
  end subroutine

  subroutine from_host_integer(self, box, array, stat, errmsg)
    integer(c_int), target, contiguous, intent(in) :: array(:, :, :, :)
    integer, parameter :: holds = ashlar_int
    include "from_host.inc"
  end subroutine
end module
