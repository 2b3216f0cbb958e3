#!/usr/bin/env python3
"""Prints a scope's hold table for three muzzle speeds, from ballref's JSON.

    python3 hold_table.py 308.ini
"""

import json
import subprocess
import sys
from typing import TypedDict

SPEEDS = ("780m/s", "800m/s", "820m/s")


class Row(TypedDict):
    """The part of a row that is used here. JSON is SI, with the unit in each name."""

    range_m: float
    hold_up_rad: float


def fly(scenario: str, speed: str) -> list[Row]:
    """Options win over the scenario file. ballref gives its own reason for a failure."""
    command = ["ballref", "run", scenario, "--speed", speed, "--format", "json"]
    result = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if result.returncode != 0:
        sys.exit(result.returncode)
    rows: list[Row] = json.loads(result.stdout)["rows"]
    return rows


def main(scenario: str) -> None:
    shots = [fly(scenario, speed) for speed in SPEEDS]
    print("range m", *(f"{speed:>8}" for speed in SPEEDS), " (mrad up)")
    for rows in zip(*shots):
        holds = (f"{1000 * row['hold_up_rad']:8.2f}" for row in rows)
        print(f"{rows[0]['range_m']:7.0f}", *holds)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
