// The page: what each thing that the user does leads to.
import type { Files } from "../runtime/process.ts";
import { announce, button, byId, element } from "./dom.ts";
import { EXAMPLES, type Example, type View } from "./examples.ts";
import { clearErrors } from "./fields.ts";
import { Inputs, PASTED_FILE, wordsOf } from "./inputs.ts";
import {
  type Context,
  codeChoices,
  codePanel,
  enginesPanel,
  type Panel,
  referencePanel,
  verdictPanel,
} from "./panels.ts";
import type { Assets } from "./protocol.ts";
import { Runner } from "./runner.ts";

const MOST_FILE_BYTES = 256 * 1024 * 1024;

const assets = JSON.parse(byId("assets").textContent ?? "") as Assets;
const inputs = new Inputs(assets);
const runner = new Runner(assets);
const context: Context = { inputs, runner };
const results = byId("results");
const form = byId("inputs");

let view: View = "check";
/** The form still holds an example, which must not judge the user's own log. */
let showsExample = false;

function setView(chosen: View): void {
  view = chosen;
  document.body.dataset.view = view;
  for (const tab of document.querySelectorAll<HTMLElement>("nav button")) {
    tab.ariaCurrent = tab.dataset.view === view ? "page" : null;
  }
}

function setBusy(busy: boolean, status: string): void {
  results.ariaBusy = busy ? "true" : null;
  byId("stop").hidden = !busy;
  announce(status, busy);
}

/** The part after # never leaves the browser. It holds no log. */
function writeLink(): void {
  const { values, file } = inputs.preset;
  const link = new URLSearchParams({ view, ...values, ...(file && { file }) });
  history.replaceState(null, "", `#${link}`);
}

function readLink(): void {
  const values = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  showsExample = false;
  inputs.preset = { values, file: values.file };
  setView(values.view === "shot" ? "shot" : "check");
  void refresh();
}

/** Shows the panels in turn, in place of the old ones from `first` on, as far as one that fails. */
async function show(makers: ((context: Context) => Promise<Panel>)[], first = 0): Promise<void> {
  const focused = document.activeElement;
  runner.stop();
  clearErrors();
  const stale = [...results.children].slice(first);
  for (const old of stale) {
    old.classList.add("stale");
  }
  setBusy(true, "Working…");
  try {
    for (const make of makers) {
      const { view: made, failure } = await make(context);
      results.insertBefore(made, stale[0] ?? null);
      stale.shift()?.remove();
      if (failure !== undefined && make === makers[0] && first === 0) {
        inputs.blame(failure);
        break;
      }
    }
  } catch (error) {
    results.replaceChildren(
      element("p", { class: "problem" }, `This browser cannot run ballref: ${error}`),
    );
  }
  finish(results.querySelector(".problem, .verdict")?.textContent ?? "");
  if (focused instanceof HTMLElement && document.activeElement === document.body) {
    focused.focus({ preventScroll: true });
  }
}

function finish(summary: string, status = ""): void {
  for (const old of results.querySelectorAll(".stale")) {
    old.remove();
  }
  setBusy(false, status);
  byId("summary").textContent = summary;
}

function refresh(): Promise<void> {
  writeLink();
  if (view === "check") {
    return show(inputs.logNames.length > 0 ? [verdictPanel] : []);
  }
  return show(inputs.hasShot ? [referencePanel, enginesPanel, codePanel] : []);
}

/** On a phone the results lie below the form. */
function refreshAndLook(): void {
  void refresh();
  const { top } = byId("output").getBoundingClientRect();
  if (top > innerHeight / 2) {
    byId("output").scrollIntoView();
  }
}

function loadExample(example: Example): void {
  const name = example.log?.split("/").at(-1);
  inputs.preset = { values: example.values, file: assets.examples[example.scenario ?? ""] };
  inputs.files = name && example.log ? { [name]: assets.examples[example.log] ?? "" } : {};
  showsExample = true;
  refreshAndLook();
}

function forgetExample(): void {
  if (showsExample) {
    inputs.preset = { values: {} };
    inputs.files = {};
  }
  showsExample = false;
}

/** A file that ends in .ini is the scenario. */
async function takeFiles(chosen: readonly File[]): Promise<void> {
  const large = chosen.find((file) => file.size > MOST_FILE_BYTES);
  if (large) {
    throw new Error(`${large.name} is larger than ${MOST_FILE_BYTES / 1024 / 1024} MB`);
  }
  const scenario = chosen.find((file) => /\.ini$/i.test(file.name));
  const logs: Files = {};
  for (const file of chosen.filter((other) => other !== scenario)) {
    logs[file.name] = new Uint8Array(await file.arrayBuffer());
  }
  forgetExample();
  if (scenario) {
    inputs.preset = { ...inputs.preset, file: await scenario.text() };
  }
  if (Object.keys(logs).length > 0) {
    inputs.files = logs;
  }
  setView(inputs.logNames.length > 0 ? "check" : "shot");
  refreshAndLook();
}

function takeText(text: string): void {
  forgetExample();
  inputs.files = { [PASTED_FILE]: text };
  setView("check");
  refreshAndLook();
}

function take(files: FileList | null | undefined, text = ""): void {
  if (files?.length) {
    takeFiles([...files]).catch((error: Error) => {
      runner.stop();
      results.replaceChildren(
        element("p", { class: "problem" }, `It cannot be read: ${error.message}`),
      );
      finish(results.textContent ?? "");
    });
  } else if (text.trim()) {
    takeText(text);
  }
}

function listenForLogs(): void {
  const picker = byId<HTMLInputElement>("files");
  const log = byId<HTMLTextAreaElement>("log");
  const dragging = (on: boolean) => (event: Event) => {
    event.preventDefault();
    document.body.classList.toggle("dragging", on);
  };

  byId("choose").addEventListener("click", () => picker.click());
  picker.addEventListener("change", (event) => {
    event.stopPropagation();
    take(picker.files);
    picker.value = "";
  });
  addEventListener("dragover", dragging(true));
  addEventListener("dragleave", dragging(false));
  addEventListener("drop", (event) => {
    dragging(false)(event);
    take(event.dataTransfer?.files, event.dataTransfer?.getData("text"));
  });
  // Several lines are a new log, wherever they are pasted but in the scenario.
  addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text") ?? "";
    const isLog = text.trim().includes("\n") || (event.target === log && !log.value);
    if (event.target !== byId("scenario") && (isLog || event.clipboardData?.files.length)) {
      event.preventDefault();
      take(text ? null : event.clipboardData?.files, text);
    }
  });
}

function listenToControls(): void {
  form.addEventListener("input", ({ target }) => {
    showsExample &&= target === byId("units");
  });
  form.addEventListener("change", refresh);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    refreshAndLook();
  });
  byId("clear").addEventListener("click", () => {
    showsExample = true;
    forgetExample();
    void refresh();
  });
  byId("stop").addEventListener("click", () => {
    runner.stop();
    finish("", "Stopped.");
  });
  for (const choice of Object.values(codeChoices)) {
    choice.addEventListener("change", () => show([codePanel], results.children.length - 1));
  }
  for (const tab of document.querySelectorAll<HTMLElement>("nav button")) {
    tab.addEventListener("click", () => {
      setView(tab.dataset.view as View);
      results.replaceChildren();
      void refresh();
    });
  }
  for (const example of EXAMPLES) {
    const load = button(example.label, () => loadExample(example));
    load.dataset.only = example.view;
    byId("examples").append(load);
  }
  addEventListener("hashchange", readLink);
}

/** A browser compiles each function when it is first called. This spares the first drop that wait. */
function warmUp(): void {
  for (const { log, scenario = "", values } of EXAMPLES.filter((example) => example.log)) {
    const files = { log: assets.examples[log ?? ""] ?? "", shot: assets.examples[scenario] ?? "" };
    const words = ["check", "shot", "--log", "log", "--plot", "log.svg", ...wordsOf(values)];
    runner.run({ words, files }).catch(() => {});
  }
}

listenForLogs();
listenToControls();
readLink();
warmUp();
