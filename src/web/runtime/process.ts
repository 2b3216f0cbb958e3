// One run of a WebAssembly program, with a memory, files and standard streams of its own.

/** Standard input, output and error are the descriptors 0, 1 and 2. */
export interface Streams {
  read(into: Uint8Array): number;
  /** The bytes are only valid during the call. */
  write(descriptor: number, bytes: Uint8Array): void;
}

export type Files = Record<string, Uint8Array | string>;

export interface Process extends Emscripten.Instance {
  /** Returns the exit status. A process runs once. */
  run(words: readonly string[]): number;
}

const STANDARD_STREAMS = ["/dev/stdin", "/dev/stdout", "/dev/stderr"];
const STREAM_MAJOR = 100; // a device number that Emscripten leaves free

export function createProcess(
  load: Emscripten.Loader,
  module: WebAssembly.Module,
  environment: Record<string, string> = {},
  host: object = {},
): Process {
  let status = 0;
  const settings: Emscripten.Settings = {
    noFSInit: true,
    thisProgram: "ballref",
    host,
    preRun: [({ ENV }) => Object.assign(ENV, environment)],
    instantiateWasm(imports, receive) {
      const instance = new WebAssembly.Instance(module, imports);
      receive(instance);
      return instance.exports;
    },
    quit(code, reason) {
      status = code;
      throw reason;
    },
  };
  load(settings);
  const instance = settings as Emscripten.Settings & Emscripten.Instance;
  return Object.assign(instance, {
    run(words: readonly string[]): number {
      instance.callMain([...words]);
      return status;
    },
  });
}

export function openStreams(fs: Emscripten.FileSystem, streams: Streams): void {
  const view = (heap: Int8Array, offset: number, length: number): Uint8Array =>
    new Uint8Array(heap.buffer, heap.byteOffset + offset, length);

  STANDARD_STREAMS.forEach((path, descriptor) => {
    const device = fs.makedev(STREAM_MAJOR, descriptor);
    fs.registerDevice(device, {
      read: (_, heap, offset, length) => length && streams.read(view(heap, offset, length)),
      write(_, heap, offset, length) {
        streams.write(descriptor, view(heap, offset, length));
        return length;
      },
    });
    fs.mkdev(path, device);
    fs.open(path, descriptor === 0 ? "r" : "w");
  });
}

export function writeFiles(fs: Emscripten.FileSystem, folder: string, files: Files): void {
  fs.mkdirTree(folder);
  for (const [name, content] of Object.entries(files)) {
    const path = `${folder}/${name}`;
    fs.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    fs.writeFile(path, content);
  }
}

/** Of a folder that holds no folders. */
export function readFiles(fs: Emscripten.FileSystem, folder: string): Record<string, Uint8Array> {
  const names = fs.readdir(folder).filter((name) => name !== "." && name !== "..");
  return Object.fromEntries(names.map((name) => [name, fs.readFile(`${folder}/${name}`)]));
}

/** Streams in memory. */
export class Capture implements Streams {
  #input: Uint8Array;
  readonly #chunks: Uint8Array[][] = [[], [], []];

  constructor(input = "") {
    this.#input = new TextEncoder().encode(input);
  }

  read(into: Uint8Array): number {
    const part = this.#input.subarray(0, into.length);
    into.set(part);
    this.#input = this.#input.subarray(part.length);
    return part.length;
  }

  write(descriptor: number, bytes: Uint8Array): void {
    this.#chunks[descriptor]?.push(bytes.slice());
  }

  get stdout(): string {
    return this.#text(1);
  }

  get stderr(): string {
    return this.#text(2);
  }

  #text(descriptor: number): string {
    const decoder = new TextDecoder();
    const chunks = this.#chunks[descriptor] ?? [];
    return chunks.map((chunk) => decoder.decode(chunk, { stream: true })).join("");
  }
}
