add_executable(generate_reference generate_reference.c)
target_link_libraries(generate_reference PRIVATE buildstats_export)

add_executable(generate_manual generate_manual.c)
target_link_libraries(generate_manual PRIVATE buildstats_commands)

add_custom_target(
  reference
  COMMAND generate_reference report-schema > schema/report.schema.json
  COMMAND generate_reference metrics > docs/metrics.md
  COMMAND generate_manual markdown > docs/commands.md
  COMMAND generate_manual man > docs/buildstats.1
  COMMAND generate_manual completion > cli/completion.bash
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Updating the files that are generated from the tables in the code")
