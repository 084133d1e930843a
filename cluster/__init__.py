"""Nestrel under BenchExec."""
