# find_package(buildstats) gives:
#
#   buildstats_enable(TARGET...)   records the compiles and the link of each target
#
# Records go to BUILDSTATS_OUT, and the target buildstats-report explains them.

include_guard(GLOBAL)

cmake_path(SET buildstats_EXECUTABLE NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../../bin/buildstats")
set(buildstats_EXECUTABLE "${buildstats_EXECUTABLE}" CACHE INTERNAL "")
set(BUILDSTATS_OUT "${CMAKE_BINARY_DIR}/buildstats-out" CACHE PATH "Where buildstats keeps its records")

function(buildstats_enable)
  if(NOT TARGET buildstats-report)
    add_custom_target(buildstats-report COMMAND "${buildstats_EXECUTABLE}" report "${BUILDSTATS_OUT}" USES_TERMINAL VERBATIM)
  endif()
  foreach(target IN LISTS ARGN)
    add_dependencies(buildstats-report ${target})
    foreach(property C_COMPILER CXX_COMPILER Fortran_COMPILER C_LINKER CXX_LINKER Fortran_LINKER)
      # A launcher that is already there, such as ccache, runs inside ours.
      get_property(launcher TARGET ${target} PROPERTY ${property}_LAUNCHER)
      set_property(TARGET ${target} PROPERTY ${property}_LAUNCHER "${buildstats_EXECUTABLE}" run --records-only --out "${BUILDSTATS_OUT}" -- ${launcher})
    endforeach()
  endforeach()
endfunction()
