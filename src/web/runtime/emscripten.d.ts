// As much of Emscripten's loader as is used here.

declare namespace Emscripten {
  interface Attributes {
    ino: number;
  }

  interface NodeOperations {
    getattr(node: Node): Attributes;
    mknod(parent: Node, name: string, mode: number, device: number): Node;
    readlink(node: Node): string;
  }

  interface Node {
    node_ops: NodeOperations;
  }

  interface Stream {
    path: string;
    tty?: boolean;
    node: Node;
  }

  type Transfer = (stream: Stream, heap: Int8Array, offset: number, length: number) => number;

  interface Backend {
    node_ops: NodeOperations;
    realPath(node: Node): string;
    convertNodeCode(error: unknown): number;
  }

  interface FileSystem {
    root: Node | null;
    streams: (Stream | null)[];
    filesystems: { MEMFS: Backend; NODEFS: Backend };
    ErrnoError: new (errno: number) => Error;
    chdir(path: string): void;
    close(stream: Stream): void;
    makedev(major: number, minor: number): number;
    mkdev(path: string, device: number): Node;
    mkdirTree(path: string): void;
    mount(backend: Backend, options: { root?: string }, path: string): Node;
    open(path: string, flags: "r" | "w"): Stream;
    readdir(path: string): string[];
    readFile(path: string): Uint8Array<ArrayBuffer>;
    registerDevice(device: number, operations: { read: Transfer; write: Transfer }): void;
    unlink(path: string): void;
    write(stream: Stream, bytes: Uint8Array, offset: number, length: number): number;
    writeFile(path: string, content: Uint8Array | string): void;
  }

  interface Settings {
    noFSInit: boolean;
    thisProgram: string;
    host: object;
    preRun: ((instance: Instance) => void)[];
    instantiateWasm(
      imports: WebAssembly.Imports,
      receive: (instance: WebAssembly.Instance) => void,
    ): WebAssembly.Exports;
    quit(status: number, reason: unknown): void;
  }

  interface Instance {
    ENV: Record<string, string>;
    FS: FileSystem;
    callMain(words: string[]): void;
  }

  /** Makes an instance of the object that it is given. */
  type Loader = (settings: Settings) => unknown;
}

declare module "emscripten-*" {
  const load: Emscripten.Loader;
  export default load;
}
