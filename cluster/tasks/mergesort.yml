format_version: '2.0'
input_files: ../../examples/logic/mergesort.pl
properties:
  - property_file: ../properties/termination.prp
    expected_verdict: true
