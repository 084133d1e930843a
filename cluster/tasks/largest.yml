format_version: '2.0'
input_files: ../../examples/rewriting/largest.ari
properties:
  - property_file: ../properties/equivalence.prp
    expected_verdict: false
