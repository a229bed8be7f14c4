# An archive, so that the unit tests and the fuzz targets can link the parsers.
file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/entry\\.c$")
add_library(buildstats_binutils STATIC ${sources})
target_include_directories(buildstats_binutils PUBLIC ..)
target_link_libraries(buildstats_binutils PUBLIC buildstats_loader buildstats_references)

buildstats_add_module(binutils FILE binutils SOURCES entry.c EXPORTS buildstats_observe_tool)
target_link_libraries(binutils PRIVATE buildstats_binutils)
