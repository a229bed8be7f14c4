# A second copy of the core and the command, under ASan and UBSan, for the tests and the fuzzers.

set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
add_library(buildstats_sanitized STATIC)
get_property(layers GLOBAL PROPERTY BUILDSTATS_LAYERS)
foreach(library IN LISTS layers ITEMS buildstats_binutils)
  get_target_property(directory ${library} SOURCE_DIR)
  get_target_property(sources ${library} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${directory})
    target_sources(buildstats_sanitized PRIVATE ${source})
    foreach(property COMPILE_DEFINITIONS OBJECT_DEPENDS)
      get_property(value SOURCE ${source} TARGET_DIRECTORY ${library} PROPERTY ${property})
      set_property(SOURCE ${source} PROPERTY ${property} ${value})
    endforeach()
  endforeach()
endforeach()
# The plain libraries come after it on the link line, so they supply only their dependencies.
target_link_libraries(buildstats_sanitized PUBLIC buildstats_binutils buildstats_commands)
target_compile_definitions(buildstats_sanitized PRIVATE $<TARGET_PROPERTY:buildstats_commands,COMPILE_DEFINITIONS>)
target_compile_options(buildstats_sanitized PUBLIC ${sanitizers} -O1 -UNDEBUG $<$<BOOL:${BUILDSTATS_FUZZ}>:-fsanitize=fuzzer-no-link>)
target_link_options(buildstats_sanitized PUBLIC ${sanitizers})
set_target_properties(buildstats_sanitized PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# A suite that is given this directory as its BUILD_DIR runs this command with the usual modules.
set(BUILDSTATS_SANITIZED_DIR ${PROJECT_BINARY_DIR}/sanitized)
add_executable(buildstats_sanitized_command ${PROJECT_SOURCE_DIR}/cli/main.c)
target_link_libraries(buildstats_sanitized_command PRIVATE buildstats_sanitized)
set_target_properties(
  buildstats_sanitized_command PROPERTIES OUTPUT_NAME buildstats RUNTIME_OUTPUT_DIRECTORY ${BUILDSTATS_SANITIZED_DIR}/bin EXPORT_COMPILE_COMMANDS OFF)
file(MAKE_DIRECTORY ${BUILDSTATS_SANITIZED_DIR})
foreach(directory lib tests web)
  file(CREATE_LINK ../${directory} ${BUILDSTATS_SANITIZED_DIR}/${directory} SYMBOLIC)
endforeach()
