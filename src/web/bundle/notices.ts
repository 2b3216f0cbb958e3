// The licences of all that the two modules hold, and where its source is.
import { read, WORK } from "./shared.ts";

const SOURCES = `${WORK}/sources`;

const LIBRARIES = [
  {
    name: "GSL",
    source: "gsl",
    home: "https://www.gnu.org/software/gsl",
    terms: "GPL-3.0-or-later",
  },
  {
    name: "libcsv",
    source: "libcsv",
    home: "https://github.com/rgamble/libcsv",
    terms: "LGPL-2.1-or-later",
    text: "COPYING.LESSER",
  },
  {
    name: "Jansson",
    source: "jansson",
    home: "https://github.com/akheron/jansson",
    terms: "MIT",
    text: "LICENSE",
  },
  {
    name: "gnuplot",
    source: "gnuplot",
    home: "http://www.gnuplot.info",
    terms: "its own licence",
    text: "Copyright",
  },
];

/** From Debian's record of it: the paragraph on the whole, and the licence's text. */
function emscriptenLicence(): string {
  const paragraphs = read("/usr/share/doc/emscripten/copyright").split("\n\n");
  const wanted = [/^Files:\s+\*\n/, /^License: Expat\n /].map((start) =>
    paragraphs.find((text) => start.test(text)),
  );
  if (wanted.includes(undefined)) {
    throw new Error("Emscripten's licence is not where it is expected");
  }
  return wanted.join("\n\n");
}

export function notices(version: string): string {
  const tarballs = read(`${SOURCES}/tarballs`).split("\n");
  const summary = LIBRARIES.map(({ name, source, home, terms }) => {
    const tarball = tarballs.find((file) => file.startsWith(`${source}_`));
    return `${name}, under ${terms}: ${home}\n    ${tarball}, from \`apt-get source ${source}\``;
  });
  const texts = [
    ["ballref and GSL", read("COPYING")],
    ...LIBRARIES.flatMap(({ name, source, text }) =>
      text ? [[name, read(`${SOURCES}/${source}/${text}`)]] : [],
    ),
    ["Emscripten", emscriptenLicence()],
    ["musl", read("/usr/share/emscripten/system/lib/libc/musl/COPYRIGHT")],
  ];
  return [
    `ballref ${version} is free software under GPL-3.0-or-later, with no warranty.`,
    `Its source is the release ballref-${version}.tar.gz, where \`./quickstart web\` builds all this.`,
    "",
    "The module ballref.wasm also holds GSL, libcsv and Jansson. gnuplot is a separate program, in",
    "the module gnuplot.wasm. Each is compiled, unmodified, from the tarball named here.",
    "",
    ...summary,
    "Emscripten's runtime and its C library, musl, under MIT: https://emscripten.org",
    "    from `apt-get source emscripten`",
    ...texts.map(([name, text]) => `\n======== ${name} ========\n\n${text}`),
  ].join("\n");
}
