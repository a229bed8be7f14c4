# One adapter for each GCC, from its own headers. None links libstdc++, whose loading would cost
# more than all the recording of a small file.
file(GLOB sources CONFIGURE_DEPENDS *.cpp *.c)
set(options -fno-rtti -fno-exceptions -fno-threadsafe-statics)
buildstats_add_recipe(gcc SOURCES ${sources} OPTIONS ${options} -nodefaultlibs EXPORTS buildstats_start_in_gcc)
foreach(host IN LISTS BUILDSTATS_GCC_HOSTS)
  buildstats_add_module(${host} FILE ${host} SOURCES ${sources} EXPORTS buildstats_start_in_gcc)
  target_include_directories(${host} SYSTEM PRIVATE ${${host}_INCLUDE})
  target_compile_definitions(${host} PRIVATE BS_GCC_TARGET="${${host}_TARGET}")
  target_compile_options(${host} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${options}>")
  target_link_options(${host} PRIVATE -nostdlib++ -static-libgcc)
  # As the recipe does: parsing GCC's headers is most of the time.
  set_target_properties(${host} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endforeach()
