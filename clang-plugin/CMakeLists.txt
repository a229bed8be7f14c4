# One adapter for each major version of Clang, from its own headers. It links no LLVM library: the
# process that loads it already has them.
file(GLOB pass_sources CONFIGURE_DEPENDS passes/*.cpp passes/*.c)
file(GLOB frontend_sources CONFIGURE_DEPENDS *.cpp *.c)
list(FILTER frontend_sources EXCLUDE REGEX "lld_plugin")
set(options -fno-rtti -fno-exceptions)
set(clang_exports buildstats_check_abi buildstats_start_in_clang)
set(lld_exports buildstats_check_abi llvmGetPassPluginInfo)
buildstats_add_recipe(clang SOURCES ${frontend_sources} ${pass_sources} OPTIONS ${options} -DNDEBUG EXPORTS ${clang_exports})
buildstats_add_recipe(lld SOURCES ${CMAKE_CURRENT_SOURCE_DIR}/lld_plugin.cpp ${pass_sources} OPTIONS ${options} -DNDEBUG EXPORTS ${lld_exports})
foreach(host IN LISTS BUILDSTATS_CLANG_HOSTS)
  # The part that uses no Clang symbol.
  add_library(${host}-passes OBJECT ${pass_sources})
  target_include_directories(${host}-passes SYSTEM PUBLIC ${${host}_INCLUDE})
  target_include_directories(${host}-passes PUBLIC .)
  # Debug info for LLVM's headers would be most of the file, and of its build time. The two
  # warnings are about those headers, and get past their being the system's.
  target_compile_options(${host}-passes PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:${options};-g1;-Wno-cpp;-Wno-nonnull>")
  target_compile_definitions(${host}-passes PUBLIC NDEBUG)
  target_link_libraries(${host}-passes PUBLIC buildstats_loader)

  buildstats_add_module(${host} FILE ${host} SOURCES ${frontend_sources} EXPORTS ${clang_exports})
  target_link_libraries(${host} PRIVATE ${host}-passes)
  # Parsing Clang's headers once halves the build.
  set_target_properties(${host} PROPERTIES UNITY_BUILD ON)

  string(REPLACE clang lld linker ${host})
  buildstats_add_module(${linker} FILE ${linker} SOURCES lld_plugin.cpp EXPORTS ${lld_exports})
  target_link_libraries(${linker} PRIVATE ${host}-passes)
endforeach()
