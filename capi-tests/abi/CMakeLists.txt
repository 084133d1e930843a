# Holds the C interface to baseline.txt. docs/stability.md says what may change.

if(NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  message(STATUS "The baseline of the C interface has the layouts of 64-bit machines, so it is not checked")
  return()
endif()

set(inputs "-DCC=${CMAKE_C_COMPILER}" "-DNM=${CMAKE_NM}" "-DHEADER=${header}"
  "-DBASELINE=${CMAKE_CURRENT_SOURCE_DIR}/baseline.txt" "-DSONAME=$<TARGET_SONAME_FILE_NAME:Nestrel::shared>")
set(libraries "")
foreach(component automata nestrel shared)
  list(APPEND libraries "-DFILE_OF_${component}=$<TARGET_FILE:Nestrel::${component}>")
endforeach()
set(guard "${CMAKE_COMMAND}" ${inputs} ${libraries} "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/guard")
set(script -P "${CMAKE_CURRENT_SOURCE_DIR}/Guard.cmake")

add_test(NAME abi.keeps_the_baseline COMMAND ${guard} -DACTION=check ${script})
add_test(NAME abi.controls COMMAND "${CMAKE_COMMAND}" ${inputs} "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/controls"
  -P "${CMAKE_CURRENT_SOURCE_DIR}/Controls.cmake")

# CTest hides what a passing test prints, so the build names the additions.
add_custom_target(mention_abi_additions ALL COMMAND ${guard} -DACTION=mention ${script} VERBATIM)
add_custom_target(record_abi COMMAND ${guard} -DACTION=record ${script} VERBATIM)
