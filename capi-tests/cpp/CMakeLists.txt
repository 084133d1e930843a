foreach(build IN LISTS builds)
  add_library(cpp_harness.${build} STATIC check.cpp)
  target_link_libraries(cpp_harness.${build} PUBLIC ${build})
endforeach()

add_suite(cpp.usage cpp_harness usage.cpp buchi.cpp constrained.cpp evidence.cpp functions.cpp origins.cpp
  provers.cpp)
# The linker keeps the first copy of an inline function, so a name that both kinds of unit had would lose the exceptions.
add_suite(cpp.exceptions cpp_harness results.cpp exceptions.cpp)
set_source_files_properties(results.cpp PROPERTIES COMPILE_OPTIONS "-fno-exceptions;-fno-rtti")

# It replaces glibc's malloc, as the sanitizers and valgrind would.
add_executable(cpp.allocation allocation.cpp counting_malloc.cpp)
target_link_libraries(cpp.allocation PRIVATE cpp_harness.plain)
add_silent_test(cpp.allocation cpp.allocation)

# An inline function is only compiled if it is used, so the imports of the tests are what they reach through the
# wrapper. Copies of its objects share one handle, and its exception types tell resources from faults.
set(wrapped ${functions})
list(FILTER wrapped EXCLUDE REGEX "_share$|_status_is_resource$|_force_panic$")
add_test(NAME cpp.wraps_the_header COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" "-DWANTED=${wrapped}"
  -DFILE=$<TARGET_FILE:cpp.usage.sanitized> -P "${CMAKE_CURRENT_SOURCE_DIR}/CheckImports.cmake")
add_test(NAME cpp.wraps_the_header.control COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" "-DWANTED=${wrapped}"
  -DFILE=$<TARGET_FILE:c.uncalled> -P "${CMAKE_CURRENT_SOURCE_DIR}/CheckImports.cmake")
set_tests_properties(cpp.wraps_the_header.control PROPERTIES PASS_REGULAR_EXPRESSION "never reach:.*nestrel_grading_run")
