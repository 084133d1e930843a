format_version: '2.0'
input_files: ../../examples/rewriting/shuffle.ptrs
properties:
  - property_file: ../properties/ast.prp
    expected_verdict: false
