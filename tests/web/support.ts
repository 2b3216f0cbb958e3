// run.sh starts the tests in a folder where the package is installed.
import { type SpawnSyncOptions, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Outcome } from "ballref";

export const source = (path: string): string => resolve(process.env.SOURCE_DIR ?? "", path);
export const read = (path: string): string => readFileSync(path, "utf8");
export const newFolder = (): string => mkdtempSync(resolve("a folder é "));

export const PACKAGE = resolve("node_modules/ballref");
export const CLI = join(PACKAGE, "cli.js");
export const RIFLE = source("examples/308.ini");
export const UNITY_SCENARIO = source("examples/unity-shot.ini");
export const UNITY_LOG = source("examples/unity-shot.csv");

export function spawn(program: string, words: string[], options: SpawnSyncOptions = {}): Outcome {
  const { status, stdout, stderr, error } = spawnSync(program, words, {
    maxBuffer: Infinity,
    ...options,
    encoding: "utf8",
  });
  if (error) {
    throw error;
  }
  return { status: status ?? -1, stdout, stderr };
}

export const native = (words: string[], options: SpawnSyncOptions = {}): Outcome =>
  spawn(process.env.BALLREF ?? "", words, options);

/** With nothing on the path: no compiler, gnuplot or shell. */
export const packaged = (words: string[], options: SpawnSyncOptions = {}): Outcome =>
  spawn(process.execPath, [CLI, ...words], { env: { PATH: "" }, ...options });
