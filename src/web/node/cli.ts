#!/usr/bin/env node
// The command `ballref`. The program runs in a worker, so that an interruption can be heard and
// its unfinished files removed.
import * as fs from "node:fs";
import { basename } from "node:path";
import { isatty } from "node:tty";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import type { Process, Streams } from "../runtime/process.ts";
import { inodeOf, runOnMachine } from "./machine.ts";

const EXIT_TROUBLE = 3;
const DRAFT_PREFIX = ".ballref-"; // of src/output/temporary.c
const RETRY_MS = 2;

/** Waits for a stream that another process has made non-blocking. */
function patiently(files: Emscripten.FileSystem, transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EOF") {
        return 0; // how Windows ends a pipe
      }
      if (code !== "EAGAIN") {
        throw new files.ErrnoError(files.filesystems.NODEFS.convertNodeCode(error));
      }
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
    }
  }
}

function standardStreams(files: Emscripten.FileSystem): Streams {
  return {
    read: (into) => patiently(files, () => fs.readSync(0, into)),
    write(descriptor, bytes) {
      for (let done = 0; done < bytes.length; ) {
        done += patiently(files, () => fs.writeSync(descriptor, bytes, done));
      }
    },
  };
}

/** Windows cannot describe every stream that it can read or write. */
function statsOf(descriptor: number): fs.Stats | undefined {
  try {
    return fs.fstatSync(descriptor);
  } catch {
    return undefined;
  }
}

/** Lets the program see what its streams are: a terminal, or a file that it must not replace. */
function describeStreams(program: Process): void {
  program.FS.streams.forEach((stream, descriptor) => {
    const stats = statsOf(descriptor);
    if (stream && stats?.isFile()) {
      const ino = inodeOf(fs.fstatSync(descriptor, { bigint: true }));
      const { atime, mtime, ctime } = stats;
      const getattr = () => ({ ...stats, atime, mtime, ctime, ino });
      stream.node.node_ops = { ...stream.node.node_ops, getattr };
    } else if (stream) {
      stream.tty = isatty(descriptor);
    }
  });
}

function work(words: string[]): void {
  process.exitCode = runOnMachine({
    words,
    streams: standardStreams,
    onStart: describeStreams,
    onCreate(path) {
      if (basename(path).startsWith(DRAFT_PREFIX)) {
        parentPort?.postMessage(path);
      }
    },
  });
}

function supervise(words: string[]): void {
  // Unasked, a worker would open this process's streams, and make them non-blocking.
  const worker = new Worker(__filename, { workerData: words, stdout: true, stderr: true });
  const drafts: string[] = [];
  const removeDrafts = (): void => {
    for (const path of drafts) {
      fs.rmSync(path, { force: true });
    }
  };

  worker.on("message", (path: string) => drafts.push(path));
  worker.on("exit", (status) => {
    process.exitCode ??= status;
  });
  worker.on("error", (error) => {
    removeDrafts();
    fs.writeSync(2, `ballref: ${error.message}\n`);
    process.exitCode = EXIT_TROUBLE;
  });
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    process.once(signal, () => {
      removeDrafts();
      process.kill(process.pid, signal);
    });
  }
}

if (isMainThread) {
  supervise(process.argv.slice(2));
} else {
  work(workerData as string[]);
}
