// All that the user has given: the shot, the logs and the options, and the commands that they make.
import type { Files } from "../runtime/process.ts";
import { byId, element } from "./dom.ts";
import { Fields, showError, type Values } from "./fields.ts";
import type { Assets, Job, Key } from "./protocol.ts";

export const SCENARIO_FILE = "scenario.ini";
export const PASTED_FILE = "log.txt";
const MOST_SHOWN_BYTES = 200_000; // a longer text makes its box slow

/** The short form. Every other key is under its group. */
const MAIN_KEYS =
  "drag bc air-friction gravity speed elevation zero range wind-speed wind-from model tick-rate".split(
    " ",
  );

/** What a link or an example holds: keys or a scenario file, and options. */
export interface Preset {
  values: Values;
  file?: string | undefined;
}

export const wordsOf = (values: Values): string[] =>
  Object.entries(values).flatMap(([name, value]) =>
    value.startsWith("--") ? [`--${name}=${value}`] : [`--${name}`, value],
  );

export class Inputs {
  readonly #keys = new Fields();
  readonly #options = new Fields();
  readonly #asFile = byId<HTMLInputElement>("as-file");
  readonly #scenario = byId<HTMLTextAreaElement>("scenario");
  readonly #log = byId<HTMLTextAreaElement>("log");
  readonly #units = byId<HTMLSelectElement>("units");
  /** As they came: the program reads their bytes. */
  #files: Files = {};

  constructor({ keys, checkOptions }: Assets) {
    const main = MAIN_KEYS.flatMap((name) => keys.filter((key) => key.name === name));
    const rest = keys.filter((key) => !main.includes(key) && key.group !== "Scene");
    const folded = (title: string, ...content: HTMLElement[]): HTMLElement =>
      element("details", {}, element("summary", {}, title), ...content);
    const group = (name: string): HTMLElement =>
      folded(name, this.#keys.add(rest.filter((key: Key) => key.group === name)));

    byId("keys").append(
      this.#keys.add(main),
      folded("More keys", ...[...new Set(rest.map((key) => key.group))].map(group)),
    );
    byId("check-options").append(
      this.#options.add(checkOptions.slice(0, 2)),
      folded("More options", this.#options.add(checkOptions.slice(2))),
    );
    this.#asFile.addEventListener("change", () => {
      this.#showFile(this.#asFile.checked ? this.#scenario.value || this.#keysAsFile() : undefined);
    });
    byId("keys").addEventListener("input", () => {
      this.#scenario.value = "";
    });
    this.#log.addEventListener("input", () => {
      this.#files = this.#log.value.trim() ? { [PASTED_FILE]: this.#log.value } : {};
      byId("file-names").textContent = "";
    });
  }

  get preset(): Preset {
    const file = this.#asFile.checked ? this.#scenario.value : undefined;
    return { values: { ...this.#shotValues, ...this.#options.values }, file };
  }

  set preset({ values, file }: Preset) {
    for (const group of byId("inputs").querySelectorAll("details")) {
      group.open = false;
    }
    this.#keys.values = values;
    this.#options.values = values;
    this.#units.value = values.units === "imperial" ? "imperial" : "metric";
    this.#scenario.value = "";
    this.#showFile(file);
  }

  get scenarioText(): string {
    return this.#asFile.checked ? this.#scenario.value : this.#keysAsFile();
  }

  get hasShot(): boolean {
    return this.scenarioText.trim() !== "";
  }

  /** A file that the shot names, such as a drag curve, is no log. */
  get logNames(): string[] {
    const named = [...this.scenarioText.matchAll(/^\s*(?:drag|model)\s*=\s*(.*\S)/gim)];
    return Object.keys(this.#files).filter((name) => !named.some(([, value]) => value === name));
  }

  set files(files: Files) {
    const [first = "", ...others] = Object.values(files);
    const text =
      typeof first === "string"
        ? first
        : new TextDecoder().decode(first.subarray(0, MOST_SHOWN_BYTES));
    const showable = others.length === 0 && first.length < MOST_SHOWN_BYTES && !text.includes("\0");
    this.#files = files;
    this.#log.value = showable ? text : "";
    byId("file-names").textContent = Object.keys(files).join(", ");
  }

  /** A command on the shot. */
  job(command: string, ...more: string[]): Job {
    const inFile = this.#asFile.checked && this.hasShot;
    return {
      words: [command, ...(inFile ? [SCENARIO_FILE] : []), ...wordsOf(this.#shotValues), ...more],
      files: { ...this.#files, ...(inFile && { [SCENARIO_FILE]: this.scenarioText }) },
    };
  }

  checkJob(): Job {
    const logs = this.logNames.flatMap((name) => ["--log", name.replace(/^-/, "./-")]);
    return this.job("check", ...logs, ...wordsOf(this.#options.values));
  }

  /** Puts the program's message at the field that it starts by naming, if there is one. */
  blame(message: string): void {
    const [, name = "", cause = ""] = /^(?:--)?([\w.-]+):\s*(.*)/s.exec(message) ?? [];
    const key = this.#keys.input(name);
    const input = this.#options.input(name) ?? key;
    if (this.#asFile.checked && (key || name === SCENARIO_FILE)) {
      showError(this.#scenario, message);
    } else if (input) {
      showError(input, cause);
    }
  }

  get #shotValues(): Values {
    const units = this.#units.value;
    return {
      ...(!this.#asFile.checked && this.#keys.values),
      ...(units !== "metric" && { units }),
    };
  }

  #keysAsFile(): string {
    return Object.entries(this.#keys.values)
      .map(([name, value]) => `${name} = ${value}\n`)
      .join("");
  }

  #showFile(text: string | undefined): void {
    this.#asFile.checked = text !== undefined;
    this.#scenario.value = text ?? this.#scenario.value;
    byId("keys").hidden = this.#asFile.checked;
    byId("file-editor").hidden = !this.#asFile.checked;
  }
}
