// The results: a panel for each command, with what can be taken away from it.
import { button, type Child, copyButton, element, save } from "./dom.ts";
import { type Inputs, SCENARIO_FILE } from "./inputs.ts";
import { EXIT_CHECK_FAILED, type Job, type Outcome } from "./protocol.ts";
import { report } from "./report.ts";
import type { Runner } from "./runner.ts";

export interface Context {
  inputs: Inputs;
  runner: Runner;
}

/** Without a result, `failure` is the program's message. */
export interface Panel {
  view: HTMLElement;
  failure?: string;
}

const LANGUAGES = [
  { to: "csharp", label: "C# (Unity)", file: "Ballistics.cs" },
  { to: "gdscript", label: "GDScript (Godot 4)", file: "ballistics.gd" },
  { to: "cpp", label: "C++ (Unreal)", file: "Ballistics.h" },
  { to: "lua", label: "Lua (Roblox)", file: "Ballistics.lua" },
  { to: "javascript", label: "JavaScript", file: "ballistics.mjs" },
] as const;

/** The choices of the code's panel outlive it. */
export const codeChoices = {
  language: element(
    "select",
    { id: "language" },
    ...LANGUAGES.map(({ label }) => element("option", {}, label)),
  ),
  within: element("input", { id: "code-within", type: "text", value: "1cm", size: "6" }),
};

const extended = (job: Job, ...words: string[]): Job => ({
  ...job,
  words: [...job.words, ...words],
});

/** Double quotes suit sh, PowerShell and cmd alike, unless the word holds what a shell expands. */
function quoted(word: string): string {
  if (/^[\w./:=+-]+$/.test(word)) {
    return word;
  }
  return /["$`\\!]/.test(word) ? `'${word.replaceAll("'", "'\\''")}'` : `"${word}"`;
}

const messageOf = (outcome: Outcome): string => outcome.stderr.replace(/^ballref: /gm, "").trim();

function takeaway(job: Job, ...buttons: HTMLElement[]): HTMLElement {
  const command = ["ballref", ...job.words].map(quoted).join(" ");
  // A line breaks only between options.
  const parts = command
    .split(/( )(?=--)/)
    .map((part) => (part === " " ? part : element("span", {}, part)));
  return element(
    "div",
    { class: "takeaway" },
    element("pre", { class: "command" }, ...parts),
    element(
      "div",
      { class: "actions" },
      copyButton("Copy command", () => command),
      ...buttons,
    ),
  );
}

function panel(heading: Child[], outcome: Outcome, content: () => Child[]): Panel {
  const message = messageOf(outcome);
  const view = element(
    "section",
    { class: "panel" },
    element("div", { class: "heading" }, ...heading),
  );
  if (message) {
    view.append(element("p", outcome.status ? { class: "problem" } : { class: "muted" }, message));
  }
  if (!outcome.stdout) {
    return outcome.status > EXIT_CHECK_FAILED || message ? { view, failure: message } : { view };
  }
  view.append(...content());
  return { view };
}

/** A figure is an image, in which nothing can run. */
function figure(svg: string, title: string): HTMLElement {
  const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  return element("figure", {}, element("img", { src, alt: `Plot: ${title}` }));
}

async function plotted(
  { runner }: Context,
  heading: Child[],
  job: Job,
  ...buttons: HTMLElement[]
): Promise<Panel> {
  const [command = ""] = job.words;
  const picture = `${command}-plot.svg`;
  const drawing = extended(job, "--plot", picture);
  const outcome = await runner.run(drawing);
  const svg = new TextDecoder().decode(outcome.files[picture]);
  const saveJson = async (): Promise<void> =>
    save(`${command}.json`, (await runner.run(extended(job, "--format", "json"))).stdout);

  return panel(heading, outcome, () => [
    report(outcome.stdout),
    ...(svg ? [figure(svg, `the result of ${command}`)] : []),
    takeaway(
      drawing,
      ...(svg ? [button("Save figure", () => save(picture, svg))] : []),
      button("Save JSON", saveJson),
      ...buttons,
    ),
  ]);
}

const title = (text: string): HTMLElement => element("h2", {}, text);

function shotButtons({ scenarioText }: Inputs): HTMLElement[] {
  return [
    button("Save scenario", () => save(SCENARIO_FILE, scenarioText)),
    copyButton("Copy link", () => location.href),
  ];
}

export function verdictPanel(context: Context): Promise<Panel> {
  const { inputs } = context;
  const basis = inputs.hasShot
    ? "against the shot that is described"
    : "No shot is described, so this says what the log does, not whether it should.";
  const heading = [title("Verdict"), element("span", { class: "muted" }, basis)];
  return plotted(
    context,
    heading,
    inputs.checkJob(),
    ...(inputs.hasShot ? shotButtons(inputs) : []),
  );
}

export function referencePanel(context: Context): Promise<Panel> {
  const { inputs } = context;
  return plotted(
    context,
    [title("The reference and its two checks")],
    inputs.job("run"),
    ...shotButtons(inputs),
  );
}

export function enginesPanel(context: Context): Promise<Panel> {
  const job = context.inputs.job("compare", "--models", "engines", "--show", "misses");
  return plotted(context, [title("The engines side by side")], job);
}

export async function codePanel({ inputs, runner }: Context): Promise<Panel> {
  const { language, within } = codeChoices;
  const { to, file } = LANGUAGES[language.selectedIndex] ?? LANGUAGES[0];
  const job = inputs.job("export", "--to", to, ...(within.value ? ["--within", within.value] : []));
  const outcome = await runner.run(job);
  const choices = element(
    "div",
    { class: "actions" },
    element("label", { class: "switch" }, "Language", language),
    element("label", { class: "switch" }, "Within", within),
  );
  return panel([title("Code for your game"), choices], outcome, () => [
    element("pre", { class: "code", tabindex: "0" }, outcome.stdout),
    takeaway(
      extended(job, "--output", file),
      button("Save code", () => save(file, outcome.stdout)),
      copyButton("Copy code", () => outcome.stdout),
    ),
  ]);
}
