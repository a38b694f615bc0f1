"""Lets the tests in this folder import variant_runs.py."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent))
