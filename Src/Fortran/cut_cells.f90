!> The cells that a body cuts.
module ashlar_cut_cells
  use ashlar_amr_fields
  use ashlar_c, cut_report_t => ashlar_cut_report
  use ashlar_calls
  use ashlar_fields
  use ashlar_hierarchies
  implicit none
  private
  public :: cut_report_t, report_cuts, store_cuts, store_wall_distances, extrapolate_to_wall, values_at_centres
  public :: tag_cut_cells, wall_integral, pressure_forces, write_surface

  !> What `store_cuts` can write. The aperture belongs on faces, and the rest on cells. The two centroids and the normal
  !> have a component for each axis.
  integer, parameter, public :: cut_fraction = ashlar_cut_fraction, cut_aperture = ashlar_cut_aperture, &
                                cut_centroid = ashlar_cut_centroid, cut_wall_centroid = ashlar_cut_wall_centroid, &
                                cut_wall_normal = ashlar_cut_wall_normal, cut_wall_area = ashlar_cut_wall_area, &
                                cut_body = ashlar_cut_body

contains

  !> How a body has cut a `hierarchy_t` or a `layout_t`. Collective.
  type(cut_report_t) function report_cuts(mesh, stat, errmsg) result(report)
    class(handle_t), intent(in) :: mesh
    include "status.inc"
    call check(ashlar_report_cuts(mesh%handle, report), stat, errmsg)
  end function

  !> Sets a field of `real64`, and its ghosts.
  subroutine store_cuts(field, quantity, stat, errmsg)
    type(field_t), intent(in) :: field
    integer, intent(in) :: quantity
    include "status.inc"
    call check(ashlar_field_store_cuts(field%handle, quantity), stat, errmsg)
  end subroutine

  !> Sets a field or an AMR field to the distance from the nearest wall, which is negative in the body. Collective.
  subroutine store_wall_distances(field, stat, errmsg)
    class(values_t), intent(in) :: field
    include "status.inc"
    call check(ashlar_field_store_wall_distances(field%handle), stat, errmsg)
  end subroutine

  !> Sets the cut cells of `result` to the values of `field` on their walls. It reads a layer of ghosts.
  subroutine extrapolate_to_wall(field, result, stat, errmsg)
    type(field_t), intent(in) :: field, result
    include "status.inc"
    call check(ashlar_field_extrapolate_to_wall(field%handle, result%handle), stat, errmsg)
  end subroutine

  !> A new field that a stencil for whole cells can read as far as `reach`. Destroy it after use. Collective.
  type(field_t) function values_at_centres(field, reach, stat, errmsg) result(centred)
    type(field_t), intent(in) :: field
    integer, intent(in) :: reach
    include "status.inc"
    call check(ashlar_field_values_at_centres(field%handle, reach, centred%handle), stat, errmsg)
  end function

  !> Tags the cut cells, or only those that hold a wall too thin for them.
  subroutine tag_cut_cells(tags, only_if_altered, stat, errmsg)
    type(field_t), intent(in) :: tags
    logical, optional, intent(in) :: only_if_altered
    include "status.inc"
    call check(ashlar_tag_cut_cells(tags%handle, c_flag(only_if_altered)), stat, errmsg)
  end subroutine

  !> Of what a component holds in the cut cells, by default the first: over the wall of one `body`, or of all.
  !> Collective.
  real(c_double) function wall_integral(field, component, body, stat, errmsg) result(total)
    type(amr_field_t), intent(in) :: field
    integer, optional, intent(in) :: component, body
    include "status.inc"
    real(c_double) :: totals(ashlar_most_bodies)

    totals = 0
    call check(ashlar_wall_integral(field%handle, from_one(given(component, 1)), totals), stat, errmsg)
    total = sum(totals, chosen(body))
  end function

  !> The same for the force of a pressure on nodes, or of one on cells with fresh ghosts. Collective.
  function pressure_forces(pressure, component, body, stat, errmsg) result(force)
    type(amr_field_t), intent(in) :: pressure
    integer, optional, intent(in) :: component, body
    include "status.inc"
    real(c_double) :: force(3), forces(3, ashlar_most_bodies)

    forces = 0
    call check(ashlar_pressure_forces(pressure%handle, from_one(given(component, 1)), forces), stat, errmsg)
    force = sum(forces, 2, spread(chosen(body), 1, 3))
  end function

  pure function chosen(body)
    integer, optional, intent(in) :: body
    logical :: chosen(ashlar_most_bodies)
    integer :: n
    chosen = [(n == given(body, n), n = 0, ashlar_most_bodies - 1)]
  end function

  !> The walls for ParaView, in a file whose name should end in `.vtp`. Collective.
  subroutine write_surface(path, hierarchy, stat, errmsg)
    character(*), intent(in) :: path
    type(hierarchy_t), intent(in) :: hierarchy
    include "status.inc"
    call check(ashlar_write_surface(c_text(path), hierarchy%handle), stat, errmsg)
  end subroutine
end module
