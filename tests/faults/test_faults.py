import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux lets one process limit another's writes")
def test_every_fault_strikes_and_every_invariant_holds():
    command = [sys.executable, "-m", "tests.faults", "--seed", "1", "--posts", "300"]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    print(run.stdout, run.stderr)
    assert run.returncode == 0
