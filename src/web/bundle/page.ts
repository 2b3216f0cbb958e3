// Writes the page as one file, which works from a disk.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { EXAMPLES } from "../page/examples.ts";
import type { Assets } from "../page/protocol.ts";
import { bundle, optionsOf, read, tableOfKeys, WORK } from "./shared.ts";

const PAGE = "build/web";
/** What the page's commands read as they run. */
const DATA = ["plots", "src/templates"];
/** The first two are always shown. */
const CHECK_OPTIONS = {
  within: "1cm",
  axes: "unity",
  columns: "t:ms,x,y",
  "length-unit": "1cm",
  heading: "90deg",
  origin: "0,1.6m,0",
  lag: "5%",
  "fail-on": "findings",
};

const packed = (name: string): string =>
  gzipSync(readFileSync(`${WORK}/${name}.wasm`), { level: 9 }).toString("base64");

const contents = (paths: string[]): Record<string, string> =>
  Object.fromEntries(paths.map((path) => [path, read(path)]));

function assets(): Assets {
  return {
    modules: { ballref: packed("ballref"), gnuplot: packed("gnuplot") },
    // The loaders ask for these only under Node.
    worker: bundle("page/worker.ts", {
      minify: true,
      external: ["fs", "path", "crypto", "child_process"],
    }),
    data: contents(
      DATA.flatMap((folder) => readdirSync(folder).map((name) => `${folder}/${name}`)),
    ),
    keys: tableOfKeys(),
    checkOptions: optionsOf("check", CHECK_OPTIONS),
    examples: contents(EXAMPLES.flatMap(({ log, scenario }) => [log ?? [], scenario ?? []].flat())),
  };
}

/** The browser itself then refuses any request, and any script or style but these. */
function policy(script: string, style: string): string {
  const hash = (text: string): string =>
    `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  return [
    "default-src 'none'",
    `script-src ${hash(script)} 'wasm-unsafe-eval'`,
    `style-src ${hash(style)}`,
    "worker-src blob:",
    "img-src data:",
    "form-action 'none'",
    "base-uri 'none'",
  ].join("; ");
}

export function makePage(version: string, notices: string): void {
  const script = bundle("page/main.ts", {});
  const style = read("src/web/page/style.css");
  const parts: Record<string, string> = {
    version,
    script,
    style,
    policy: policy(script, style),
    notices: notices.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll("\f", ""),
    assets: JSON.stringify(assets()).replaceAll("<", "\\u003c"),
  };
  const page = read("src/web/page/index.html").replace(
    /\{\{(\w+)\}\}/g,
    (_, name: string) => parts[name] ?? "",
  );
  mkdirSync(PAGE, { recursive: true });
  writeFileSync(`${PAGE}/index.html`, page);
}
