// Drives pages of invented changelogs in headless Chromium. It needs `cargo build`, and `chromium` on PATH or in CHROMIUM.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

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
- Add a slow dimmer. ([#3](https://example.org/pull/3), @dev-a) [SIG Node]
- Fix a slow start. ([#2](https://example.org/pull/2), @dev-a) [SIG Storage]
## 1.0.0 - 2024-11-01
- Add the lamp. ([#1](https://example.org/pull/1), @dev-a) [SIG Node]
`;
const PLAN = ["upgrade-plan", "--from", "1.0.0", "--to", "1.10.0"];

let browser;

before(async () => {
  writeFileSync(join(folder, "CHANGELOG.md"), CHANGELOG);
  relhist("ingest", "CHANGELOG.md", "--project", "demo");
  const onPath = process.env.PATH.split(delimiter).map((place) => join(place, "chromium")).find(existsSync);
  const executablePath = process.env.CHROMIUM ?? onPath;
  assert.ok(executablePath, "install chromium, or give its path in CHROMIUM");
  browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

/** Runs `check` on a query's page, and fails on any console error, dialog or request. */
async function onPage(query, options, check) {
  relhist("query", ...query, "-o", "page.html");
  const address = pathToFileURL(join(folder, "page.html")).href;
  const page = await browser.newPage({ offline: true, ...options });
  const faults = [];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.url() === address || faults.push(request.url()));
  await page.goto(address);
  await check(page);
  await page.close();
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
    assert.ok(await page.locator("#features .no-match").isVisible());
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
    await page.getByRole("searchbox").fill("number 59");
    await page.getByRole("button", { name: "i", exact: true }).dblclick();
    assert.equal(await page.locator("output").textContent(), "16 of 600 rows");
    assert.equal(await page.locator("tbody tr:visible td").first().textContent(), "599");
  }));

test("a changelog's markup stays text", () =>
  onPage(PLAN, {}, async (page) => {
    assert.ok(await page.getByText(MARKUP).isVisible());
    assert.equal(await page.locator("img, a:not([href^='https://']):not([href^='#'])").count(), 0);
  }));

test("without JavaScript every row shows, and no control that would do nothing", () =>
  onPage(PLAN, { javaScriptEnabled: false }, async (page) => {
    assert.deepEqual(await shownRefs(page), ["#3", "#2", "#4", "#5"]);
    assert.equal(await page.locator(":is(input, select, button):visible").count(), 0);
  }));

for (const query of [PLAN, ["overview"], ["digest"]]) {
  test(`${query[0]} fits a phone, and is dark where the reader is`, () =>
    onPage(query, { viewport: { width: 360, height: 740 }, colorScheme: "dark" }, async (page) => {
      const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
      assert.notEqual(await background(), "rgb(255, 255, 255)");
      await page.emulateMedia({ media: "print" });
      assert.equal(await background(), "rgb(255, 255, 255)");
    }));
}
