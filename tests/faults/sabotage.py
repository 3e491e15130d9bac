"""Shows that the fault test can fail: it breaks one safeguard at a time in a copy, and expects the matching breach.

Example: python -m tests.faults.sabotage [WORD ...], where the words choose among the safeguards by name.
"""

import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
POSTS = {1: 300, 2: 1_500, 3: 5_000}  # By seed. A rare crossing of two faults may not come up in the shortest run.


def seed_that_catches(safeguard):
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch)
        for folder in ("bot", "tests"):
            shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("node_modules"))
        for name, old, new in safeguard["edits"]:
            source = (copy / name).read_text()
            if source.count(old) != 1:
                sys.exit(f"{name} does not hold {old!r} exactly once. Bring safeguards.toml up to date.")
            (copy / name).write_text(source.replace(old, new))

        for seed, posts in POSTS.items():
            command = [sys.executable, "-m", "tests.faults", "--seed", str(seed), "--posts", str(posts)]
            run = subprocess.run(command, cwd=copy, stdout=subprocess.PIPE, text=True)
            if f"BROKEN: {safeguard['invariant']}" in run.stdout:
                return seed
    return None


def main():
    safeguards = tomllib.loads(Path(__file__).with_name("safeguards.toml").read_text())
    all_caught = True
    for name, safeguard in safeguards.items():
        if any(word in name for word in sys.argv[1:] or [""]):
            seed = seed_that_catches(safeguard)
            all_caught &= bool(seed)
            print(f"{f'caught, seed {seed}' if seed else 'NOT CAUGHT':15} {name}: {safeguard['invariant']}", flush=True)
    sys.exit(0 if all_caught else 1)


if __name__ == "__main__":
    main()
