# A job for a game's .gitlab-ci.yml. It passes GitLab's schema, but has not been run on GitLab.
ballistics:
  image: node:20
  script:
    - python3 game.py > arrow.csv # your game, without a window, logs one shot
    - npx --yes --package ./ballref-npm.tgz ballref check design.ini --log arrow.csv --plot ballistics.svg --junit ballistics.xml
  artifacts:
    when: always
    paths: [ballistics.svg]
    reports: { junit: ballistics.xml }
