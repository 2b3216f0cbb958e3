// Runs the program in a worker, one job after another.
import type { Assets, Job, Outcome, Setup } from "./protocol.ts";

async function compile(packed: string): Promise<WebAssembly.Module> {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) {
    bytes[i] = text.charCodeAt(i);
  }
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(stream).arrayBuffer());
}

export class Runner {
  readonly #script: string;
  readonly #setup: Promise<Setup>;
  #worker: Promise<Worker>;
  /** The answers that are owed, oldest first. */
  #waiting: ((outcome: Outcome) => void)[] = [];

  constructor({ modules, worker, data }: Assets) {
    this.#script = URL.createObjectURL(new Blob([worker], { type: "text/javascript" }));
    this.#setup = Promise.all([compile(modules.ballref), compile(modules.gnuplot)]).then(
      ([ballref, gnuplot]) => ({ modules: { ballref, gnuplot }, data }),
    );
    this.#worker = this.#start();
  }

  /** A job that is stopped is never answered. */
  run(job: Job): Promise<Outcome> {
    return new Promise((resolve, reject) => {
      this.#waiting.push(resolve);
      this.#worker.then((worker) => worker.postMessage(job), reject);
    });
  }

  stop(): void {
    if (this.#waiting.length > 0) {
      this.#worker.then((worker) => worker.terminate());
      this.#waiting = [];
      this.#worker = this.#start();
    }
  }

  async #start(): Promise<Worker> {
    const waiting = this.#waiting;
    const worker = new Worker(this.#script);
    worker.onmessage = ({ data }: MessageEvent<Outcome>): void => {
      if (waiting === this.#waiting) {
        waiting.shift()?.(data);
      }
    };
    worker.postMessage(await this.#setup);
    return worker;
  }
}
