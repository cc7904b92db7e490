import os
import subprocess
import sys

SOURCE = """import numpy as np
from relboot.support.kernel import inlined, kernel

@inlined
def item(table, row, column):
    return table[row, column]

@kernel
def look(table, row, column):
    return item(table, row, column)

for place in (1, 2), (0, 3), (2, 0), (-1, 0):
    try:
        print(look(np.arange(6).reshape(2, 3), *place))
    except IndexError:
        print("outside")
"""


def test_checked_kernels_report_an_index_that_is_too_large_or_negative(tmp_path):
    (tmp_path / "tiny.py").write_text(SOURCE)
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1", "RELBOOT_CACHE": str(tmp_path / "cache")}
    done = subprocess.run([sys.executable, tmp_path / "tiny.py"], env=environment, capture_output=True, text=True)
    assert done.stdout.split() == ["5", "outside", "outside", "outside"], done.stderr
