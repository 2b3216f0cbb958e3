// The typed API, as a game's test suite uses it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { BallrefError, check, compare, exportCode, fit, run, tick, validate } from "ballref";
import { windowsPaths } from "../../src/web/node/paths.ts";
import { read, spawn, UNITY_LOG, UNITY_SCENARIO } from "./support.ts";

const GRAVITY = 9.80665;
const VACUUM = { drag: "none", speed: "50 m/s", range: "100 m" };
const ARROW = { airFriction: 0.002, speed: "60 m/s", elevation: "12 deg", range: "100 m" };

/** The exact flight in VACUUM, at 60 Hz. */
const parabola = (gravity: number) =>
  Array.from({ length: 121 }, (_, i) => ({
    t: i / 60,
    x: (50 * i) / 60,
    y: (-gravity * (i / 60) ** 2) / 2,
    z: 0,
  }));

test("run gives the parabola", () => {
  const last = run(VACUUM).rows.at(-1);
  assert.ok(last && Math.abs(last.y_m + 2 * GRAVITY) < 1e-6);
});

test("check takes rows, and a failure is a result", () => {
  assert.equal(check(VACUUM, parabola(GRAVITY)).pass, true);
  const verdict = check(VACUUM, parabola(20));
  assert.equal(verdict.pass, false);
  assert.deepEqual(
    verdict.findings?.map(({ cause }) => cause),
    ["gravity"],
  );
});

test("rows may hold vectors", () => {
  const rows = parabola(GRAVITY).map(({ t, ...position }) => ({ time: t, position }));
  assert.equal(check(VACUUM, rows).pass, true);
});

test("a shot that blew up does not pass", () => {
  const rows = parabola(GRAVITY).map((row, i) => (i < 118 ? row : { ...row, y: Number.NaN }));
  assert.deepEqual(check(VACUUM, rows).reasons, ["not-finite"]);
});

test("a log is the same by path and as text, and needs no scenario", () => {
  const byPath = check(UNITY_SCENARIO, UNITY_LOG, { axes: "unity" });
  assert.deepEqual(check(UNITY_SCENARIO, { text: read(UNITY_LOG) }, { axes: "unity" }), {
    ...byPath,
    log: "log",
  });
  assert.equal(check({}, UNITY_LOG).explained, true);
});

test("fit finds the constant of a flight", () => {
  const measured = run(ARROW).rows.map(({ range_m, speed_mps }) => ({ range_m, speed_mps }));
  const { value } = fit(
    { speed: ARROW.speed, elevation: ARROW.elevation },
    { to: "air-friction", measured },
  );
  assert.ok(Math.abs(value - ARROW.airFriction) < 1e-7, `${value}`);
});

test("tick, compare, exportCode and validate give their results", async () => {
  assert.equal(tick({ ...ARROW, model: "unity" }).rows[1]?.time_s.toFixed(6), "0.020000");
  const { models } = compare(ARROW, { models: ["euler", "rk4"], show: "misses" });
  assert.deepEqual(
    models.map(({ model }) => model),
    ["euler", "rk4"],
  );
  const { code } = exportCode(ARROW, { to: "javascript" });
  const { launch } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  assert.ok(Math.abs(launch().vy - 60 * Math.sin(Math.PI / 15)) < 1e-4);
  assert.equal(validate().failed, 0);
});

test("bad input throws the program's message, and leaves the caller's process alone", () => {
  const listeners = process.listenerCount("uncaughtException");
  assert.throws(
    () => run({ ...VACUUM, speed: 50 }),
    (error) =>
      error instanceof BallrefError &&
      error.status === 2 &&
      /^speed: '50' needs a unit/.test(error.message),
  );
  assert.equal(process.exitCode, undefined);
  assert.equal(process.listenerCount("uncaughtException"), listeners);
});

test("an ES module can import it by name", () => {
  const script = 'import { run } from "ballref"; console.log(typeof run)';
  assert.equal(spawn(process.execPath, ["--input-type=module", "-e", script]).stdout, "function\n");
});

test("the paths of Windows are translated, and nothing else", () => {
  const paths = windowsPaths("C:\\game");
  const same = ["--columns", "t:ms,v:m/s", "--speed=800m/s", "--plot-title", "a\\b", "-"];
  assert.deepEqual(paths.words(same), same);
  assert.deepEqual(
    paths.words(["logs\\a.csv", "--log=D:\\x y\\a.csv", "\\top.ini", "\\\\nas\\share\\a.csv"]),
    ["logs/a.csv", "--log=/D:/x y/a.csv", "/C:/top.ini", "/nas/share/a.csv"],
  );
  assert.deepEqual([...paths.mounts.values()], ["D:\\", "C:\\", "\\\\nas\\share\\"]);
  assert.equal(paths.outer("/nas/share/logs/a.csv"), "\\\\nas\\share\\logs\\a.csv");
});
