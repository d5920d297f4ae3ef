// Opens pages that rulesim has written, in a real browser. `run` sets RULESIM and CHROMIUM.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

export const folder = mkdtempSync(join(tmpdir(), "rulesim-player-"));
let browser;

before(async () => {
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

/** Writes a replay, and opens it as `withPage` does. */
export async function withReplay(args, drive, { status = 0, ...options } = {}) {
  await withPage(writeReplay(args, status), drive, options);
}

export function writeReplay(args, status = 0) {
  const file = join(folder, "replay.html");
  const written = spawnSync(process.env.RULESIM, ["replay", ...args, "-o", file], { encoding: "utf8" });
  assert.equal(written.status, status, written.stderr);
  return file;
}

/** The arguments of `replay` for some rules and their input. */
export function program(rules, input = "") {
  const files = ["program.rules", "program.in"].map((name) => join(folder, name));
  writeFileSync(files[0], rules);
  writeFileSync(files[1], input);
  return files;
}

export const DESKTOP = { viewport: { width: 1440, height: 900 } };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

/** Makes a test for each size of screen, whose options it is given. */
export function testAtBothSizes(name, body) {
  test(`${name}, on a desktop`, () => body(DESKTOP));
  test(`${name}, on a phone`, () => body(PHONE));
}

/** Brings a pane into view, where there is room for only one: `why`, `steps`, `rules` or `values`. */
export async function showPane(page, name) {
  if (await page.isVisible("#tabs")) await page.click(`#tabs [value=${name}]`);
  await painted(page);
}

/** Opens a page, and holds it to making no request and logging nothing but so many `errors`. */
export async function withPage(
  file,
  drive,
  { ready = "#position:not(:empty)", address = "", errors = 0, ...options } = {},
) {
  const page = await browser.newPage({
    viewport: { width: 1280, height: 760 },
    offline: true,
    locale: "en-US",
    ...options,
  });
  const problems = [];
  page.on("console", (message) => problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => /^(file|data):/.test(request.url()) || problems.push(request.url()));
  try {
    await page.goto(pathToFileURL(file).href + address);
    await page.waitForSelector(ready);
    await painted(page);
    await drive(page);
  } finally {
    await page.close();
    assert.equal(problems.length, errors, problems.join("\n"));
  }
}

export function painted(page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await painted(page);
}

export const fixture = (name) => [`tests/traces/${name}.rules`, `tests/traces/${name}.in`];
export const forest = ["forest", "tests/traces/forest.in"];
export const frame = async (page) => Number(await page.inputValue("#scrubber"));
export const lastFrame = async (page) => Number(await page.getAttribute("#scrubber", "max"));
export const box = (page, selector) => page.locator(selector).boundingBox();
export const picture = (page) => page.evaluate(() => document.getElementById("board").toDataURL());

export async function hoverOverMiddle(page, across = 0, down = 0) {
  const { x, y, width, height } = await page.locator("#board").boundingBox();
  await page.mouse.move(x + width / 2 + across, y + height / 2 + down);
  return page.innerText("#tooltip");
}
