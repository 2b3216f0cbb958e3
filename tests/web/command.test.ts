// The installed command, among real files.
import assert from "node:assert/strict";
import { spawn as start } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  CLI,
  native,
  newFolder,
  PACKAGE,
  packaged,
  RIFLE,
  read,
  source,
  spawn,
  UNITY_LOG,
  UNITY_SCENARIO,
} from "./support.ts";

test("npx finds it", () => {
  assert.equal(
    spawn("npx", ["--offline", "ballref", "--version"]).stdout,
    native(["--version"]).stdout,
  );
});

test("a failed check exits with 1, and leaves its plot and JUnit file", () => {
  const cwd = newFolder();
  const words = [
    "check",
    UNITY_SCENARIO,
    "--log",
    "-",
    "--axes",
    "unity",
    "--plot",
    "é.svg",
    "--junit",
    "a.xml",
  ];
  const { status, stdout } = packaged(words, { cwd, input: read(UNITY_LOG) });

  assert.equal(status, 1);
  assert.match(stdout, /^FAIL.*damping/s);
  assert.deepEqual(fs.readdirSync(cwd), ["a.xml", "é.svg"]);
  assert.match(read(join(cwd, "é.svg")), /<svg.*<\/svg>/s);
  assert.match(read(join(cwd, "a.xml")), /failures="1"/);
});

test("the validation report has the native one's files, and every figure is whole", () => {
  const [ours, theirs] = [newFolder(), newFolder()];
  assert.equal(packaged(["validate", "--out", ours]).status, 0);
  native(["validate", "--out", theirs]);
  const names = fs.readdirSync(ours);
  assert.deepEqual(names, fs.readdirSync(theirs));
  for (const name of names.filter((file) => file.endsWith(".svg"))) {
    assert.match(read(join(ours, name)), /<\/svg>\s*$/, name);
  }
});

test("it draws in the terminal, and says that it cannot draw a PNG", () => {
  const cwd = newFolder();
  assert.match(packaged(["run", RIFLE, "--plot", "-"]).stdout, /-{20}/);
  const { status, stderr } = packaged(["run", RIFLE, "--plot", "a.png"], { cwd });
  assert.equal(status, 3);
  assert.match(stderr, /draws \.svg/);
  assert.deepEqual(fs.readdirSync(cwd), []);
});

test("--output writes through a link, with the usual mode, and only a whole result", () => {
  const cwd = newFolder();
  fs.mkdirSync(join(cwd, "inner"));
  fs.symlinkSync("../table.txt", join(cwd, "inner/link"));
  fs.writeFileSync(join(cwd, "usual"), "");

  assert.equal(packaged(["run", RIFLE, "--output", "inner/link"], { cwd }).stdout, "");
  assert.equal(packaged(["run", "--drag", "G7", "--output", "table.txt"], { cwd }).status, 2);
  assert.equal(
    read(join(cwd, "table.txt")),
    packaged(["run", RIFLE, "--output", "/dev/stdout"]).stdout,
  );
  assert.equal(fs.statSync(join(cwd, "table.txt")).mode, fs.statSync(join(cwd, "usual")).mode);
  assert.deepEqual(fs.readdirSync(cwd), ["inner", "table.txt", "usual"]);
});

test("no output replaces an input, by any name", () => {
  const cwd = newFolder();
  const [scenario, curve] = [join(cwd, "shot.ini"), join(cwd, "curve.csv")];
  const text = "drag = curve.csv\nmass = 10g\ndiameter = 8mm\nspeed = 300m/s\nrange = 100m\n";
  fs.writeFileSync(scenario, text);
  fs.writeFileSync(curve, "mach,cd\n0,0.3\n1,0.4\n2,0.35\n");
  fs.linkSync(scenario, join(cwd, "hard"));
  fs.symlinkSync(scenario, join(cwd, "soft"));
  const refused = /is an input/;

  for (const name of ["shot.ini", "hard", "soft", "curve.csv"]) {
    assert.match(packaged(["run", "shot.ini", "--output", name], { cwd }).stderr, refused, name);
  }
  const stdio = [fs.openSync(scenario, "r")];
  assert.match(packaged(["run", "-", "--output", "hard"], { cwd, stdio }).stderr, refused);
  assert.equal(read(scenario), text);
});

test("an interruption leaves no file behind", async () => {
  const cwd = newFolder();
  const words = [
    "sweep",
    RIFLE,
    "--vary",
    "speed=700m/s:900m/s:3000",
    "--vary",
    "bc=0.2:0.3:3000",
    "--output",
    "all.csv",
  ];
  const child = start(process.execPath, [CLI, ...words], { cwd });
  const ended = once(child, "exit");
  while (fs.readdirSync(cwd).length === 0 && child.exitCode === null) {
    await sleep(10);
  }
  child.kill("SIGINT");
  assert.deepEqual(await ended, [null, "SIGINT"]);
  assert.deepEqual(fs.readdirSync(cwd), []);
});

test("it carries each licence, and names each source", () => {
  const text = read(join(PACKAGE, "LICENSE"));
  for (const part of [
    /GNU GENERAL PUBLIC/,
    /GNU LESSER/,
    /Petri Lehtinen/,
    /Thomas Williams/,
    /Emscripten Authors/,
    /Rich Felker/,
  ]) {
    assert.match(text, part);
  }
  assert.equal(text.match(/\.orig\.tar\.\w+, from/g)?.length, 4);
});

for (const service of ["github", "gitlab"]) {
  test(`the commands of examples/ci/${service}.yml pass the example game`, () => {
    const cwd = fs.mkdtempSync(join(process.cwd(), "game-"));
    fs.cpSync(source("examples/game-ci"), cwd, { recursive: true });
    fs.cpSync(source("build/ballref-npm.tgz"), join(cwd, "ballref-npm.tgz"));
    fs.writeFileSync(join(cwd, "package.json"), "{}");
    const script = read(source(`examples/ci/${service}.yml`)).match(/(python3|npx) .*/g) ?? [];
    const env = {
      ...process.env,
      npm_config_cache: join(cwd, "cache"),
      npm_config_offline: "true",
    };

    const { status, stdout, stderr } = spawn("sh", ["-ec", script.join("\n")], { cwd, env });
    assert.equal(status, 0, stderr);
    assert.match(stdout, /^PASS/);
    assert.ok(fs.existsSync(join(cwd, "ballistics.svg")));
  });
}
