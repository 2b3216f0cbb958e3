// What the API takes and gives. Results are the program's JSON: SI, with the unit in each name.
// Only the main members are typed here; the manual lists the rest.

/** A quantity is text with its unit, such as "800 m/s". A list is joined with commas. */
export type Value = string | number | boolean | readonly (string | number)[];

/** A scenario's keys, as in its file. `windSpeed` is the same as "wind-speed". */
export interface Keys {
  [key: string]: Value | undefined;
}

/** Keys, or the path of a scenario file. */
export type Scenario = Keys | string;

/** Rows, whose names are a table's headings: `{ t: 0.02, x: 16.1, y: 1.72 }`. */
export type Rows = readonly object[];

/** A path, a file's content, or rows. */
export type Table = string | { text: string } | Rows;

/** A command's options, without their dashes. `true` gives one that takes no value. */
export interface Options {
  /** The path of an SVG file to draw. */
  plot?: string;
  [option: string]: Value | Table | undefined;
}

export interface CheckOptions extends Options {
  /** The miss allowed, such as "5 cm". */
  within?: string;
  /** "unity", "unreal", "godot", "roblox", or forward, up and right: "x,z,-y". */
  axes?: string;
  failOn?: "miss" | "findings";
  /** Another log to judge by, such as the server's. */
  against?: Table;
}

export interface FitOptions extends Options {
  /** What to fit, such as "air-friction", "damping" or "bc". */
  to: string;
  measured?: Table;
}

export interface ExportOptions extends Options {
  to: "csharp" | "gdscript" | "cpp" | "lua" | "javascript";
  /** The miss allowed, such as "5 cm". */
  within?: string;
}

export interface Result {
  /** What the program said on standard error, if anything. */
  messages?: string[];
  [member: string]: unknown;
}

/** x is downrange, y up and z to the right. */
export interface State {
  time_s: number;
  x_m: number;
  y_m: number;
  z_m: number;
  vx_mps: number;
  vy_mps: number;
  vz_mps: number;
}

export interface Row extends State {
  range_m: number;
  /** Above the line of sight. */
  path_m: number;
  drop_m: number;
  windage_m: number;
  speed_mps: number;
  mach: number;
  /** A bound on the error of the position. */
  error_m: number;
}

export interface RunResult extends Result {
  elevation_rad: number;
  bearing_rad: number;
  /** False if the flight ended before its last row. */
  reached: boolean;
  tolerance_met: boolean;
  rows: Row[];
}

export interface TickResult extends Result {
  rows: State[];
}

export interface Finding {
  cause: string;
  value: number | string | null;
  remark: string | null;
  fix: string | null;
}

/** A file that holds several shots has only `pass` and `logs`, with a verdict on each. */
export interface Verdict extends Result {
  pass: boolean;
  logs?: Verdict[];
  reasons?: string[];
  max_miss_m?: number | null;
  explained?: boolean;
  findings?: Finding[];
  next_step?: string | null;
}

export interface FitResult extends Result {
  value: number;
}

export interface CompareResult extends Result {
  models: { model: string; tick_rate_hz: number | null; max_miss_m: number | null }[];
}

export interface ExportResult extends Result {
  code: string;
}

export interface ValidateResult extends Result {
  pass: boolean;
  passed: number;
  failed: number;
}

export interface Outcome {
  /** 0 done; 1 a check failed or a target is out of reach; 2 bad input; 3 other. */
  status: number;
  stdout: string;
  stderr: string;
}
