# How everything is compiled, and where it goes.

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  message(FATAL_ERROR "buildstats records ELF builds on Linux, and cannot be built for ${CMAKE_SYSTEM_NAME}.")
endif()

# The fuzz targets need Clang, and are the only thing that it builds.
option(BUILDSTATS_FUZZ "Build the libFuzzer targets, with Clang" OFF)
foreach(language C CXX)
  if(NOT BUILDSTATS_FUZZ AND (NOT CMAKE_${language}_COMPILER_ID STREQUAL "GNU" OR CMAKE_${language}_COMPILER_VERSION VERSION_LESS 16))
    message(FATAL_ERROR "buildstats is built with GCC 16 or later, not ${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}.")
  endif()
endforeach()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "The kind of build" FORCE)
endif()

set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Tables leave their trailing members zero. After the one longjmp, a function reads no variable that it changed.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<C_COMPILER_ID:GNU>:-Wno-clobbered> -ffunction-sections -fdata-sections)
add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)
add_link_options(LINKER:--gc-sections,--as-needed)

# The build tree is laid out as an install is, so the command finds its modules the same way in both.
include(GNUInstallDirs)
set(BUILDSTATS_MODULES lib/buildstats)
set(BUILDSTATS_MODULES_BUILD ${PROJECT_BINARY_DIR}/${BUILDSTATS_MODULES})

# LD_PRELOAD names preload/$PLATFORM/LINK. ASan's shared runtime wants "libasan.so" in the first
# preloaded name, and its static runtime refuses a mapped file with that name: hence a symlink.
set(BUILDSTATS_HOOK_LINK libasan.so.buildstats)

# Fewer segments are quicker to load, which every process of a build does.
set(BUILDSTATS_MODULE_LINK_OPTIONS --exclude-libs,ALL,-z,nodelete,-z,noseparate-code)

# A library that is loaded into someone else's process, and exports only the symbols named.
function(buildstats_add_module target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FILE;VERSION_SCRIPT" "SOURCES;EXPORTS")
  add_library(${target} MODULE ${arg_SOURCES})
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${arg_FILE} LIBRARY_OUTPUT_DIRECTORY ${BUILDSTATS_MODULES_BUILD})
  set(script ${CMAKE_CURRENT_BINARY_DIR}/${target}.map)
  list(JOIN arg_EXPORTS "; " exports)
  if(NOT arg_VERSION_SCRIPT)
    set(arg_VERSION_SCRIPT "{ global: ${exports}; local: *; };")
  endif()
  file(CONFIGURE OUTPUT ${script} CONTENT "${arg_VERSION_SCRIPT}\n")
  target_link_options(${target} PRIVATE LINKER:--version-script=${script},${BUILDSTATS_MODULE_LINK_OPTIONS})
  target_link_libraries(${target} PRIVATE buildstats_libelf_errors buildstats_loader)
  install(TARGETS ${target} LIBRARY DESTINATION ${BUILDSTATS_MODULES})
endfunction()
