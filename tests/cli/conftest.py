"""Lets the tests here import own_variant.py."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))
