module basics_test
  use, intrinsic :: iso_c_binding, only: c_associated, c_intptr_t, c_null_ptr, c_ptr
  use support
  implicit none
  private
  public :: test_basics

contains

  subroutine test_basics()
    call the_communicator_is_always_the_same()
    call ranks_reduce_exactly()
    call inputs_have_every_type()
    call bad_inputs_are_refused()
    call geometries_and_layouts()
    call handles_are_checked()
    call streams_are_checked()
    call random_numbers_match()
    call debug_keys_apply_for_a_while()
    call the_profile_counts_calls()
  end subroutine

  subroutine ranks_reduce_exactly()
    real(dp) :: mine, last
    mine = runtime%rank()
    last = runtime%ranks() - 1
    call expect(runtime%sum(mine) == last * (last + 1) / 2, "the sum over ranks")
    call expect(runtime%minimum(-1 - mine) == -1 - last, "the minimum over ranks")
    call expect(runtime%maximum(-1 - mine) == -1, "the maximum over ranks")
  end subroutine

  subroutine inputs_have_every_type()
    type(inputs_t) :: inputs
    character(40), parameter :: padded_key = "a.text"
    integer :: spaced(6), n
    integer, allocatable :: integers(:)
    real(dp), allocatable :: reals(:)
    character(3), allocatable :: names(:)
    character(2), allocatable :: short(:)

    call inputs%parse([character(30) :: "a.flag = 1", "a.integer = -3", "a.big = 5000000000", "a.real = 0.1", &
                       'a.text = "two words"', "a.integers = 4 5", "a.reals = 1.5", "a.choice = second", &
                       "a.names = ab 'c d' e"])
    call expect(inputs%is_set("a.flag"), "a key that is set")
    call expect(.not. inputs%is_set("a.other"), "a key that is not")
    call expect(inputs%get("a.flag", .false., "flag"), "a logical")
    call expect(inputs%get("a.integer", 0, "integer", at_least=-3, at_most=0) == -3, "an integer")
    call expect(inputs%get("a.big", 0_int64, "big") == 5000000000_int64, "a 64-bit integer")
    call expect(inputs%get("a.real", 1.0_dp, "real", above=0.0_dp) == 0.1_dp, "a real")
    call expect(inputs%get(padded_key, "", "text") // "|" == "two words|", "a text, by a padded key")
    call expect(inputs%get("a.unset", "default   ", "text") // "|" == "default|", "a padded default")
    call expect(inputs%choose("a.choice", ["first ", "second"], "choice") == "second", "a choice")
    call inputs%get_texts("a.names", "", "names", names)
    call expect(size(names) == 3 .and. all(names == ["ab ", "c d", "e  "]), "a list of texts")
    call inputs%get_texts("a.names", "", "names", short, stat, errmsg)
    call expect_refusal("'c d', which is longer than 2")
    call inputs%get_texts("a.no_names", "x yz", "names", short)
    call expect(size(short) == 2 .and. all(short == ["x ", "yz"]), "a default list of texts")
    allocate(integers(0), reals(0))
    integers = inputs%get("a.integers", [1], "integers", most=2)
    call expect(size(integers) == 2 .and. all(integers == [4, 5]), "a list of integers")
    reals = inputs%get("a.reals", reals, "reals")
    call expect(size(reals) == 1 .and. all(reals == 1.5_dp), "a list of reals")
    spaced = [(n, n = 1, 6)]
    integers = inputs%get("a.section", spaced(::2), "integers")
    call expect(all(integers == [1, 3, 5]), "a default that is not contiguous")
    call inputs%finish()
  end subroutine

  subroutine bad_inputs_are_refused()
    type(inputs_t) :: inputs
    real(dp) :: value
    integer :: length

    call inputs%parse(["a.x 3"], stat, errmsg)
    call expect_refusal("a.x")
    call inputs%parse(["a.x = 0", "a.y = 1", "a.z = 2"])
    value = inputs%get("a.x", 1.0_dp, "x", above=0.0_dp, stat=stat, errmsg=errmsg)
    call expect_refusal("a.x", "above 0")
    length = size(inputs%get("a.y", [1, 2], "y", fewest=2, stat=stat, errmsg=errmsg))
    call expect_refusal("a.y")
    call inputs%refuse("a.x", "it is too small", stat, errmsg)
    call expect_refusal("a.x", "it is too small")
    call inputs%finish(stat, errmsg)
    call expect_refusal("a.z", "unknown key")
  end subroutine

  subroutine geometries_and_layouts()
    type(inputs_t) :: inputs
    type(geometry_t) :: mesh
    type(layout_t) :: layout
    type(box_t) :: boxes(2), found
    real(dp) :: corners(2, 2)

    call inputs%parse([character(24) :: "mesh.cells = 4 8", "mesh.periodic = 0 1"])
    mesh = read_geometry(inputs)
    call expect(all(mesh%active == [1, 1, 0]) .and. all(mesh%inverse_spacing == [4, 8, 0]), "a geometry in 2D")
    call expect(logical(mesh%periodic(2) .and. .not. mesh%periodic(1)), "its periodicity")

    corners = reshape([-1, 1, 2, 6], [2, 2])
    mesh = make_geometry([4, 8], lo=corners(1, :), hi=corners(2, :), first_index=[10, 0])
    call expect(coordinate(mesh, 1, 10) == -0.75_dp .and. coordinate(mesh, 2, 8, nodal=.true.) == 6, "coordinates")
    call expect(coordinate(mesh, 3, 0, nodal=.true.) == 0.5_dp, "the coordinate on an inactive axis")

    boxes = [box_t([10, 0, 0], [13, 1, 0]), box_t([10, 4, 0], [11, 7, 0])]
    call layout%create_from(runtime, mesh, boxes(2:1:-1), owners=[0, 0])
    call expect(layout%cell_count() == 16, "the cells of given boxes")
    call expect(layout%local_count() == merge(2, 0, runtime%rank() == 0), "their owners")
    if (runtime%rank() == 0) then
      found = layout%local_box(2)
      call expect(all(found%hi == boxes(1)%hi), "boxes count from 1")
    end if
    mesh = layout%geometry()
    call expect(all(mesh%hi == [1, 6, 1]), "a layout's geometry")

    found = layout%local_box(3, stat, errmsg)
    call expect_refusal("'box' names the 3rd box")
    call layout%create_from(runtime, mesh, boxes, [0], stat, errmsg)
    call expect_refusal("'owners'")
    mesh = make_geometry([4, 4], hi=[1.0_dp], stat=stat, errmsg=errmsg)
    call expect_refusal("as long as 'cells'")
    call layout%create(runtime, geometry_t(), stat=stat, errmsg=errmsg)
    call expect_refusal("'geometry' was never made")
  end subroutine

  subroutine handles_are_checked()
    type(layout_t) :: layout, view
    type(field_t) :: never, field, copy, forged
    integer(int64) :: stray

    layout = walled()
    call field%create(layout, field_spec("u"))
    call never%fill(1.0_dp, stat=stat, errmsg=errmsg)
    call expect_refusal("ashlar_field_fill: argument 'field' was never created")
    call field%copy_from(never, stat, errmsg)
    call expect_refusal("ashlar_field_copy_from: argument 'source' was never created")
    forged%handle = layout%handle
    call forged%fill_ghosts(stat=stat, errmsg=errmsg)
    call expect_refusal("ashlar_fill_ghosts: argument 'fields' is a layout, where a field is needed")
    do stray = -2, 2
      forged%handle = ibits(field%handle, 0, 32) * stray
      call forged%unify_shared_points(stat, errmsg)
      call expect_refusal("never created")
    end do

    ! Objects may go in any order, and a copy is the same object.
    view = field%layout()
    call view%destroy(stat, errmsg)
    call expect_refusal("belongs to another")
    call layout%destroy()
    copy = field
    call copy%fill(2.0_dp)
    call expect(field%maximum() == 2, "a copy of a handle names the same field")
    call copy%destroy()
    call field%destroy(stat, errmsg)
    call expect_refusal("ashlar_destroy: argument 'object' was already destroyed")
    call never%create(walled(), field_spec("later"))
    call field%fill(1.0_dp, stat=stat, errmsg=errmsg)
    call expect_refusal("already destroyed")
    call never%create(view, field_spec("orphan"), stat, errmsg)
    call expect_refusal("'layout' was already destroyed")
  end subroutine

  subroutine streams_are_checked()
    type(runtime_t) :: guest
    type(c_ptr) :: stream
    integer(c_intptr_t) :: address

    stream = runtime%stream()
    call expect(c_associated(stream) .eqv. runtime%on_gpu(), "only a GPU has a stream")
    call guest%create(stream=c_null_ptr, stat=stat, errmsg=errmsg)
    call expect_refusal("ashlar_runtime_create: argument 'stream'")
    if (.not. runtime%on_gpu()) return

    address = transfer(stream, address)
    call guest%create(stream=transfer(ibits(address, 0, 32) + 2_c_intptr_t**31, stream), stat=stat, errmsg=errmsg)
    call expect_refusal("argument 'stream'", "uninitialised")
    if (shiftr(address, 32) /= 0) then
      call guest%create(stream=transfer(ibits(address, 0, 32), stream), stat=stat, errmsg=errmsg)
      call expect_refusal("argument 'stream'", "truncated to 32 bits")
    end if
    call guest%create(stream=stream)
    call expect(c_associated(guest%stream(), stream), "a runtime on the caller's stream")
    call guest%destroy()
  end subroutine

  subroutine random_numbers_match()
    type(random_t) :: random
    real(dp) :: uniform, normal
    integer(int64) :: count

    random = particle_random(3, 2_int64**33, 2_int64**40)
    call random%uniform(uniform)
    call random%normal(normal)
    call random%poisson(1000.0_dp, count)
    call expect_as_in_cxx("randoms", bits([uniform, normal, real(count, dp)]))
    call random%poisson(-1.0_dp, count, stat, errmsg)
    call expect_refusal("'mean'")
  end subroutine

  subroutine debug_keys_apply_for_a_while()
    use, intrinsic :: ieee_exceptions, only: ieee_divide_by_zero, ieee_get_halting_mode, ieee_support_halting
    type(inputs_t) :: inputs
    type(debug_scope_t) :: debugging
    logical :: traps(2)

    call inputs%parse(["debug.timeout = -1"])
    call debugging%create(runtime, inputs, stat, errmsg)
    call expect_refusal("debug.timeout")
    if (.not. ieee_support_halting(ieee_divide_by_zero)) return
    call inputs%parse(["debug.trap_fpe = 1"])
    call debugging%create(runtime, inputs)
    call ieee_get_halting_mode(ieee_divide_by_zero, traps(1))
    call debugging%destroy()
    call ieee_get_halting_mode(ieee_divide_by_zero, traps(2))
    call expect(traps(1) .and. .not. traps(2), "a division by zero traps while the scope lives")
  end subroutine

  subroutine the_profile_counts_calls()
    type(profile_entry_t), allocatable :: entries(:)
    type(field_t) :: u
    integer(int64) :: calls
    integer :: n

    u = noise(walled(), field_spec("u"), 1)
    allocate(entries, source=runtime%profile())
    call expect(size(entries) == 0, "no profile until it is started")
    call runtime%start_profile()
    do n = 1, 3
      call set_to_noise(u, n)
    end do
    entries = runtime%profile()
    calls = 0
    do n = 1, size(entries)
      if (entries(n)%label == "noise" .and. .not. entries(n)%on_host) calls = entries(n)%calls
    end do
    call expect(calls == 3 .and. sum(entries%seconds) > 0, "the calls under a label")
  end subroutine

  ! Without MPI there is none. callers_mpi.f90 compares it with the caller's.
  subroutine the_communicator_is_always_the_same()
    integer :: first
    first = runtime%communicator(stat, errmsg)
    if (stat /= 0) call expect_refusal("MPI")
    if (stat == 0) call expect(runtime%communicator() == first, "one communicator for the program")
  end subroutine
end module
