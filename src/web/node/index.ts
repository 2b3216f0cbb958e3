// ballref for a test suite. Each call runs the program once, in this thread, and returns its JSON.
import { Capture, type Files } from "../runtime/process.ts";
import { GIVEN, runOnMachine } from "./machine.ts";
import type * as T from "./types.ts";

export type * from "./types.ts";

const EXIT_CHECK_FAILED = 1;

/** There is no result, as with bad input. A check that fails is a result, with `pass` false. */
export class BallrefError extends Error {
  override readonly name = "BallrefError";
  /** The program's exit status. */
  readonly status: number;

  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}

function execute(words: readonly string[], given: Files, input = ""): T.Outcome {
  const output = new Capture(input);
  const status = runOnMachine({ words, given, streams: () => output });
  const [stdout, stderr] = [output.stdout, output.stderr];
  return {
    status,
    stdout: stdout.replaceAll(`${GIVEN}/`, ""),
    stderr: stderr.replaceAll(`${GIVEN}/`, ""),
  };
}

/** `{ position: { x: 1 } }` has the column "position.x". */
function flattened(row: object, prefix = ""): [string, unknown][] {
  return Object.entries(row).flatMap(([name, value]): [string, unknown][] =>
    typeof value === "object" && value
      ? flattened(value, `${prefix}${name}.`)
      : [[prefix + name, value]],
  );
}

/** Not JSON, which has no NaN: a shot that blew up must be seen to. */
function csvOf(rows: T.Rows): string {
  const records = rows.map((row) => new Map(flattened(row)));
  const headings = [...new Set(records.flatMap((record) => [...record.keys()]))];
  const cell = (value: unknown): string =>
    typeof value === "string" ? `"${value.replaceAll('"', '""')}"` : String(value ?? "");
  const lines = [headings, ...records.map((record) => headings.map((name) => record.get(name)))];
  return lines.map((line) => `${line.map(cell).join(",")}\n`).join("");
}

/** The content of a table that is given in memory; undefined for any other value. */
function contentOf(value: T.Value | T.Table): string | undefined {
  if (typeof value !== "object") {
    return undefined;
  }
  if ("text" in value) {
    return value.text;
  }
  return value.every((item) => typeof item === "object") ? csvOf(value as T.Rows) : undefined;
}

const dashed = (name: string): string =>
  name.replace(/(?<=[a-z])[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

function call<R extends T.Result>(command: string, scenario: T.Scenario, options: T.Options): R {
  const words = [command, "--format=json"];
  const given: Files = {};

  for (const [name, value] of Object.entries(typeof scenario === "string" ? {} : scenario)) {
    if (value !== undefined) {
      words.push(`--${dashed(name)}=${value === true ? "on" : value === false ? "off" : value}`);
    }
  }
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined || value === false) {
      continue;
    }
    const content = contentOf(value);
    if (content !== undefined) {
      given[name] = content;
    }
    const text = content === undefined ? value : `${GIVEN}/${name}`;
    words.push(value === true ? `--${dashed(name)}` : `--${dashed(name)}=${text}`);
  }
  const operands = typeof scenario === "string" ? ["--", scenario] : [];
  const { status, stdout, stderr } = execute([...words, ...operands], given);
  const messages = stderr
    .replace(/^ballref: /gm, "")
    .split("\n")
    .filter(Boolean);
  if (status > EXIT_CHECK_FAILED || !stdout) {
    throw new BallrefError(messages.join("\n") || `${command} printed no result`, status);
  }
  return { ...JSON.parse(stdout), ...(messages.length > 0 && { messages }) };
}

/** The reference trajectory, with a bound on its error. */
export function run(scenario: T.Scenario, options: T.Options = {}): T.RunResult {
  return call("run", scenario, options);
}

/** Judges a log or a range card. With `{}` for the scenario, it says what the log does. */
export function check(scenario: T.Scenario, log: T.Table, options: T.CheckOptions = {}): T.Verdict {
  return call("check", scenario, { ...options, log });
}

/** The constant to type into a game, or a round's figures from measurements. */
export function fit(scenario: T.Scenario, options: T.FitOptions): T.FitResult {
  return call("fit", scenario, options);
}

/** A game model's own log, from tick 0. */
export function tick(scenario: T.Scenario, options: T.Options = {}): T.TickResult {
  return call("tick", scenario, options);
}

/** Integrators, engines and tick rates against the reference. */
export function compare(scenario: T.Scenario, options: T.Options = {}): T.CompareResult {
  return call("compare", scenario, options);
}

/** Tested code that flies the scenario in an engine. */
export function exportCode(scenario: T.Scenario, options: T.ExportOptions): T.ExportResult {
  return call("export", scenario, options);
}

/** Runs the validation suite that comes with ballref. */
export function validate(options: T.Options = {}): T.ValidateResult {
  return call("validate", {}, options);
}

/** Any command, by the words that follow `ballref`. `input` is its standard input. */
export function ballref(words: readonly string[], input = ""): T.Outcome {
  return execute(words, {}, input);
}
