# The native part of the Python wheel. pyproject.toml drives it, and Install.cmake installs the rest.

if(NOT SKBUILD)
  return()
endif()
if(NOT TARGET nestrel_shared OR NOT NESTREL_PROGRAM OR NOT NESTREL_INSTALL)
  message(FATAL_ERROR "The Python package needs NESTREL_PROVERS, NESTREL_SEAL, NESTREL_PROGRAM and NESTREL_INSTALL.")
endif()

set(components shared)
set_target_properties(nestrel_automata nestrel_nestrel PROPERTIES EXCLUDE_FROM_ALL ON)
# A wheel has no links, so the file itself gets the name that the loader asks for.
set_target_properties(nestrel_shared PROPERTIES VERSION 0)

set(native "${PROJECT_SOURCE_DIR}/bindings/python/native")
set(headers "${PROJECT_SOURCE_DIR}/include/nestrel.h" "${native}/interrupt.h")
set(python_declarations "${PROJECT_BINARY_DIR}/_declarations.py")
find_package(Python REQUIRED COMPONENTS Interpreter)
add_custom_command(OUTPUT "${python_declarations}"
  COMMAND Python::Interpreter "${native}/declare.py" "${CMAKE_C_COMPILER}" "${python_declarations}" ${headers}
  DEPENDS "${native}/declare.py" ${headers}
  VERBATIM)

add_library(nestrel_python MODULE "${native}/interrupt.c" "${python_declarations}")
target_link_libraries(nestrel_python PRIVATE nestrel_shared)
target_compile_options(nestrel_python PRIVATE -Wall -Wextra -Werror)
set_target_properties(nestrel_python PROPERTIES C_STANDARD 11 INSTALL_RPATH "$ORIGIN")

install(TARGETS nestrel_python DESTINATION "${CMAKE_INSTALL_LIBDIR}")
install(FILES "${python_declarations}" DESTINATION "${SKBUILD_PLATLIB_DIR}/nestrel")
