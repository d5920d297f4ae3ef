"""Seeded inputs that keep a solution busy, at sizes within and beyond the judges' limits.

`rulesim gen` leans to corner cases, which mostly end early, and would tie the figures to its draws.
"""
