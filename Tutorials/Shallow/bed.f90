! The height of the sea bed, from an ESRI ASCII grid, which is how surveys and GIS programs save it.
module shallow_bed
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use, intrinsic :: ieee_arithmetic, only: ieee_is_finite, ieee_quiet_nan, ieee_value
  use ashlar, only: stop_with
  implicit none
  private
  public :: read_bed, flatten_bed, survey, heights

  type, public :: survey_t
    integer :: points(2)
    real(dp) :: first(2), spacing  ! where heights(1, 1) is, and how far it is to the next
    real(dp) :: finest(2)  ! the spacing of the finest level that there may be
  end type

  type(survey_t) :: survey
  real(dp), allocatable :: heights(:, :)  ! in metres above the sea at rest

contains

  subroutine flatten_bed()
    survey = survey_t([2, 2], [0, 0], 1, [1, 1])
    allocate(heights(2, 2), source=0.0_dp)
  end subroutine

  ! The survey must cover the domain from `lo` to `hi`.
  subroutine read_bed(path, lo, hi)
    character(*), intent(in) :: path
    real(dp), intent(in) :: lo(2), hi(2)
    character(256) :: message
    real(dp) :: no_data, extra, slack
    integer :: unit, status

    open(newunit=unit, file=path, status="old", action="read", iostat=status, iomsg=message)
    if (status /= 0) call refuse(trim(message))
    call read_header()
    slack = 0.5001_dp * survey%spacing
    if (any(lo < survey%first - slack .or. hi > survey%first + (survey%points - 1) * survey%spacing + slack)) &
      call refuse("it does not cover the domain; set mesh.lo and mesh.hi within it")

    extra = ieee_value(extra, ieee_quiet_nan)
    allocate(heights(survey%points(1), survey%points(2)), source=extra, stat=status)
    if (status /= 0) call refuse("ncols times nrows heights do not fit in memory")
    read(unit, *, iostat=status, iomsg=message) heights, extra
    close(unit)
    if (status > 0) call refuse(trim(message))
    if (ieee_is_finite(extra)) call refuse("it has more than ncols times nrows heights; write decimals with a point")
    if (.not. all(ieee_is_finite(heights))) call refuse("it has fewer than ncols times nrows finite heights")
    if (any(abs(heights - no_data) <= 0)) call refuse("some heights are NODATA_value; fill them in first")
    heights = heights(:, survey%points(2):1:-1)  ! the file starts in the north

  contains

    subroutine read_header()
      character(*), parameter :: keys(8) = [character(12) :: "ncols", "nrows", "xllcorner", "yllcorner", &
                                            "xllcenter", "yllcenter", "cellsize", "nodata_value"]
      character(256) :: line, key
      real(dp) :: values(size(keys))
      logical :: is_given(size(keys))
      integer :: n

      values = [0, 0, 0, 0, 0, 0, 0, -9999]
      is_given = .false.
      do
        read(unit, "(a)", iostat=status) line
        if (status /= 0) call refuse("it has no heights")
        if (line(:3) == char(239) // char(187) // char(191)) line = line(4:)  ! Windows marks UTF-8 so
        read(line, *, iostat=status) key
        if (status /= 0) cycle
        if (scan(key(:1), "0123456789+-.") > 0) exit
        n = findloc(keys == in_lower_case(key), .true., 1)
        if (n == 0) call refuse("'" // trim(key) // "' is not a key of its header")
        read(line, *, iostat=status) key, values(n)
        if (status /= 0 .or. scan(line, ",/") > 0) call refuse(trim(key) // " needs one number, with a decimal point")
        is_given(n) = .true.
      end do
      backspace(unit)
      if (.not. (all(values(1:2) >= 2 .and. values(1:2) <= 1e6_dp) .and. values(7) > 0 &
                 .and. all(is_given(3:4) .neqv. is_given(5:6)))) &
        call refuse("its header needs ncols and nrows from 2 to 1e6, xllcorner, yllcorner and a positive cellsize")
      survey = survey_t(nint(values(1:2)), merge(values(3:4) + values(7) / 2, values(5:6), is_given(3:4)), values(7), 0)
      no_data = values(8)
    end subroutine

    subroutine refuse(problem)
      character(*), intent(in) :: problem
      call stop_with("shallow.bed: cannot use '" // path // "' as an ESRI ASCII grid: " // problem)
    end subroutine
  end subroutine

  pure function in_lower_case(text) result(lower)
    character(*), intent(in) :: text
    character(len(text)) :: lower
    integer :: n

    lower = text
    do n = 1, len(text)
      if (lge(text(n:n), "A") .and. lle(text(n:n), "Z")) lower(n:n) = achar(iachar(text(n:n)) + 32)
    end do
  end function
end module
