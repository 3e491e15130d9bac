"""The defaults that `--help` shows. Importing this loads nothing else."""

DEFAULT_SAMPLE = 200_000  # Posts from each dump. It bounds what any recipe holds in memory.
DEFAULT_MEMORY_MB = 512
