# The kit from which `buildstats adapter build` makes an adapter: the adapters' C++ sources, the
# headers of the core, and everything that is written in C, compiled. So a user needs only a C++
# compiler and the plugin headers.

set(BUILDSTATS_KIT ${BUILDSTATS_MODULES}/kit)
set(BUILDSTATS_KIT_BUILD ${PROJECT_BINARY_DIR}/${BUILDSTATS_KIT})
file(MAKE_DIRECTORY ${BUILDSTATS_KIT_BUILD})
foreach(directory common gcc-plugin clang-plugin)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${directory} ${BUILDSTATS_KIT_BUILD}/${directory} SYMBOLIC)
  install(DIRECTORY ${directory} DESTINATION ${BUILDSTATS_KIT} FILES_MATCHING REGEX "\\.(h|hpp|cpp|def)$")
endforeach()

# buildstats_add_recipe(NAME SOURCES FILE... OPTIONS OPTION... EXPORTS SYMBOL...)
# Writes NAME.cpp, which includes the C++ files among SOURCES, the response file NAME.options and the
# version script NAME.map.
function(buildstats_add_recipe name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;OPTIONS;EXPORTS")
  set(includes "")
  foreach(source IN LISTS arg_SOURCES)
    if(source MATCHES "\\.cpp$")
      cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
      string(APPEND includes "#include \"${source}\"\n")
    endif()
  endforeach()
  set(options -std=c++23 -O2 -w -fPIC -shared -fvisibility=hidden -fvisibility-inlines-hidden -Wl,--gc-sections,--as-needed,-s -Wl,${BUILDSTATS_MODULE_LINK_OPTIONS} ${arg_OPTIONS})
  list(JOIN options "\n" options)
  list(JOIN arg_EXPORTS "; " exports)
  set(stem ${BUILDSTATS_KIT_BUILD}/${name})
  file(CONFIGURE OUTPUT ${stem}.cpp CONTENT "${includes}")
  file(CONFIGURE OUTPUT ${stem}.options CONTENT "${options}\n")
  file(CONFIGURE OUTPUT ${stem}.map CONTENT "{ global: ${exports}; local: *; };\n")
  install(FILES ${stem}.cpp ${stem}.options ${stem}.map DESTINATION ${BUILDSTATS_KIT})
endfunction()

# LLVM's C API is the same in every version that has an adapter.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS gcc-plugin/*.c clang-plugin/*.c)
add_library(adapter_kit STATIC ${sources})
target_include_directories(adapter_kit PRIVATE clang-plugin)
target_include_directories(adapter_kit SYSTEM PRIVATE ${llvm_demangle_INCLUDE_DIR})
target_compile_definitions(adapter_kit PRIVATE NDEBUG)
target_compile_options(adapter_kit PRIVATE -g0)
target_link_libraries(adapter_kit PRIVATE buildstats_loader)
set_target_properties(adapter_kit PROPERTIES OUTPUT_NAME adapters ARCHIVE_OUTPUT_DIRECTORY ${BUILDSTATS_KIT_BUILD})
install(TARGETS adapter_kit ARCHIVE DESTINATION ${BUILDSTATS_KIT})

# The core as one object, with the members of the system's libraries that it uses.
set(layers loader recorder export elf storage model graph util)
list(TRANSFORM layers PREPEND buildstats_)
list(TRANSFORM layers REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
set(libraries libelf jansson yajl zstd z xxhash)
list(TRANSFORM libraries REPLACE ".+" "$<TARGET_FILE:system::\\0>")
add_custom_command(
  OUTPUT ${BUILDSTATS_KIT_BUILD}/core.o
  COMMAND ${CMAKE_LINKER} -r --unique --strip-debug -o ${BUILDSTATS_KIT_BUILD}/core.o $<TARGET_OBJECTS:buildstats_libelf_errors> --whole-archive ${archives} --no-whole-archive ${libraries}
  DEPENDS ${layers} buildstats_libelf_errors
  VERBATIM)
add_custom_target(adapter_kit_core ALL DEPENDS ${BUILDSTATS_KIT_BUILD}/core.o)
install(FILES ${BUILDSTATS_KIT_BUILD}/core.o DESTINATION ${BUILDSTATS_KIT})
