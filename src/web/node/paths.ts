// The program knows only POSIX paths. It sees C:\game\log.csv as /C:/game/log.csv, and
// \\server\share\log.csv as /server/share/log.csv.
import { win32 } from "node:path";

export interface Paths {
  /** The program's name for a path of the machine. */
  inner(path: string): string;
  /** The machine's name for an absolute path of the program. */
  outer(path: string): string;
  /** The command line, with its paths as the program names them. */
  words(words: readonly string[]): string[];
  /** The machine's folders that the paths so far need, by where the program expects them. */
  readonly mounts: ReadonlyMap<string, string>;
}

export function posixPaths(): Paths {
  const same = (path: string): string => path;
  return { inner: same, outer: same, words: (words) => [...words], mounts: new Map([["/", "/"]]) };
}

export function windowsPaths(cwd: string): Paths {
  const mounts = new Map<string, string>();
  const slashed = (path: string): string => path.replaceAll("\\", "/");

  function inner(path: string): string {
    if (!win32.isAbsolute(path) || path.startsWith("/dev/")) {
      return slashed(path);
    }
    const whole = win32.resolve(cwd, path);
    const { root } = win32.parse(whole);
    const mount = `/${slashed(root).split("/").filter(Boolean).join("/")}`;
    mounts.set(mount, root);
    return `${mount}/${slashed(whole.slice(root.length))}`;
  }

  function outer(path: string): string {
    const [mount = "", root = ""] = [...mounts].find(([at]) => path.startsWith(`${at}/`)) ?? [];
    return win32.join(root, path.slice(mount.length));
  }

  // A title is the only value that may hold a backslash and is no path.
  const words = (all: readonly string[]): string[] =>
    all.map((word, index) => {
      const option = /^--[\w-]+=/.exec(word)?.[0] ?? "";
      const isTitle = option === "--plot-title=" || all[index - 1] === "--plot-title";
      return isTitle ? word : option + inner(word.slice(option.length));
    });

  return { inner, outer, words, mounts };
}
