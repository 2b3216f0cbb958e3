// Lays out the text that the program prints. The words and the figures are all its own.
import { element } from "./dom.ts";

const COLUMN_GAP = / {2,}/;
const LABEL_STYLES: Record<string, Record<string, string>> = {
  "Next:": { class: "next" },
  "Assumed:": { class: "muted" },
};

/** Keeps a number on one line with its unit. */
const unbroken = (text: string): string => text.replace(/(?<=\d) /g, "\u00a0");

const cellsOf = (line: string): string[] => line.trim().split(COLUMN_GAP);

/** Headings and rows, each of several columns. */
function isTable(lines: readonly string[]): boolean {
  return (
    lines.filter((line) => cellsOf(line).length > 2).length > 1 &&
    cellsOf(lines[0] ?? "").length > 2
  );
}

function statement(line: string): HTMLElement {
  const [, verdict, reason = ""] = /^(PASS|FAIL) +(.*)/.exec(line) ?? [];
  if (verdict) {
    const attributes = { class: `verdict ${verdict.toLowerCase()}` };
    return element(
      "p",
      attributes,
      element("strong", {}, verdict),
      " ",
      element("span", {}, unbroken(reason)),
    );
  }
  const [, label, rest = ""] = /^([A-Z][a-z -]{1,20}:)(.*)/.exec(line) ?? [];
  const attributes = LABEL_STYLES[label ?? ""] ?? {};
  return element("p", attributes, ...(label ? [element("b", {}, label), rest] : [line]));
}

/** An indented line details the one above it, as a cause does; one indented far continues it. */
function prose(lines: readonly string[]): HTMLElement[] {
  const blocks: HTMLElement[] = [];
  for (const line of lines) {
    const last = blocks.at(-1);
    if (!line.startsWith(" ")) {
      blocks.push(statement(line));
    } else if (last?.classList.contains("verdict")) {
      last.lastElementChild?.append(element("small", {}, line.trim()));
    } else if (last instanceof HTMLParagraphElement && line.startsWith("     ")) {
      last.append(" ", line.trim());
    } else {
      const row = element("div", {}, ...cellsOf(line).map((cell) => element("span", {}, cell)));
      if (last?.className === "details") {
        last.append(row);
      } else {
        blocks.push(element("div", { class: "details" }, row));
      }
    }
  }
  return blocks;
}

export function report(text: string): HTMLElement {
  const blocks = text
    .split(/\n{2,}/)
    .map((paragraph) => paragraph.split("\n").filter(Boolean))
    .flatMap((lines) =>
      isTable(lines) ? [element("pre", { tabindex: "0" }, lines.join("\n"))] : prose(lines),
    );
  return element("div", { class: "report" }, ...blocks);
}
