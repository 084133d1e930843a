# Tests of the installed package, which CMAKE_PREFIX_PATH names. scripts/test runs them.
cmake_minimum_required(VERSION 3.20)
project(NestrelTests LANGUAGES C CXX)

find_package(Nestrel 0.1 REQUIRED)
find_package(Threads REQUIRED)
enable_testing()

add_subdirectory(../examples examples)

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
# The package's headers must pass the warnings too.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
add_compile_options(-Wall -Wextra -Werror -Wpedantic -Wshadow -g1)
add_compile_definitions(SAMPLE_SCRIPT="${PROJECT_SOURCE_DIR}/scripts/sample.ats"
  SAMPLE_PROBLEM="${PROJECT_SOURCE_DIR}/scripts/addition.trs" SAMPLE_FUNCTION="${PROJECT_SOURCE_DIR}/scripts/halve.c"
  SAMPLE_EXERCISE="${PROJECT_SOURCE_DIR}/../examples/grading/pass-mark"
  SAMPLE_FOLDER="${PROJECT_SOURCE_DIR}/scripts")

get_target_property(include_dir Nestrel::nestrel INTERFACE_INCLUDE_DIRECTORIES)
set(header "${include_dir}/nestrel.h")
include(../cmake/Header.cmake)
set(functions ${functions_of_provers})

include(Suites.cmake)
add_subdirectory(abi)
add_subdirectory(c)
add_subdirectory(cpp)
add_subdirectory(package)

add_executable(small_products small_products.c)
target_link_libraries(small_products PRIVATE Nestrel::automata)
add_executable(small_calls EXCLUDE_FROM_ALL small_calls.cpp)
target_link_libraries(small_calls PRIVATE Nestrel::automata)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME termination.agrees_with_runs
  COMMAND Python3::Interpreter "${PROJECT_SOURCE_DIR}/termination.py" $<TARGET_FILE:termination> 24)
