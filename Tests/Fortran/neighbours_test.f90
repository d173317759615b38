!> Particles from a table that every rank knows, so that each can find the answers by brute force.
module neighbours_test
  use support
  implicit none
  private
  public :: test_neighbours

  integer, parameter :: total = 3000  ! more than a batch on level 0
  integer(int64), parameter :: id_before = 2_int64**40
  real(dp), parameter :: cutoff = 0.04_dp
  real(dp) :: places(2, total), masses(total)
  type(species_t) :: dust

contains

  subroutine test_neighbours()
    type(hierarchy_t) :: levels
    type(random_t) :: random
    real(dp) :: values(4, total)
    integer :: n, mine

    do n = 1, total
      random = particle_random(1, 0_int64, int(n, int64))
      call random%uniform(places(1, n))
      call random%uniform(places(2, n))
      masses(n) = n / 8.0_dp
      values(:, n) = [masses(n), real(mod(n, 5), dp), real(mod(n, 7), dp), 0.25_dp]
    end do
    levels = two_levels()
    call dust%create(levels, species_spec("dust", walls=[absorbing], keeps_absorbed=.true., first_id=id_before + 1))
    call dust%add_attribute("mass")
    call dust%add_attribute("kind", holds_integer)
    call dust%add_attribute("size", holds_real32)
    call dust%add_attribute("speed")
    call dust%add_attribute("felt")
    call levels%build()
    mine = merge(total, 0, runtime%rank() == 0)
    call dust%create_at(places(:, :mine), ["mass ", "kind ", "size ", "speed"], values(:, :mine))

    call cells_are_counted()
    call neighbours_are_listed()
    call absorbed_particles_are_kept()
  end subroutine

  subroutine expect_counts(tile)
    type(tile_t), intent(in) :: tile
    real(dp), pointer, contiguous :: counts(:, :, :)
    integer :: cells(2, total), i, j

    call tile%get(1, counts)
    cells = int(places * tile%geometry%inverse_spacing(1))
    do j = tile%lo(2), tile%hi(2)
      do i = tile%lo(1), tile%hi(1)
        call expect(counts(i, j, 0) == count(cells(1, :) == i .and. cells(2, :) == j), "the particles in a cell")
      end do
    end do
  end subroutine

  subroutine cells_are_counted()
    type(field_t) :: counts
    integer :: level
    do level = 0, 1
      call dust%count_in_cells(level, counts)
      call for_each_host_box("counts", [reads(counts)], expect_counts)
      if (level == 0) call expect(counts%sum() == total, "all are counted")
      call counts%destroy()
    end do
  end subroutine

  ! It depends on all that a list tells, its order included.
  subroutine feel(batch)
    type(batch_t), intent(in) :: batch
    type(neighbour_list_t) :: near
    real(dp), pointer, contiguous :: felt(:), mass(:)
    real(real32), pointer, contiguous :: sizes(:)
    integer, pointer, contiguous :: kinds(:)
    integer :: n, m

    near = batch%neighbours()
    call near%get("mass", mass)
    call near%get("kind", kinds)
    call near%get("size", sizes)
    call batch%get("felt", felt)
    do n = 1, batch%count
      felt(n) = 0
      do m = near%starts(n), near%starts(n + 1) - 1
        felt(n) = 0.9_dp * felt(n) + mass(m) + kinds(m) * sizes(m) + int(near%ids(m) - id_before) &
                  + sum(near%positions(:2, m) - batch%positions(:2, n))
      end do
    end do
  end subroutine

  real(dp) function felt_by(n) result(felt)
    integer, intent(in) :: n
    real(dp) :: x, y
    integer :: m

    felt = 0
    do m = 1, total
      y = places(2, m) - places(2, n)
      if (abs(y) >= cutoff .or. m == n) cycle
      x = places(1, m) - places(1, n)
      x = x - anint(x)  ! that axis is periodic
      if (x**2 + y**2 < cutoff**2) felt = 0.9_dp * felt + masses(m) + mod(m, 5) * mod(m, 7) + m + (x + y)
    end do
  end function

  subroutine expect_brute_force(lists, what)
    type(neighbours_t), intent(in) :: lists
    character(*), intent(in) :: what
    integer(int64), allocatable :: ids(:)
    real(dp), allocatable :: positions(:, :), felt(:, :)
    integer :: n

    call for_each_host_batch("feel", dust, updating, feel, neighbours=lists)
    call dust%to_host(ids, positions, ["felt"], felt)
    call expect(all([(abs(felt(1, n) - felt_by(int(ids(n) - id_before))) < 1e-9_dp, n = 1, size(ids))]), what)
  end subroutine

  subroutine double_mass(batch)
    type(batch_t), intent(in) :: batch
    type(neighbour_list_t) :: near
    real(dp), pointer, contiguous :: mass(:)
    integer :: status

    call batch%get("mass", mass)
    mass = 2 * mass
    near = batch%neighbours(status)
    if (status == 0 .or. allocated(near%starts)) call stop_with("a batch has neighbours that it was not given")
  end subroutine

  subroutine neighbours_are_listed()
    type(neighbours_t) :: lists

    call lists%create(dust, -1.0_dp, stat, errmsg)
    call expect_refusal("cutoff -1")
    call for_each_host_batch("feel", dust, updating, feel, neighbours=lists, stat=stat, errmsg=errmsg)
    call expect_refusal("'neighbours' was never created")
    call lists%create(dust, cutoff)
    call for_each_host_batch("double", dust, updating, double_mass)
    call expect_brute_force(lists, "neighbours are as they were when found")
    call lists%refresh()
    masses = 2 * masses
    call expect_brute_force(lists, "or when refreshed")
    call dust%move(["speed", "speed"], 0.0_dp)
    call for_each_host_batch("feel", dust, updating, feel, neighbours=lists, stat=stat, errmsg=errmsg)
    call expect_refusal("make them again")
  end subroutine

  subroutine absorbed_particles_are_kept()
    integer(int64), allocatable :: ids(:)
    real(dp), allocatable :: positions(:, :), mass(:, :)

    call dust%move(["speed", "speed"], 1.0_dp)
    call dust%take_absorbed(ids, positions, ["weight"], mass, stat, errmsg)
    call expect_refusal("names 'weight'")
    call dust%take_absorbed(ids, positions, ["mass"], mass)
    call expect(runtime%sum(real(size(ids), dp)) == count(places(2, :) >= 0.75_dp), "a refusal takes none")
    call expect(all(positions(2, :) == places(2, ids - id_before) + 0.25_dp), "where they would have gone")
    call expect(all(mass(1, :) == masses(ids - id_before)), "with their attributes")
    call dust%take_absorbed(ids, positions)
    call expect(size(ids) == 0, "each is taken once")
  end subroutine
end module
