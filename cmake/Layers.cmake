# Each directory of common/ and cli/ is a layer: a static library that sees the headers of the layers
# that it depends on, and no others. An #include against the direction does not compile.

# buildstats_add_layer(NAME [DEPENDS LAYER...] [LIBRARIES TARGET...] [EXCLUDE FILE...])
# Makes the target buildstats_NAME from the sources under the subdirectory NAME, but for those that
# EXCLUDE names. A layer in DEPENDS must exist already, which rules out a cycle.
function(buildstats_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "DEPENDS;LIBRARIES;EXCLUDE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${name}/*.c ${name}/*.cpp)
  list(TRANSFORM arg_EXCLUDE PREPEND ${name}/)
  list(REMOVE_ITEM sources ${arg_EXCLUDE})
  add_library(buildstats_${name} STATIC ${sources})
  set_property(GLOBAL APPEND PROPERTY BUILDSTATS_LAYERS buildstats_${name})

  # The parent directory would expose every layer, so the include directory holds one symlink.
  set(include_directory ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${include_directory})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${include_directory}/${name} SYMBOLIC)
  target_include_directories(buildstats_${name} PUBLIC ${include_directory})

  foreach(dependency IN LISTS arg_DEPENDS)
    if(NOT TARGET buildstats_${dependency})
      message(FATAL_ERROR "The layer ${name} depends on ${dependency}, which must be defined before it.")
    endif()
    target_link_libraries(buildstats_${name} PUBLIC buildstats_${dependency})
  endforeach()
  target_link_libraries(buildstats_${name} PUBLIC ${arg_LIBRARIES})
endfunction()
