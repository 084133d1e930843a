format_version: '2.0'
input_files: [../../examples/grading/largest.c, ../../examples/grading/class/submission-03.c]
properties:
  - property_file: ../properties/equivalence.prp
    expected_verdict: false
options:
  function: largest
  assume: 0 < n && n <= len(a)
