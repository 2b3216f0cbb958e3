// What the package and the page both need. Paths are from the top of the sources.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { type BuildOptions, buildSync } from "esbuild";
import type { Key } from "../page/protocol.ts";

export const WORK = "build/wasm";
export const PACKAGE = `${WORK}/package`;

export const read = (path: string): string => readFileSync(path, "utf8");

export function bundle(entry: string, options: BuildOptions): string {
  const { outputFiles } = buildSync({
    entryPoints: [`src/web/${entry}`],
    bundle: true,
    target: "es2022",
    logLevel: "error",
    alias: {
      "emscripten-ballref": resolve(WORK, "ballref.js"),
      "emscripten-gnuplot": resolve(WORK, "gnuplot.js"),
    },
    ...options,
    write: false,
  });
  return outputFiles[0]?.text ?? "";
}

/** Asks the program that has just been packaged. */
const ask = (...words: string[]): string =>
  execFileSync(process.execPath, [`${PACKAGE}/cli.js`, ...words], { encoding: "utf8" });

export function tableOfKeys(): Key[] {
  return ask("help", "keys")
    .split("\n## ")
    .flatMap((section) =>
      [...section.matchAll(/^\| `(.+?)` \| `(.*?)` \| (.*) \|$/gm)].map(
        ([, name = "", example = "", help = ""]) => ({
          name,
          group: section.slice(0, section.indexOf("\n")),
          example,
          help: help.replaceAll("\\|", "|"),
        }),
      ),
    );
}

/** The options with these names, each with an example and the program's own help. */
export function optionsOf(command: string, examples: Record<string, string>): Key[] {
  const page = ask(command, "--help").replace(/\n {3,}/g, " ");
  return Object.entries(examples).map(([name, example]) => {
    const help = new RegExp(`^  --${name} \\S+ +(.*)`, "m").exec(page)?.[1];
    if (!help) {
      throw new Error(`${command} has no option --${name}`);
    }
    return { name, group: command, example, help };
  });
}
