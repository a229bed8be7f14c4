# What is installed beside the programs, and the packages that CPack makes of it all.

install(DIRECTORY schema/ DESTINATION ${CMAKE_INSTALL_DATADIR}/buildstats/schema)
install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/buildstats)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN "*.1" EXCLUDE)
install(FILES docs/buildstats.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES cli/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME buildstats)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(buildstats-config-version.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES cmake/buildstats-config.cmake ${PROJECT_BINARY_DIR}/buildstats-config-version.cmake DESTINATION lib/cmake/buildstats)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The buildstats authors")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# Listed by hand, since dpkg-shlibdeps cannot follow modules whose symbols come from their hosts.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.36), libcurl4")
# For `buildstats adapter build`.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, libgmp-dev")
include(CPack)
