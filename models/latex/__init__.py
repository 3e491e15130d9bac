"""Turns plain-text mathematics into MathJax and repairs faulty formulas, after Ma et al. 2021."""
