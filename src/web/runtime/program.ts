// The ballref program as a process, with a gnuplot to draw for it.
import loadBallref from "emscripten-ballref";
import loadGnuplot from "emscripten-gnuplot";
import {
  Capture,
  createProcess,
  openStreams,
  type Process,
  readFiles,
  writeFiles,
} from "./process.ts";

/** In memory everywhere: the one folder that never shows the machine's own files. */
export const PRIVATE = "/dev/ballref";
export const TEMPORARY = `${PRIVATE}/tmp`;

export interface Platform {
  /** The folder that holds plots/ and the rest. */
  data: string;
  module(name: "ballref" | "gnuplot"): WebAssembly.Module;
  mayWrite(path: string): boolean;
  umask(): number;
}

/** What src/web/wasm/system.js calls. */
export interface Host extends Pick<Platform, "mayWrite" | "umask"> {
  /** Runs a gnuplot script into an open file. Returns what went wrong, or "". */
  draw(script: string, picture: number): string;
  /** Makes a standard stream write to an open file that is still empty. */
  redirect(from: number, to: number): void;
}

/** gnuplot sees only the script and its data. */
function draw(
  platform: Platform,
  fs: Emscripten.FileSystem,
  script: string,
  picture: number,
): string {
  if (/^set terminal \w+cairo /m.test(new TextDecoder().decode(fs.readFile(script)))) {
    return "this build of ballref draws .svg files and in the terminal, not .png or .pdf";
  }
  const gnuplot = createProcess(loadGnuplot, platform.module("gnuplot"));
  const output = new Capture();
  openStreams(gnuplot.FS, output);
  writeFiles(gnuplot.FS, TEMPORARY, readFiles(fs, TEMPORARY));
  const status = gnuplot.run(["-d", script]);
  const bytes = new TextEncoder().encode(output.stdout);
  const stream = fs.streams[picture];
  if (status !== 0 || bytes.length === 0 || !stream) {
    return `gnuplot failed: ${output.stderr.trim().split("\n").at(-1)?.trim()}`;
  }
  try {
    return fs.write(stream, bytes, 0, bytes.length) === bytes.length ? "" : "the disk is full";
  } catch {
    return "the picture cannot be written";
  }
}

/** The caller gives it its files, TEMPORARY among them, and then its streams. */
export function createProgram(platform: Platform): Process {
  const host: Host = {
    draw: (script, picture) => draw(platform, program.FS, script, picture),
    mayWrite: platform.mayWrite,
    umask: platform.umask,
    redirect(from, to) {
      const [file, standard] = [program.FS.streams[from], program.FS.streams[to]];
      if (file && standard) {
        program.FS.close(standard);
        program.FS.open(file.path, "w"); // takes the lowest free descriptor
      }
    },
  };
  const environment = { TMPDIR: TEMPORARY, BALLREF_DATA: platform.data };
  const program = createProcess(loadBallref, platform.module("ballref"), environment, host);
  return program;
}
