list(TRANSFORM declarations REPLACE "(.*[ *])(.+)\\(" "{\"\\1\", \"\\2\", false}" OUTPUT_VARIABLE table)
list(JOIN table ", " table)
list(TRANSFORM functions REPLACE "(.+)" "#define \\1(...) (note_call(\"\\1\"), \\1(__VA_ARGS__))"
  OUTPUT_VARIABLE wrappers)
list(JOIN wrappers "\n" wrappers)
file(CONFIGURE OUTPUT counted_calls.h CONTENT "#define HEADER_FUNCTIONS @table@\n@wrappers@\n" @ONLY)

foreach(build IN LISTS builds)
  add_library(c_harness.${build} STATIC check.c samples.c)
  target_include_directories(c_harness.${build} PUBLIC . "${CMAKE_CURRENT_BINARY_DIR}")
  target_compile_definitions(c_harness.${build} PUBLIC _POSIX_C_SOURCE=200809L)
  target_link_libraries(c_harness.${build} PUBLIC ${build})
endforeach()

add_suite(c.usage c_harness usage/main.c usage/buchi.c usage/building.c usage/constrained.c usage/evidence.c
  usage/functions.c usage/languages.c usage/origins.c usage/provers.c usage/refinement.c usage/texts.c)
foreach(suite arguments misuse lifetimes limits threads panics)
  add_suite(c.${suite} c_harness ${suite}.c)
endforeach()

add_executable(c.uncalled uncalled.c)
target_link_libraries(c.uncalled PRIVATE c_harness.sanitized)
add_test(NAME c.uncalled COMMAND c.uncalled)
set_tests_properties(c.uncalled PROPERTIES FAIL_REGULAR_EXPRESSION "nestrel_version was"
  PASS_REGULAR_EXPRESSION "nestrel_token_free was never called.*nestrel_grading_run was never called.*failed: missing")

add_executable(c.stress stress/main.c stress/automata.c stress/provers.c)
target_link_libraries(c.stress PRIVATE c_harness.sanitized)
add_silent_test(c.stress c.stress)
