# Bundles src/ into one file, which cli/output/html/html.c embeds. npm works in the build tree, never here.

option(BUILDSTATS_HTML "Build the page behind --format html, which takes Node.js 26 and npm" ON)
if(NOT BUILDSTATS_HTML)
  return()
endif()

find_program(BUILDSTATS_NODE node)
find_program(BUILDSTATS_NPM npm)
set(node_version "")
if(BUILDSTATS_NODE AND BUILDSTATS_NPM)
  execute_process(COMMAND ${BUILDSTATS_NODE} --print process.versions.node OUTPUT_VARIABLE node_version OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
if(NOT node_version VERSION_GREATER_EQUAL 26)
  message(FATAL_ERROR "The HTML report is built with Node.js 26 or later and npm, which were not found. "
                      "Install them, or configure with -DBUILDSTATS_HTML=OFF to build without it.")
endif()

# A copy changes only when its content does, so a checkout does not cause another install.
configure_file(package.json package.json COPYONLY)
configure_file(package-lock.json package-lock.json COPYONLY)
add_custom_command(
  OUTPUT installed.stamp
  COMMAND ${BUILDSTATS_NPM} ci --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error
  COMMAND ${CMAKE_COMMAND} -E touch installed.stamp
  DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/package-lock.json
  COMMENT "Installing the page's libraries"
  VERBATIM)

file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS src/*)
set(page ${CMAKE_CURRENT_BINARY_DIR}/page.html)
add_custom_command(
  OUTPUT ${page}
  COMMAND ${BUILDSTATS_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/bundle.js ${page}
  DEPENDS installed.stamp bundle.js ${page_sources}
  COMMENT "Bundling the page"
  VERBATIM)
add_custom_target(buildstats_page DEPENDS ${page})

add_dependencies(buildstats_output buildstats_page)
set_source_files_properties(
  ${PROJECT_SOURCE_DIR}/cli/output/html/html.c TARGET_DIRECTORY buildstats_output
  PROPERTIES COMPILE_DEFINITIONS BS_PAGE="${page}" OBJECT_DEPENDS ${page})
