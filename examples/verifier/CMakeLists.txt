cmake_minimum_required(VERSION 3.20)
project(Verifier LANGUAGES CXX)

find_package(Nestrel 0.1 REQUIRED COMPONENTS automata)

add_library(verifier_parser OBJECT parser.cpp)
target_compile_options(verifier_parser PUBLIC -Wall -Wextra -Werror)

add_executable(verifier main.cpp)
target_link_libraries(verifier PRIVATE verifier_parser Nestrel::automata)

add_executable(check_invariants check_invariants.cpp)
target_link_libraries(check_invariants PRIVATE verifier_parser)
target_compile_features(verifier_parser PUBLIC cxx_std_17)

enable_testing()

function(expect program output)
  set(file "${CMAKE_CURRENT_SOURCE_DIR}/programs/${program}.bp")
  add_test(NAME verifier.${program} COMMAND verifier "${file}")
  add_test(NAME verifier.${program}.incremental COMMAND verifier --incremental "${file}")
  set_tests_properties(verifier.${program} verifier.${program}.incremental
    PROPERTIES PASS_REGULAR_EXPRESSION "${output}")
endfunction()

# The invariants pass through `edit`, a script for sed, on their way to the checker.
function(expect_check name program option edit output)
  add_test(NAME verifier.${program}.${name} COMMAND sh -c "\"$0\" ${option} \"$2\" | sed '${edit}' | \"$1\" \"$2\""
    $<TARGET_FILE:verifier> $<TARGET_FILE:check_invariants> "${CMAKE_CURRENT_SOURCE_DIR}/programs/${program}.bp")
  set_tests_properties(verifier.${program}.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${output}")
endfunction()

foreach(program lock parity swap)
  expect(${program}.safe "^SAFE\nlocation ")
  expect_check(invariants ${program}.safe "" "" "^CONFIRMED\n$")
  expect_check(invariants.incremental ${program}.safe --incremental "" "^CONFIRMED\n$")
  expect_check(weakened ${program}.safe "" "s/exit: .*/exit: true/" "^REFUTED: not preserved by line [0-9]+: back")
endforeach()
expect(lock.unsafe "^UNSAFE\n.*line 9: return\n.*line 4: assert\\(!locked\\) is false\n$")
expect(swap.unsafe "^UNSAFE\n.*call put\\(second, first\\).*line 14: assert[^\n]* is false\n$")
string(REPEAT "  " 8 eighth_level)
expect(counter.unsafe "^UNSAFE\n.*\n${eighth_level}line 3: assert[^\n]* is false\n$")
expect(undeclared "line 2: `ready` is not declared\n$")
