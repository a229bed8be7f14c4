buildstats_add_layer(analysis DEPENDS export LIBRARIES system::iberty system::llvm_demangle)
target_compile_options(buildstats_analysis PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti -fno-exceptions -DNDEBUG>)
# The command starts once per compile as a launcher, and libstdc++.so is slow to load.
target_link_options(buildstats_analysis PUBLIC -static-libstdc++ -static-libgcc)

buildstats_add_layer(history DEPENDS analysis LIBRARIES system::zstd)
buildstats_add_layer(input DEPENDS history recorder references LIBRARIES system::libdw)
buildstats_add_layer(output DEPENDS analysis)
buildstats_add_layer(upload DEPENDS output recorder EXCLUDE curl/module.c)
buildstats_add_layer(commands DEPENDS input output upload)
target_compile_definitions(buildstats_commands PRIVATE BS_MODULES_FROM_PROGRAM="../${BUILDSTATS_MODULES}" BS_HOOK_LINK="${BUILDSTATS_HOOK_LINK}")

add_executable(buildstats main.c)
target_link_libraries(buildstats PRIVATE buildstats_commands)
set_target_properties(buildstats PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS buildstats RUNTIME DESTINATION bin)

# A module, since libcurl is slow to load too.
buildstats_add_module(buildstats_http FILE http SOURCES upload/curl/module.c EXPORTS buildstats_http)
target_include_directories(buildstats_http PRIVATE $<TARGET_PROPERTY:buildstats_upload,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(buildstats_http PRIVATE system::curl)
