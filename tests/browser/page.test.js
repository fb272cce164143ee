// Drives pages of invented changelogs in a headless browser. It needs `cargo build`, and `chromium` on PATH or, with
// BROWSER=firefox, `firefox-esr`. BROWSER_PATH names the program instead.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium, firefox } from "playwright-core";

const root = fileURLToPath(new URL("../..", import.meta.url));
const binary = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "debug/relhist");
const folder = mkdtempSync(join(tmpdir(), "relhist-page-"));
const relhist = (...words) => execFileSync(binary, words, { cwd: folder, env: {}, stdio: "pipe" });

const MARKUP = "</script><img src=x onerror=alert(1)>";
const CHANGELOG = `
## 1.10.0 - 2025-03-01
- Fix the late leak. ([#5](https://example.org/pull/5), @dev-a) [SIG Node]
- Fix \`${MARKUP}\` in titles. ([#6](javascript:alert(2)), @dev-b) [SIG Network]
## 1.10.0-rc.1 - 2025-02-20
- Fix a slow horn. ([#4](https://example.org/pull/4), @dev-b) [SIG Network and Node]
## 1.9.0 - 2025-01-10
- Add a slow dimmer, and deprecate the gong. ([#3](https://example.org/pull/3), @dev-a) [SIG Node]
- Fix a slow start of the lamplighter. ([#2](https://example.org/pull/2), @dev-a) [SIG Storage]
## 1.0.0 - 2024-11-01
- Add the lamp. ([#1](https://example.org/pull/1), @dev-a) [SIG Node]
`;
const PLAN = ["upgrade-plan", "--from", "1.0.0", "--to", "1.10.0"];

const isFirefox = process.env.BROWSER === "firefox";
let browser;

before(async () => {
  writeFileSync(join(folder, "CHANGELOG.md"), CHANGELOG);
  relhist("ingest", "CHANGELOG.md", "--project", "demo");
  const program = isFirefox ? "firefox-esr" : "chromium";
  const onPath = process.env.PATH.split(delimiter).map((place) => join(place, program)).find(existsSync);
  const executablePath = process.env.BROWSER_PATH ?? onPath;
  assert.ok(executablePath, `install ${program}, or give its path in BROWSER_PATH`);
  browser = await (isFirefox
    // Its driver cannot set the colour scheme of one page, so all are dark.
    ? firefox.launch({ executablePath, channel: "moz-firefox", firefoxUserPrefs: { "ui.systemUsesDarkTheme": 1 } })
    : chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] }));
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

/** Runs `check` on a query's page, after any `edit` of its HTML, and fails on any console error, dialog or request. */
async function onPage(query, { edit = (html) => html, ...options }, check) {
  const file = join(folder, "page.html");
  writeFileSync(file, edit(relhist("query", ...query, "--format", "html").toString()));
  const address = pathToFileURL(file).href;
  const page = await browser.newPage({ offline: true, ...options });
  page.setDefaultTimeout(15_000);
  const faults = [];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.url().startsWith(address) || faults.push(request.url()));
  await page.goto(address);
  try {
    await check(page);
  } finally {
    await page.close();
  }
  assert.deepEqual(faults, []);
}

const shownRefs = (page) => page.locator(".refs a:visible").allTextContents();
const column = (page, section, number) => page.locator(`#${section} td:nth-child(${number})`).allTextContents();

test("words, kind and SIG narrow the rows together", () =>
  onPage(PLAN, {}, async (page) => {
    await page.getByRole("searchbox").fill("SLOW a");
    assert.deepEqual(await shownRefs(page), ["#3", "#2", "#4"]);
    await page.getByLabel("sigs").selectOption("node");
    assert.deepEqual(await shownRefs(page), ["#3", "#4"]);
    await page.getByLabel("kind").selectOption("fix");
    assert.deepEqual(await shownRefs(page), ["#4"]);
    assert.equal(await page.locator("nav a[href='#fixes']").textContent(), "Fixes 1 of 4");
    assert.ok(await page.locator("#deprecated .no-match").isVisible());
    await page.getByRole("button", { name: "Clear" }).click();
    assert.deepEqual(await shownRefs(page), ["#3", "#2", "#4", "#5"]);
  }));

test("the keyboard sorts versions in version order, and back", () =>
  onPage(PLAN, {}, async (page) => {
    const ascending = ["1.9.0", "1.10.0-rc.1", "1.10.0", "1.10.0"];
    await page.locator("#fixes").getByRole("button", { name: "version" }).focus();
    for (const expected of [ascending, [...ascending].reverse(), ascending]) {
      await page.keyboard.press("Enter");
      assert.deepEqual(await column(page, "fixes", 1), expected);
    }
    assert.equal(await page.locator("[aria-sort]").count(), 0);
  }));

test("SQL with no header sorts numbers as numbers and gets filters", () =>
  onPage(["SELECT column1 AS n, column2 AS kind FROM (VALUES (10, 'fix'), (NULL, 'fix'), (-2.5, 'docs'), (9, 'fix'))"], {}, async (page) => {
    await page.getByRole("button", { name: "n", exact: true }).click();
    assert.deepEqual(await column(page, "result", 1), ["-2.5", "9", "10", ""]);
    await page.getByLabel("kind").selectOption("docs");
    assert.equal(await page.locator("tbody tr:visible").count(), 1);
  }));

test("a long table, of which only the rows in sight are laid out, still filters and sorts all", () =>
  onPage(["WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 600) SELECT i, 'A sentence that is long enough to be prose, number ' || i AS text FROM n"], {}, async (page) => {
    assert.equal(await page.locator(".long").count(), 1);
    await page.getByRole("searchbox").fill("number 59*");
    await page.getByRole("button", { name: "i", exact: true }).dblclick();
    assert.equal(await page.locator("output").textContent(), "11 of 600 rows");
    assert.equal(await page.locator("tbody tr:visible td").first().textContent(), "599");
  }));

test("a changelog's markup stays text", () =>
  onPage(PLAN, {}, async (page) => {
    assert.ok(await page.getByText(MARKUP).isVisible());
    assert.equal(await page.locator("img, a:not([href^='https://']):not([href^='#'])").count(), 0);
  }));

// Firefox's driver cannot turn scripts off.
const NO_SCRIPT = isFirefox ? { edit: (html) => html.replace("<script>", '<script type="text/plain">') } : { javaScriptEnabled: false };

test("without JavaScript every row shows, and no control that would do nothing", () =>
  onPage(PLAN, NO_SCRIPT, async (page) => {
    assert.deepEqual(await shownRefs(page), ["#3", "#2", "#4", "#5"]);
    assert.equal(await page.locator(":is(input, select, button):visible").count(), 0);
  }));

const rowsOf = (query) => JSON.parse(relhist("query", ...query, "--format", "json"));
const series = (count, columns) => `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT ${count}) SELECT ${columns} FROM n`;
const screen = (width) => ({ viewport: { width, height: 740 } });

test("a filter gives what its flag gives", () =>
  onPage(PLAN, {}, async (page) => {
    for (const [flag, label, value] of [["--sig", "sigs", "node"], ["--kind", "kind", "deprecation"], ["--mentions", null, "slow"]]) {
      await (label ? page.getByLabel(label).selectOption(value) : page.getByRole("searchbox").fill(value));
      const expected = rowsOf(["upgrade", ...PLAN.slice(1), flag, value]).map((row) => row.refs);
      assert.ok(expected.length > 0);
      assert.deepEqual((await shownRefs(page)).sort(), expected.sort(), flag);
      await page.getByRole("button", { name: "Clear" }).click();
    }
  }));

test("a word is whole, unless it ends in a star or is half typed", () =>
  onPage(["SELECT column1 AS text FROM (VALUES ('a race'), ('a racer'), ('with grace'), ('--short-names'), ('(--short)'))"], {}, async (page) => {
    for (const [words, expected] of [["race", ["a race"]], ["race*", ["a race", "a racer"]], ["rac", ["a race", "a racer"]], ["--short", ["(--short)"]], ["(", ["(--short)"]]]) {
      await page.getByRole("searchbox").fill(words);
      assert.deepEqual(await page.locator("td:visible").allTextContents(), expected, words);
    }
  }));

test("the address keeps the filter, for a shared link and for Back", () =>
  onPage(PLAN, {}, async (page) => {
    await page.getByRole("searchbox").fill("slow");
    await page.getByLabel("sigs").selectOption("storage");
    await page.locator("nav a[href='#fixes']").click();
    const shared = await page.evaluate(() => location.href);
    await page.getByRole("button", { name: "Clear" }).click();
    await page.evaluate(() => new Promise((done) => addEventListener("popstate", () => done()) ?? history.back()));
    assert.deepEqual(await shownRefs(page), ["#2"]);
    await page.goto(shared.split("?")[0]);
    await page.goto(shared);
    assert.deepEqual([await shownRefs(page), await page.getByRole("searchbox").inputValue()], [["#2"], "slow"]);
  }));

test("the view stays put while one types", () => {
  const section = (name) => `-- @section ${name}\n${series(80, `'Part ' || i || ' of the ${name} and its fittings' AS text`)};`;
  return onPage([["lamp", "horn", "bell"].map(section).join("\n")], screen(1280), async (page) => {
    await page.locator("nav a[href='#horn']").click();
    await page.evaluate(() => document.querySelector("input").focus({ preventScroll: true }));
    const top = () => page.locator("#horn").evaluate((section) => section.getBoundingClientRect().top);
    const before = await top();
    for (const key of "horn 7") {
      await page.keyboard.type(key);
      assert.ok(Math.abs((await top()) - before) < 2, `after ${key}: ${await top()}, not ${before}`);
    }
  });
});

test("every reference is a link, every badge is explained, and nothing shows that is meant for developers", async () => {
  await onPage(["top-authors"], {}, async (page) => {
    assert.deepEqual(await page.locator("td a").allTextContents(), ["#1", "#2", "#3", "#5", "#4"]);
    assert.equal(await page.locator("h2").count(), 0);
  });
  const report = "-- A `lamp`.\n-- @include change-list\n-- @role flag status=open\n-- @notice\nSELECT 'see `horn`';\n-- @section a\nSELECT 'Fix `wick`' AS text, 'likely' AS certainty, 'open' AS status";
  await onPage([report], {}, async (page) => {
    assert.match(await page.locator(".badges").innerText(), /^likely .*older series.*open .*both versions/s);
    assert.doesNotMatch((await page.locator("body").innerText()) + (await page.title()), /`/);
  });
});

test("the contents count changes, but not bars or the first few of a list", () =>
  onPage(["-- @section all\nSELECT 1;\n-- @section few\nSELECT 1 LIMIT 5;\n-- @section bars\n-- @chart bar a a\nSELECT 1 AS a"], {}, async (page) => {
    assert.deepEqual(await page.locator("nav .count").allTextContents(), ["1", "", ""]);
  }));

test("a change with two wordings counts once, also when it is filtered", () => {
  const rows = "SELECT column1 AS text, column2 AS change_id FROM (VALUES ('Fix the lamp', 1), ('Mend the lamp', 1), ('Fix the horn', 2))";
  return onPage([`-- @include change-list\n-- @section a\n${rows}`], {}, async (page) => {
    assert.equal(await page.locator("nav .count").textContent(), "2");
    await page.getByRole("searchbox").fill("lamp");
    assert.equal(await page.locator("nav .count").textContent(), "1 of 2");
  });
});

/** The texts that stick out of their cell, their chart or the screen. */
const clipped = (page) =>
  page.evaluate(async () => {
    document.querySelectorAll("details").forEach((details) => (details.open = true));
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    const isOutside = ({ left, right }, box) => right > left && (left < box.left - 1 || right > box.right + 1);
    const screen = { left: 0, right: document.documentElement.clientWidth };
    const sticksOut = (element) => {
      const text = document.createRange();
      text.selectNodeContents(element);
      const boxes = [element.closest("td, .figures div, figure"), element.closest(".rows, section")].map((it) => it.getBoundingClientRect());
      return [screen, ...boxes].some((box) => isOutside((element.matches("text") ? element : text).getBoundingClientRect(), box));
    };
    const isLaidOut = (element) => element.checkVisibility({ contentVisibilityAuto: true });
    return [...document.querySelectorAll("td, dd, svg text")].filter(isLaidOut).filter(sticksOut).map((element) => element.textContent);
  });

const COUNTS = ["changes", "breaking", "removals", "security", "advisories_fixed", "advisories_open"].map((name) => `i * 98765 AS ${name}`);
const WIDE = series(3, `'a-package-of-some-length' AS package, '10.20.30' AS version, ${COUNTS}, 'A note that is long enough to be prose' AS note`);
const LONG = series(600, "i * 987654321 AS number, 'A sentence that is long enough to be prose' AS text, 1000000 AS n");
const FIGURES = "-- @show figures\nSELECT 123456789012 AS large, 1 AS small";

for (const query of [PLAN, ["overview"], ["year-in-review", "--year", "2025"], ["digest"], ["releases"], [WIDE], [LONG], [FIGURES]]) {
  test(`nothing is cut off in ${query[0].slice(-30)}`, () =>
    onPage(query, {}, async (page) => {
      for (const width of [1280, 800, 390]) {
        await page.setViewportSize({ width, height: 740 });
        assert.deepEqual(await clipped(page), [], `at ${width}`);
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `at ${width}`);
      }
    }));
}

/** Where the glyphs of each text start and end across the page. Its box is larger, by an amount that each browser chooses. */
const inkOfEach = (texts) => texts.map((text) => {
  const [style, box] = [getComputedStyle(text), text.getBoundingClientRect()];
  const canvas = Object.assign(document.createElement("canvas").getContext("2d"), { font: `${style.fontSize} ${style.fontFamily}` });
  const glyphs = canvas.measureText(text.textContent);
  const isTurned = style.writingMode.startsWith("vertical");
  const across = box.width && (isTurned ? glyphs.actualBoundingBoxAscent + glyphs.actualBoundingBoxDescent : glyphs.width);
  return { left: (box.left + box.right - across) / 2, right: (box.left + box.right + across) / 2 };
});

test("each bar has its label and its place, and the highest its value", () =>
  onPage([`-- @chart bar series changes\n${series(26, "'1.' || i AS series, nullif(i, 9) * 37 AS changes")}`], {}, async (page) => {
    for (const width of [1280, 390]) {
      await page.setViewportSize({ width, height: 740 });
      const labels = await page.locator("text.name").evaluateAll(inkOfEach);
      const gaps = labels.slice(1).map((label, index) => label.left - labels[index].right);
      assert.ok(labels.every((label) => label.right > label.left) && gaps.every((gap) => gap >= 1), `at ${width}: ${gaps}`);
      assert.deepEqual([labels.length, await page.locator("rect").count(), await page.locator("text.value").allTextContents()], [26, 25, ["962"]]);
    }
  }));

test("a phone has a way back to the contents", () =>
  onPage(PLAN, screen(390), async (page) => {
    await page.locator("nav a[href='#lost']").click();
    await page.getByRole("link", { name: "Contents" }).click();
    assert.ok(Math.abs((await page.locator("nav").boundingBox()).y) < 40);
  }));

test("a page is dark where the reader is, but not on paper", () =>
  onPage(PLAN, { colorScheme: "dark" }, async (page) => {
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.notEqual(await background(), "rgb(255, 255, 255)");
    // Firefox's driver cannot pretend to print, so there the rules for paper are turned on.
    const asOnPaper = () => [...document.styleSheets[0].cssRules].find((rule) => rule.conditionText === "print").media.appendMedium("all");
    await (isFirefox ? page.evaluate(asOnPaper) : page.emulateMedia({ media: "print" }));
    assert.equal(await background(), "rgb(255, 255, 255)");
  }));
