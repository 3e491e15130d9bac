"""Pictures of formulas to LaTeX: a gate, two readers, and a check that draws each reading again."""
