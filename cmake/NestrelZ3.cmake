# What a project that links the provers may need of Z3, whether it has Nestrel installed or as source.
include_guard(GLOBAL)

# nestrel_bundle_z3(PROGRAM...) installs Nestrel's Z3 and its licence with your programs, and has them look for it
# there. They must be installed in CMAKE_INSTALL_BINDIR. It does nothing if you have named a Z3 of your own.
function(nestrel_bundle_z3)
  get_property(files GLOBAL PROPERTY NESTREL_BUNDLED_Z3)
  if(NOT files)
    return()
  endif()
  list(POP_FRONT files library licence)
  include(GNUInstallDirs)
  install(FILES "${library}" DESTINATION lib/nestrel)
  install(FILES "${licence}" DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/nestrel/licences/z3")
  file(RELATIVE_PATH folder "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_PREFIX}/lib/nestrel")
  set_property(TARGET ${ARGN} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${folder}")
endfunction()

# Sets `result` to why the provers cannot use `library`, or to nothing. The library checks again when it runs.
function(_nestrel_z3_objection library result)
  set(${result} "" PARENT_SCOPE)
  if(CMAKE_CROSSCOMPILING)
    return()
  endif()
  set(probe "${CMAKE_CURRENT_BINARY_DIR}/nestrel_z3_probe/version.cpp")
  if(CMAKE_C_COMPILER_LOADED)
    set(probe "${CMAKE_CURRENT_BINARY_DIR}/nestrel_z3_probe/version.c")
  endif()
  file(WRITE "${probe}" [[
#include <stdio.h>
#ifdef __cplusplus
extern "C"
#endif
void Z3_get_version(unsigned*, unsigned*, unsigned*, unsigned*);
int main(void) {
    unsigned major, minor, build, revision;
    Z3_get_version(&major, &minor, &build, &revision);
    return printf("%u.%u.%u", major, minor, build) < 0;
}
]])
  try_run(NESTREL_Z3_PROBE_STATUS NESTREL_Z3_PROBE_LINKS "${CMAKE_CURRENT_BINARY_DIR}/nestrel_z3_probe" "${probe}"
    LINK_LIBRARIES "${library}" COMPILE_OUTPUT_VARIABLE log RUN_OUTPUT_VARIABLE version)
  if(NOT NESTREL_Z3_PROBE_LINKS OR NOT NESTREL_Z3_PROBE_STATUS EQUAL 0)
    set(${result} "${library} does not work as Z3:\n${log}${version}\n" PARENT_SCOPE)
  elseif(version VERSION_LESS 5)
    set(${result} "Nestrel's provers need Z3 5 or later, and ${library} is Z3 ${version}." PARENT_SCOPE)
  endif()
endfunction()
