// What the build gives the page, and what the page and its worker say to each other.
import type { Files } from "../runtime/process.ts";

/** A row of the program's table of keys, or one of a command's options. */
export interface Key {
  name: string;
  group: string;
  example: string;
  help: string;
}

export interface Assets {
  /** Gzipped, in base 64. */
  modules: { ballref: string; gnuplot: string };
  worker: string;
  /** What the program reads as it runs, by path. */
  data: Record<string, string>;
  keys: Key[];
  checkOptions: Key[];
  /** By path in the sources. */
  examples: Record<string, string>;
}

export interface Setup {
  modules: Record<keyof Assets["modules"], WebAssembly.Module>;
  data: Files;
}

export interface Job {
  words: string[];
  files: Files;
}

export interface Outcome {
  status: number;
  stdout: string;
  stderr: string;
  /** Those that the program made. */
  files: Record<string, Uint8Array>;
}

export const EXIT_CHECK_FAILED = 1;
export const EXIT_TROUBLE = 3;
