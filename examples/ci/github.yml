# A workflow for a game's repository: copy it to .github/workflows/ballistics.yml.
# It passes actionlint, but has not been run on GitHub.
name: Ballistics
on: [push, pull_request]
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 20 }
      - run: python3 game.py > arrow.csv # your game, without a window, logs one shot
      - run: npx --yes --package ./ballref-npm.tgz ballref check design.ini --log arrow.csv --plot ballistics.svg
      - uses: actions/upload-artifact@v4
        if: failure()
        with: { name: ballistics, path: ballistics.svg }
