add_subdirectory(binutils)

# Programs from before glibc 2.15 keep their own posix_spawn, which also runs scripts without "#!".
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set(spawn_version "GLIBC_2.15 { global: posix_spawn; posix_spawnp; };")
endif()
file(GLOB sources CONFIGURE_DEPENDS *.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS interposed.def)
file(STRINGS interposed.def interposed REGEX "^BS_INTERPOSED")
list(TRANSFORM interposed REPLACE "BS_INTERPOSED\\((.+)\\)" "\\1")
buildstats_add_module(
  hook FILE hook
  SOURCES ${sources}
  EXPORTS ${interposed} _Exit execv execvp wait wait3 waitpid
  VERSION_SCRIPT "${spawn_version}")
buildstats_make_module_portable(hook)
target_include_directories(hook PRIVATE .)
target_compile_definitions(hook PRIVATE BS_HOOK_LINK="${BUILDSTATS_HOOK_LINK}")
# It runs on the stacks of other programs' threads.
target_compile_options(hook PRIVATE -Wvla $<$<C_COMPILER_ID:GNU>:-Wstack-usage=8192>)
# Every process loads it. Without RELRO it writes to one page.
target_link_options(hook PRIVATE LINKER:-z,norelro)
# A shell calls much of it only after a fork, so each child would bind the same symbols again.
target_link_options(hook PRIVATE LINKER:-z,now)
set(preload ${BUILDSTATS_MODULES_BUILD}/preload)

function(buildstats_link_platforms file)
  foreach(platform IN LISTS ARGN)
    file(MAKE_DIRECTORY ${preload}/${platform})
    file(CREATE_LINK ../../${file} ${preload}/${platform}/${BUILDSTATS_HOOK_LINK} SYMBOLIC)
  endforeach()
endfunction()

buildstats_link_platforms(hook.so ${CMAKE_SYSTEM_PROCESSOR})
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  buildstats_link_platforms(hook.so haswell xeon_phi)
  # 32-bit programs get an empty library, or their loader would complain on stderr.
  buildstats_link_platforms(empty32.so i686 i586)
  set(empty ${BUILDSTATS_MODULES_BUILD}/empty32.so)
  add_custom_command(
    OUTPUT ${empty}
    COMMAND ${CMAKE_C_COMPILER} -m32 -nostdlib -shared -x c /dev/null -o ${empty}
    VERBATIM)
  add_custom_target(empty32 ALL DEPENDS ${empty})
  install(FILES ${empty} DESTINATION ${BUILDSTATS_MODULES})
endif()
install(DIRECTORY ${preload} DESTINATION ${BUILDSTATS_MODULES})
