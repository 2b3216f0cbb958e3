// Lays out the npm package.
import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { bundle, PACKAGE, read, tableOfKeys, WORK } from "./shared.ts";

/** What the program reads as it runs. */
const DATA = ["plots", "validation", "examples/scenes", "src/templates"];

function manifest(version: string): object {
  return {
    name: "ballref",
    version,
    description:
      "Reference point-mass trajectories, to check a game or a ballistic calculator against",
    license: "GPL-3.0-or-later AND LGPL-2.1-or-later AND MIT AND gnuplot",
    engines: { node: ">=20" },
    type: "commonjs",
    bin: { ballref: "cli.js" },
    main: "index.js",
    types: "index.d.ts",
  };
}

/** Each key becomes a member of Keys, so that an editor completes and explains it. */
function writeTypes(): void {
  execFileSync("tsc", ["--project", "src/web/node/tsconfig.json", "--outDir", `${WORK}/types`], {
    stdio: "inherit",
  });
  for (const name of ["index.d.ts", "types.d.ts"]) {
    writeFileSync(
      `${PACKAGE}/${name}`,
      read(`${WORK}/types/node/${name}`).replaceAll('.ts"', '.js"'),
    );
  }
  const members = tableOfKeys().map(
    ({ name, example, help }) =>
      `    /** ${help}. Such as "${example}". */\n    "${name}"?: Value;\n`,
  );
  appendFileSync(`${PACKAGE}/types.d.ts`, `export interface Keys {\n${members.join("")}}\n`);
}

export function makePackage(version: string, notices: string): void {
  const copy = (from: string, to: string): void =>
    cpSync(from, `${PACKAGE}/${to}`, { recursive: true, filter: (path) => !path.endsWith(".am") });

  rmSync(PACKAGE, { recursive: true, force: true });
  mkdirSync(PACKAGE);
  writeFileSync(`${PACKAGE}/package.json`, JSON.stringify(manifest(version), null, 2));
  writeFileSync(`${PACKAGE}/LICENSE`, notices);
  for (const name of ["cli", "index"]) {
    writeFileSync(`${PACKAGE}/${name}.js`, bundle(`node/${name}.ts`, { platform: "node" }));
  }
  for (const name of ["ballref.wasm", "gnuplot.wasm"]) {
    copy(`${WORK}/${name}`, name);
  }
  for (const folder of DATA) {
    copy(folder, `data/${folder}`);
  }
  copy("docs", "docs");
  copy("examples", "examples");
  copy("src/web/node/README.md", "README.md");
  writeTypes();
}
