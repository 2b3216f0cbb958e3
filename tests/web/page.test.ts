// The page's main jobs, in Chromium, opened from the disk with no network.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { chromium, type Page } from "playwright-core";
import { native, newFolder, read, source, spawn, UNITY_LOG, UNITY_SCENARIO } from "./support.ts";

const PAGE = source("build/web/index.html");
const ADDRESS = pathToFileURL(PAGE).href;
const RIFLE = "#view=shot&drag=G7&bc=0.243&speed=800m/s&range=1000m";
const PATIENCE_MS = 120_000;

const browser = chromium.launch({
  executablePath: process.env.CHROMIUM ?? spawn("sh", ["-c", "command -v chromium"]).stdout.trim(),
  args: ["--disable-gpu", "--disable-quic"],
});
after(async () => (await browser).close());

/** Each test also fails on any request, error or refusal by the page's policy. */
function pageTest(name: string, link: string, body: (page: Page) => Promise<void>): void {
  test(name, async () => {
    const context = await (await browser).newContext({ offline: true });
    const page = await context.newPage();
    const troubles: string[] = [];
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => troubles.push(error.message));
    page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
    context.on("request", (request) => {
      if (!request.url().startsWith(ADDRESS) && !/^(blob|data):/.test(request.url())) {
        troubles.push(request.url());
      }
    });
    try {
      await page.goto(ADDRESS + link);
      await body(page);
      assert.deepEqual(troubles, []);
    } finally {
      await context.close();
    }
  });
}

async function shown(page: Page): Promise<string> {
  await page.waitForSelector("#results:not([aria-busy]) > *");
  return page.innerText("#results");
}

const press = (page: Page, name: string): Promise<void> =>
  page.getByRole("button", { name, exact: true }).first().click();

async function saved(page: Page, name: string): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return read(await download.path());
}

/** Of a drop or a paste. It returns once the page has shown its answer. */
async function give(
  page: Page,
  event: "drop" | "paste",
  files: Record<string, Buffer>,
  text = "",
): Promise<string> {
  const contents = Object.entries(files).map(([name, bytes]) => ({ name, bytes: [...bytes] }));
  await page.evaluate(
    ({ event, contents, text }) => {
      const data = new DataTransfer();
      data.setData("text", text);
      for (const { name, bytes } of contents) {
        data.items.add(new File([new Uint8Array(bytes)], name));
      }
      document.getElementById("results")?.replaceChildren();
      dispatchEvent(
        event === "drop"
          ? new DragEvent(event, { dataTransfer: data })
          : new ClipboardEvent(event, { clipboardData: data }),
      );
    },
    { event, contents, text },
  );
  return shown(page);
}

const wordsOf = (text: string): string => text.split(/\s+/).join(" ").trim();

test("it is at most 2 MB gzipped", () => {
  assert.ok(gzipSync(readFileSync(PAGE)).length <= 2e6);
});

pageTest("one click gives the native verdict, causes and fix, and a plot", "", async (page) => {
  await press(page, "Bullets that land low");
  await shown(page);
  const { stdout } = native(["check", UNITY_SCENARIO, "--log", UNITY_LOG, "--axes", "unity"]);
  assert.equal(wordsOf(await page.innerText(".report")), wordsOf(stdout));
  assert.match(await page.innerText(".verdict.fail"), /^FAIL/);
  await page.locator("figure img").evaluate((image: HTMLImageElement) => image.decode());
});

pageTest("every example has a result", "", async (page) => {
  for (const view of ["check", "shot"]) {
    await page.click(`nav [data-view=${view}]`);
    for (const example of await page.locator(`#examples [data-only=${view}]`).all()) {
      await example.click();
      await shown(page);
      assert.deepEqual(await page.locator(".problem").allInnerTexts(), []);
    }
  }
});

pageTest(
  "a dropped log needs no scenario, and an example's does not judge it",
  "",
  async (page) => {
    await press(page, "Bullets that land low");
    await shown(page);
    const fromWindows = Buffer.from(`\ufeff${read(UNITY_LOG).replaceAll("\n", "\r\n")}`);
    assert.match(
      await give(page, "drop", { "mine.csv": fromWindows }),
      /No shot is described.*semi-implicit at 50 Hz/s,
    );
  },
);

pageTest("a pasted card asks for its shot, and is judged by a dropped one", "", async (page) => {
  const card = source("tests/corpus/cards/jrf-calm");
  await give(page, "paste", {}, read(`${card}.csv`));
  assert.equal(await page.getAttribute("#key-drag", "aria-invalid"), "true");
  assert.match(
    await give(page, "drop", { "shot.ini": readFileSync(`${card}.ini`) }),
    /PASS.*worst miss/s,
  );
});

pageTest("the form has the table's keys, and shows an error at its field", RIFLE, async (page) => {
  const keys = native(["help", "keys"])
    .stdout.replace(/## Scene[^#]*/, "")
    .match(/(?<=^\| `)[\w-]+/gm);
  assert.deepEqual((await page.locator("#keys label").allTextContents()).sort(), keys?.sort());
  await page.fill("#key-speed", "800");
  await page.keyboard.press("Enter");
  await shown(page);
  assert.match(await page.innerText("#key-speed-error"), /needs a unit/);
  assert.equal(await page.locator("figure").count(), 0);
});

pageTest(
  "a shot typed by keyboard is in the link, which gives the same result",
  "#view=shot",
  async (page) => {
    await page.focus("#key-drag");
    await page.keyboard.type("G7");
    for (const value of ["0.243", "", "", "800 m/s", "", "", "500 m"]) {
      await page.keyboard.press("Tab");
      await page.keyboard.type(value);
    }
    await page.keyboard.press("Enter");
    const result = await shown(page);
    assert.match(result, /Published tables: pass.*Per-tick model.*godot4.*class Ballistics/s);
    const link = page.url();
    await page.goto("about:blank");
    await page.goto(link);
    assert.equal(await shown(page), result);
  },
);

pageTest(
  "the scenario, the code, the figure and the commands can be taken away",
  RIFLE,
  async (page) => {
    const cwd = newFolder();
    await shown(page);
    await page.selectOption("#language", { label: "GDScript (Godot 4)" });
    await shown(page);
    writeFileSync(join(cwd, "saved.ini"), await saved(page, "Save scenario"));
    const commands = await page.locator(".command").allInnerTexts();
    const outputs = commands.map((line) =>
      spawn("sh", ["-c", line.replace("ballref", '"$BALLREF"')], { cwd }),
    );

    assert.deepEqual(
      outputs.map(({ status }) => status),
      [0, 0, 0],
    );
    assert.equal(native(["run", "saved.ini"], { cwd }).stdout, outputs[0]?.stdout);
    assert.equal(await saved(page, "Save code"), read(join(cwd, "ballistics.gd")));
    assert.match(await saved(page, "Save figure"), /<svg.*<\/svg>/s);
    assert.equal(JSON.parse(await saved(page, "Save JSON")).rows.at(-1).range_m, 1000);
  },
);

pageTest("long work can be stopped, and the page then works", "", async (page) => {
  await page.goto(`${ADDRESS}${RIFLE}&tick-rate=100kHz&substeps=50`);
  await press(page, "Stop");
  assert.equal(await page.getAttribute("#results", "aria-busy"), null);
  await press(page, "An arrow");
  assert.match(await shown(page), /Launch: 60/);
});

pageTest(
  "users' text stays text",
  `#view=shot&drag=${encodeURIComponent("<u>G7</u>")}`,
  async (page) => {
    assert.match(await shown(page), /<u>G7</);
    await press(page, "Clear");
    const name = "<u>it's $HOME.csv";
    assert.match(await give(page, "drop", { [name]: readFileSync(UNITY_LOG) }), /PASS/);
    assert.equal(await page.locator("u").count(), 0);
    const words = spawn("sh", ["-c", `printf '%s\\n' ${await page.innerText(".command")}`]).stdout;
    assert.ok(words.split("\n").includes(name));
  },
);

pageTest("on a phone nothing but a table scrolls sideways", RIFLE, async (page) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await shown(page);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

pageTest("each of several dropped logs has its verdict", "", async (page) => {
  const files = {
    "before.csv": readFileSync(UNITY_LOG),
    "after.csv": readFileSync(source("examples/unity-shot-fixed.csv")),
    "shot.ini": readFileSync(UNITY_SCENARIO),
  };
  await page.fill("#key-axes", "unity");
  assert.match(await give(page, "drop", files), /before\.csv.*FAIL.*after\.csv.*PASS/s);
  assert.equal(await page.locator(".problem").count(), 0);
});
