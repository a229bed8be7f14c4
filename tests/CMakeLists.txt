# unit/*.c are cmocka programs over the modules. suites/*.sh drive the built product with real
# compilers; a suite named *.each.sh runs once for each compiler that has an adapter.

include(../cmake/Sanitized.cmake)
set(sanitizer_environment ASAN_OPTIONS=detect_leaks=1:verify_asan_link_order=0)

# Without Clang the fuzz targets are only compiled, so that they keep up with the code.
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/*.c)
foreach(source IN LISTS fuzzers)
  cmake_path(GET source STEM name)
  if(BUILDSTATS_FUZZ)
    add_executable(fuzz_${name} ${source})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT ${source})
  endif()
  target_link_libraries(fuzz_${name} PRIVATE buildstats_sanitized)
endforeach()

add_library(failing_allocator MODULE tools/failing_allocator.c)
set_target_properties(failing_allocator PROPERTIES PREFIX "" C_VISIBILITY_PRESET default)

add_library(software_counter MODULE tools/software_counter.c)
set_target_properties(software_counter PROPERTIES PREFIX "" C_VISIBILITY_PRESET default)

add_executable(list_unknown_options tools/list_unknown_options.c)
target_link_libraries(list_unknown_options PRIVATE buildstats_binutils)

buildstats_import(cmocka cmocka.h cmocka libcmocka-dev)
file(GLOB units CONFIGURE_DEPENDS unit/*.c)
foreach(source IN LISTS units)
  cmake_path(GET source STEM name)
  add_executable(test_${name} ${source})
  target_link_libraries(test_${name} PRIVATE buildstats_sanitized system::cmocka)
  add_test(NAME unit.${name} COMMAND test_${name})
  set_tests_properties(unit.${name} PROPERTIES TIMEOUT 120 ENVIRONMENT ${sanitizer_environment})
endforeach()

# Each function named test_* is a test, as SUITE.FUNCTION.
function(buildstats_add_suite suite script compiler directory)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
  file(STRINGS ${script} functions REGEX "^test_[a-z0-9_]+\\(\\)")
  list(TRANSFORM functions REPLACE "^test_([a-z0-9_]+).*" "\\1")
  foreach(function IN LISTS functions)
    add_test(NAME ${suite}.${function} COMMAND ${script} test_${function})
    set_tests_properties(${suite}.${function} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1000 ENVIRONMENT "BUILD_DIR=${directory};CC=${compiler};${ARGN}")
  endforeach()
endfunction()

# These test what is around the command, and need the plain one.
set(unsanitized adapters build_systems caches faults manual mutation linking names recording reference remote resolution sites transparency)

# These test only the command, and at length, so they run once, with the sanitizers.
set(only_sanitized dashboards evidence history html incremental optimize recordings references)
file(GLOB suites CONFIGURE_DEPENDS suites/*.sh)
foreach(script IN LISTS suites)
  cmake_path(GET script STEM name)
  if(script MATCHES "\\.each\\.sh$")
    foreach(host IN LISTS BUILDSTATS_GCC_HOSTS BUILDSTATS_CLANG_HOSTS)
      string(REGEX MATCH "^[a-z]+-[0-9]+" short ${host})
      # A cross compiler is tested in build_systems.sh.
      if(${host}_TARGET MATCHES "^${CMAKE_SYSTEM_PROCESSOR}-")
        buildstats_add_suite(${name}.${short} ${script} ${${host}_COMMAND} ${PROJECT_BINARY_DIR})
      endif()
    endforeach()
  elseif(NOT name IN_LIST only_sanitized)
    buildstats_add_suite(${name} ${script} ${CMAKE_C_COMPILER} ${PROJECT_BINARY_DIR})
  endif()
  if(NOT name IN_LIST unsanitized)
    buildstats_add_suite(${name}.sanitized ${script} ${CMAKE_C_COMPILER} ${BUILDSTATS_SANITIZED_DIR} ${sanitizer_environment})
  endif()
endforeach()
