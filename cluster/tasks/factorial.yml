format_version: '2.0'
input_files: ../../examples/rewriting/factorial.ctrs
properties:
  - property_file: ../properties/equivalence.prp
    expected_verdict: true
