# At -O2, GCC vectorizes only loops whose count it knows.
add_compile_options($<$<C_COMPILER_ID:GNU>:-ftree-vectorize>)

buildstats_add_layer(util LIBRARIES system::jansson system::xxhash m)
target_include_directories(buildstats_util SYSTEM PUBLIC ${stb_INCLUDE_DIR})
target_compile_definitions(buildstats_util PUBLIC BS_VERSION="${PROJECT_VERSION}")

buildstats_add_layer(graph DEPENDS util)
buildstats_add_layer(model DEPENDS util)
buildstats_add_layer(storage DEPENDS model LIBRARIES system::jansson system::yajl system::z system::zstd)
buildstats_add_layer(elf DEPENDS model LIBRARIES system::libelf system::zstd EXCLUDE libelf_errors.c)
buildstats_add_layer(references DEPENDS elf graph)
buildstats_add_layer(export DEPENDS graph storage)
buildstats_add_layer(recorder DEPENDS elf export)
buildstats_add_layer(loader DEPENDS recorder EXCLUDE plugin.c)

add_library(buildstats_libelf_errors OBJECT elf/libelf_errors.c)

buildstats_add_module(loader FILE buildstats SOURCES loader/plugin.c EXPORTS plugin_init plugin_is_GPL_compatible)
buildstats_make_module_portable(loader)
