!> Fields on one level.
module ashlar_fields
  use ashlar_c
  use ashlar_calls
  use ashlar_field_specs
  use ashlar_layouts
  implicit none
  private
  public :: term, fill_ghosts, fill_ghosts_within_level, handles_of

  !> As the `component` of a sum, an extreme, a norm or a dot product: all of them together.
  integer, parameter, public :: all_components = ashlar_all
  !> What `store_metric` can write.
  integer, parameter, public :: metric_position = ashlar_metric_position, metric_volume = ashlar_metric_volume, &
                                metric_cartesian_position = ashlar_metric_cartesian_position, &
                                metric_inverse_widths = ashlar_metric_inverse_widths, &
                                metric_scale_factor = ashlar_metric_scale_factor, metric_area = ashlar_metric_area, &
                                metric_inverse_distance = ashlar_metric_inverse_distance, &
                                metric_pressure_source = ashlar_metric_pressure_source

  !> A field on one level, or on all levels of a hierarchy. In the measures of the latter each place counts once,
  !> weighted by its volume.
  type, abstract, extends(handle_t), public :: values_t
  contains
    procedure :: digest, fill, copy_from, set_sum, set_product, set_quotient, rescale
    procedure :: minimum, maximum, norm_1, norm_2, norm_max, dot
  end type

  !> Values on one level, in device memory. All but `to_host`, `from_host` and `read` keep them there.
  type, extends(values_t), public :: field_t
  contains
    procedure :: create, layout, components, centring, ghosts, subfield, mark_written
    procedure :: fill_ghosts => fill_own_ghosts, unify_shared_points, store_metric
    procedure :: average_down_from, read => read_stored, sum => total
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

  !> Sets it, and its ghosts, to a part of its level's metric, such as `metric_volume`.
  subroutine store_metric(self, quantity, stat, errmsg)
    class(field_t), intent(in) :: self
    integer, intent(in) :: quantity
    include "status.inc"
    call check(ashlar_field_store_metric(self%handle, quantity), stat, errmsg)
  end subroutine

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

  !> Stands for `count` components, by default one, from `first` on, and numbers them from 1. It follows the field
  !> through steps and regrids, goes with it, and needs no destroying.
  type(field_t) function subfield(self, first, count, stat, errmsg)
    class(field_t), intent(in) :: self
    integer, intent(in) :: first
    integer, optional, intent(in) :: count
    include "status.inc"
    call check(ashlar_field_subfield(self%handle, from_one(first), given(count, 1), subfield%handle), stat, errmsg)
  end function

  !> Declares that the program has written the values, and so many layers of `ghosts`, through device arrays that it
  !> has kept. Call it on all ranks.
  subroutine mark_written(self, ghosts, stat, errmsg)
    class(field_t), intent(in) :: self
    integer, optional, intent(in) :: ghosts
    include "status.inc"
    call check(ashlar_field_mark_written(self%handle, given(ghosts, 0)), stat, errmsg)
  end subroutine

  !> Sets one component, or all.
  subroutine fill(self, value, component, stat, errmsg)
    class(values_t), intent(in) :: self
    real(c_double), intent(in) :: value
    integer, optional, intent(in) :: component
    include "status.inc"
    call check(ashlar_field_fill(self%handle, value, from_one(component)), stat, errmsg)
  end subroutine

  !> Copies the valid points that both have, whatever their layouts; or each level of an AMR field. Collective.
  subroutine copy_from(self, source, stat, errmsg)
    class(values_t), intent(in) :: self
    class(values_t), intent(in) :: source
    include "status.inc"
    call check(ashlar_field_copy_from(self%handle, source%handle), stat, errmsg)
  end subroutine

  !> `factor` times a component of `field`: by default, the one that is being set.
  pure type(term_t) function term(factor, field, component)
    real(c_double), intent(in) :: factor
    class(values_t), intent(in) :: field
    integer, optional, intent(in) :: component
    term%plain = ashlar_term(factor, field%handle, c_flag(present(component)), from_one(given(component, 1)))
  end function

  elemental type(ashlar_term) function c_term(one)
    type(term_t), intent(in) :: one
    c_term = one%plain
  end function

  !> Sets one component, or all, to the sum of the terms, which may include the field itself.
  subroutine set_sum(self, terms, component, stat, errmsg)
    class(values_t), intent(in) :: self
    type(term_t), intent(in) :: terms(:)
    integer, optional, intent(in) :: component
    include "status.inc"
    call check(ashlar_field_set_sum(self%handle, size(terms), c_term(terms), from_one(component)), stat, errmsg)
  end subroutine

  !> Sets one component, or all, to the product of the terms, which may include the field itself.
  subroutine set_product(self, terms, component, stat, errmsg)
    class(values_t), intent(in) :: self
    type(term_t), intent(in) :: terms(:)
    integer, optional, intent(in) :: component
    include "status.inc"
    call check(ashlar_field_set_product(self%handle, size(terms), c_term(terms), from_one(component)), stat, errmsg)
  end subroutine

  !> Sets one component, or all, to the first term divided by each of the others. They may include the field itself.
  subroutine set_quotient(self, terms, component, stat, errmsg)
    class(values_t), intent(in) :: self
    type(term_t), intent(in) :: terms(:)
    integer, optional, intent(in) :: component
    include "status.inc"
    call check(ashlar_field_set_quotient(self%handle, size(terms), c_term(terms), from_one(component)), stat, errmsg)
  end subroutine

  !> Multiplies one component, or all, by `factor`, and adds `constant`.
  subroutine rescale(self, factor, constant, component, stat, errmsg)
    class(values_t), intent(in) :: self
    real(c_double), intent(in) :: factor
    real(c_double), optional, intent(in) :: constant
    integer, optional, intent(in) :: component
    include "status.inc"
    call check(ashlar_field_rescale(self%handle, factor, given(constant, 0.0_c_double), from_one(component)), &
               stat, errmsg)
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

  pure integer function one_or_all(component) result(chosen)
    integer, optional, intent(in) :: component
    chosen = given(component, 1)
    if (chosen /= all_components) chosen = from_one(chosen)
  end function

  real(c_double) function reduced(self, how, component, stat, errmsg) result(answer)
    class(values_t), intent(in) :: self
    integer, intent(in) :: how
    integer, optional, intent(in) :: component
    include "status.inc"
    answer = 0
    call check(ashlar_field_reduce(self%handle, how, one_or_all(component), answer), stat, errmsg)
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
    class(values_t), intent(in) :: self
    integer, optional, intent(in) :: component
    include "status.inc"
    minimum = reduced(self, ashlar_minimum, component, stat, errmsg)
  end function

  !> Of a component, by default the first, over the valid points. Collective.
  real(c_double) function maximum(self, component, stat, errmsg)
    class(values_t), intent(in) :: self
    integer, optional, intent(in) :: component
    include "status.inc"
    maximum = reduced(self, ashlar_maximum, component, stat, errmsg)
  end function

  !> Of a component, by default the first, over the valid points. Collective.
  real(c_double) function norm_1(self, component, stat, errmsg)
    class(values_t), intent(in) :: self
    integer, optional, intent(in) :: component
    include "status.inc"
    norm_1 = reduced(self, ashlar_norm_1, component, stat, errmsg)
  end function

  !> Of a component, by default the first, over the valid points. Collective.
  real(c_double) function norm_2(self, component, stat, errmsg)
    class(values_t), intent(in) :: self
    integer, optional, intent(in) :: component
    include "status.inc"
    norm_2 = reduced(self, ashlar_norm_2, component, stat, errmsg)
  end function

  !> Of a component, by default the first, over the valid points. Collective.
  real(c_double) function norm_max(self, component, stat, errmsg)
    class(values_t), intent(in) :: self
    integer, optional, intent(in) :: component
    include "status.inc"
    norm_max = reduced(self, ashlar_norm_max, component, stat, errmsg)
  end function

  !> The sum of its products with `other`, for a component that is by default the first. Collective.
  real(c_double) function dot(self, other, component, stat, errmsg) result(answer)
    class(values_t), intent(in) :: self
    class(values_t), intent(in) :: other
    integer, optional, intent(in) :: component
    include "status.inc"
    answer = 0
    call check(ashlar_field_dot(self%handle, other%handle, one_or_all(component), answer), stat, errmsg)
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
