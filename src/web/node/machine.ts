// The program under Node, among the machine's own files.
import * as fs from "node:fs";
import { join, resolve } from "node:path";
import {
  type Files,
  openStreams,
  type Process,
  type Streams,
  writeFiles,
} from "../runtime/process.ts";
import { createProgram, PRIVATE, TEMPORARY } from "../runtime/program.ts";
import { type Paths, posixPaths, windowsPaths } from "./paths.ts";

/** Where the program finds the files that it is given in memory. */
export const GIVEN = `${PRIVATE}/given`;

const ENOENT = 44; // as WebAssembly numbers it
const INODE_BITS = 48; // NTFS has a counter above these, and a double cannot hold both

const modules = new Map<string, WebAssembly.Module>();

function compiled(name: string): WebAssembly.Module {
  const module =
    modules.get(name) ?? new WebAssembly.Module(fs.readFileSync(join(__dirname, `${name}.wasm`)));
  modules.set(name, module);
  return module;
}

/** A file that is not there is not protected. */
function mayWrite(path: string): boolean {
  try {
    fs.accessSync(path, fs.constants.W_OK);
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ENOENT";
  }
}

/** By these the program knows a file under another name, and so spares its inputs. */
export function inodeOf(stats: fs.BigIntStats): number {
  return Number(BigInt.asUintN(INODE_BITS, stats.ino));
}

/** Emscripten resolves a link from the wrong folder, and rounds inodes. */
function mendBackend(
  files: Emscripten.FileSystem,
  paths: Paths,
  onCreate?: (path: string) => void,
) {
  const backend = files.filesystems.NODEFS;
  const { getattr, mknod, readlink } = backend.node_ops;

  backend.node_ops.getattr = (node) => ({
    ...getattr(node),
    ino: inodeOf(fs.lstatSync(backend.realPath(node), { bigint: true })),
  });
  backend.node_ops.readlink = (node) => {
    readlink(node); // for its errors
    return paths.inner(fs.readlinkSync(backend.realPath(node)));
  };
  backend.node_ops.mknod = (parent, name, mode, device) => {
    onCreate?.(join(backend.realPath(parent), name));
    return mknod(parent, name, mode, device);
  };
}

function mountMachine(files: Emscripten.FileSystem, paths: Paths): void {
  const { MEMFS, NODEFS } = files.filesystems;
  for (const [at, root] of paths.mounts) {
    if (at === "/") {
      files.root = null;
    } else if (fs.existsSync(root)) {
      files.mkdirTree(at);
    } else {
      continue;
    }
    files.mount(NODEFS, { root }, at);
  }
  files.mount(MEMFS, {}, "/dev");
  files.mkdev("/dev/null", files.makedev(1, 3));
  if (fs.existsSync("/dev/shm")) {
    files.mkdirTree("/dev/shm");
    files.mount(NODEFS, { root: "/dev/shm" }, "/dev/shm");
  }
  // Above the drives of Windows, a file would be written to memory and lost.
  if (files.root && !paths.mounts.has("/")) {
    files.root.node_ops = {
      ...files.root.node_ops,
      mknod() {
        throw new files.ErrnoError(ENOENT);
      },
    };
  }
}

export interface Job {
  words: readonly string[];
  streams(files: Emscripten.FileSystem): Streams;
  given?: Files;
  /** Called with the machine's path, before a file is made. */
  onCreate?(path: string): void;
  /** Called once all is set up. */
  onStart?(program: Process): void;
}

/** Returns the exit status. */
export function runOnMachine(job: Job): number {
  const cwd = process.cwd();
  const paths = process.platform === "win32" ? windowsPaths(cwd) : posixPaths();
  const program = createProgram({
    data: paths.inner(resolve(process.env.BALLREF_DATA || join(__dirname, "data"))),
    module: compiled,
    mayWrite: (path) => mayWrite(path.startsWith("/") ? paths.outer(path) : path),
    umask: () => process.umask(),
  });
  const words = paths.words(job.words);
  const folder = paths.inner(cwd);

  mendBackend(program.FS, paths, job.onCreate);
  mountMachine(program.FS, paths);
  program.FS.chdir(folder);
  program.FS.mkdirTree(TEMPORARY);
  writeFiles(program.FS, GIVEN, job.given ?? {});
  openStreams(program.FS, job.streams(program.FS));
  job.onStart?.(program);
  return program.run(words);
}
