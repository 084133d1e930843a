# Shows that the guard fails on each kind of break and passes on each kind of addition, by giving it edited copies of
# the header, and objects that stand in for the libraries.
cmake_minimum_required(VERSION 3.20)

file(REMOVE_RECURSE "${WORK}")
file(COPY "${BASELINE}" DESTINATION "${WORK}")
get_filename_component(baseline "${BASELINE}" NAME)
set(baseline "${WORK}/${baseline}")
file(READ "${HEADER}" true_header)

# Makes NAME.o, which defines what the baseline has in COMPONENT, apart from any further arguments.
function(make_library name component)
  file(STRINGS "${BASELINE}" symbols REGEX "^symbol .*:.* ${component}")
  list(TRANSFORM symbols REPLACE "symbol ([^:]+):.*" "\\1")
  list(REMOVE_ITEM symbols "" ${ARGN})
  list(TRANSFORM symbols REPLACE ".+" "void \\0(void) {}\n")
  file(WRITE "${WORK}/${name}.c" ${symbols})
  execute_process(COMMAND "${CC}" -c ${name}.c WORKING_DIRECTORY "${WORK}" COMMAND_ERROR_IS_FATAL ANY)
endfunction()
make_library(automata automata)
make_library(provers shared)
make_library(lacking shared nestrel_token_reset)

function(edit old new)
  string(FIND "${header}" "${old}" position)
  if(position EQUAL -1)
    message(FATAL_ERROR "A control is out of date, since the header lacks: ${old}")
  endif()
  string(REPLACE "${old}" "${new}" header "${header}")
  set(header "${header}" PARENT_SCOPE)
endfunction()

# The guard `passes` or `fails` on `header`, and prints each of the further arguments. The edits are then undone.
function(expect outcome action)
  cmake_parse_arguments(PARSE_ARGV 2 it "" WITH "")
  file(WRITE "${WORK}/nestrel.h" "${header}")
  execute_process(COMMAND "${CMAKE_COMMAND}" "-DCC=${CC}" "-DNM=${NM}" "-DSONAME=${SONAME}" "-DWORK=${WORK}"
    "-DHEADER=${WORK}/nestrel.h" "-DBASELINE=${baseline}" -DACTION=${action}
    -DFILE_OF_automata=automata.o -DFILE_OF_nestrel=provers.o -DFILE_OF_shared=provers.o ${it_WITH}
    -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Guard.cmake"
    WORKING_DIRECTORY "${WORK}" RESULT_VARIABLE code ERROR_VARIABLE output)
  string(REPLACE passes "^0$" wanted ${outcome})
  string(REPLACE fails "^1$" wanted ${wanted})
  foreach(words IN LISTS it_UNPARSED_ARGUMENTS ITEMS "")
    string(FIND "${output}" "${words}" position)
    if(NOT code MATCHES "${wanted}" OR position EQUAL -1)
      message(FATAL_ERROR "The guard was to say '${words}' as it ${outcome}, but gave ${code} and:\n${output}")
    endif()
  endforeach()
  set(header "${true_header}" PARENT_SCOPE)
endfunction()

set(header "${true_header}")
expect(passes check)

# Symbols.
expect(fails check "changed symbol nestrel_token_reset" WITH -DFILE_OF_shared=lacking.o)
expect(fails check "changed soname" WITH -DSONAME=libnestrel.so.99)
edit("nestrel_status nestrel_token_reset(struct nestrel_token *token);" "")
expect(fails check "removed function nestrel_token_reset")

# Parameters and results.
edit("*context, uint64_t nanoseconds)" "*context, uint32_t nanoseconds)")
expect(fails check "changed function nestrel_context_set_timeout")
edit("nestrel_state simulated," "nestrel_state swapped,")
edit("nestrel_state simulating," "nestrel_state simulated,")
edit("nestrel_state swapped," "nestrel_state simulating,")
expect(fails check "changed function nestrel_preorder_contains")
edit("uint32_t nestrel_error_line(void)" "uint64_t nestrel_error_line(void)")
expect(fails check "changed function nestrel_error_line")

# Types and callbacks.
edit("typedef uint32_t nestrel_term;" "typedef uint64_t nestrel_term;")
expect(fails check "changed type nestrel_term")
edit("(void *data, size_t finished, size_t total)" "(void *data, size_t finished)")
expect(fails check "changed type nestrel_progress_callback")
edit("uint64_t *out_estimate" "uint32_t *out_estimate")
expect(fails check "changed field nestrel_guide.estimate")

# Layouts.
edit("    nestrel_state down;" "")
edit("    nestrel_state up;" "    nestrel_state up; nestrel_state down;")
expect(fails check "changed field nestrel_pair.down" "changed field nestrel_pair.up")
edit("    uint64_t call_penalty;" "    uint64_t return_penalty; uint64_t call_penalty;")
expect(fails check "changed field nestrel_guide.call_penalty")
edit("} nestrel_transition;" "uint32_t weight; } nestrel_transition;")
expect(fails check "changed struct nestrel_transition")
edit("typedef struct nestrel_pair {" "#pragma pack(1)\ntypedef struct nestrel_pair {")
expect(fails check "changed struct nestrel_pair")

# Values.
edit("NESTREL_VERDICT_YES = 1" "NESTREL_VERDICT_YES = 2")
edit("NESTREL_VERDICT_NO = 2" "NESTREL_VERDICT_NO = 1")
expect(fails check "changed constant NESTREL_VERDICT_YES" "changed constant NESTREL_VERDICT_NO")
edit("NESTREL_STATUS_STALE = 19," "")
expect(fails check "removed constant NESTREL_STATUS_STALE")
edit("#define NESTREL_UNMATCHED -1" "#define NESTREL_UNMATCHED 1")
expect(fails check "changed macro NESTREL_UNMATCHED")
edit("#define NESTREL_MAX_PROVIDER_DEPTH " "#define NESTREL_MAX_PROVIDER_DEPTH -1 + ")
expect(fails record "changed macro NESTREL_MAX_PROVIDER_DEPTH")
execute_process(COMMAND "${CMAKE_COMMAND}" -E compare_files "${BASELINE}" "${baseline}" COMMAND_ERROR_IS_FATAL ANY)

# Additions pass, and once they are recorded their loss is a break.
macro(add_of_each_kind)
  edit("void nestrel_token_free(" "void nestrel_token_lend(void); void nestrel_token_free(")
  edit("NESTREL_KIND_RETURN = 2," "NESTREL_KIND_RETURN = 2, NESTREL_KIND_JUMP = 99,")
  edit("} nestrel_guide;" "uint64_t jump_penalty; } nestrel_guide;")
  edit("#define NESTREL_VERSION " "#define NESTREL_JUMPS 1\n#define NESTREL_VERSION 1 + ")
endmacro()
set(additions "function nestrel_token_lend" "constant NESTREL_KIND_JUMP" "field nestrel_guide.jump_penalty"
  "macro NESTREL_JUMPS" "macro NESTREL_VERSION")
add_of_each_kind()
expect(passes check ${additions} record_abi)
add_of_each_kind()
expect(passes record)
expect(fails check ${additions})
