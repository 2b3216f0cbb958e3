// Takes a Setup, and then answers each Job with an Outcome.
import { Capture, openStreams, readFiles, writeFiles } from "../runtime/process.ts";
import { createProgram, PRIVATE, TEMPORARY } from "../runtime/program.ts";
import { EXIT_TROUBLE, type Job, type Outcome, type Setup } from "./protocol.ts";

const DATA = `${PRIVATE}/data`;
const WORK = "/work";

function perform({ modules, data }: Setup, job: Job): Outcome {
  const program = createProgram({
    data: DATA,
    module: (name) => modules[name],
    mayWrite: () => true,
    umask: () => 0,
  });
  const output = new Capture();

  program.FS.mkdirTree(TEMPORARY);
  writeFiles(program.FS, DATA, data);
  writeFiles(program.FS, WORK, job.files);
  program.FS.chdir(WORK);
  openStreams(program.FS, output);
  const status = program.run(job.words);
  for (const name of Object.keys(job.files)) {
    program.FS.unlink(name);
  }
  return {
    status,
    stdout: output.stdout,
    stderr: output.stderr,
    files: readFiles(program.FS, WORK),
  };
}

self.onmessage = ({ data: setup }: MessageEvent<Setup>): void => {
  self.onmessage = ({ data: job }: MessageEvent<Job>): void => {
    try {
      self.postMessage(perform(setup, job));
    } catch (error) {
      const stderr = `The program stopped: ${error}`;
      self.postMessage({ status: EXIT_TROUBLE, stdout: "", stderr, files: {} } satisfies Outcome);
    }
  };
};
