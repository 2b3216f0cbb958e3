#!/bin/sh
# A step for a game's CI. It fails, and says why, once the arrow lands 1 cm off its design.
# Keep ballistics.xml (JUnit) and ballistics.svg as the job's artefacts.
set -eu
here=$(dirname "$0")

python3 "$here/game.py" >arrow.csv
ballref check "$here/design.ini" --log arrow.csv --within 1cm \
    --junit ballistics.xml --plot ballistics.svg
