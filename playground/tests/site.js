// Serves dist/ below the root of a local address, and opens it in Chromium. `check` sets RULESIM and CHROMIUM.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, before } from "node:test";

import { chromium } from "playwright-core";

export const PROJECT = join(import.meta.dirname, "../..");
export const DIST = join(PROJECT, "playground/dist");
export const DESKTOP = { viewport: { width: 1440, height: 900 } };
export const PHONE = { viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true };

const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".wasm": "application/wasm",
};

/** The names of the files that have been asked for. */
export const served = [];
/** Files that a test puts in place of those of dist/, by name. `null` takes one away. */
export const replaced = new Map();
export let site;
let browser, server;

before(async () => {
  server = createServer(async ({ url }, response) => {
    const name = url.replace("/site/", "") || "index.html";
    served.push(name);
    const file = replaced.has(name) ? replaced.get(name) : await readFile(join(DIST, name)).catch(() => null);
    response.writeHead(file ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" }).end(file);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  site = `http://127.0.0.1:${server.address().port}/site/`;
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
});

after(async () => {
  await browser?.close();
  server?.close();
});

/** An empty page beside the site's files. */
export async function blankPage(context = browser) {
  replaced.set("blank.html", '<!doctype html><link rel="icon" href="data:,">');
  const page = await context.newPage();
  await page.goto(`${site}blank.html`);
  return page;
}

/** Opens the site at a fragment, and holds it to logging no error, asking nothing and reaching no other host. */
export async function withPage(fragment, drive, options = DESKTOP) {
  const context = await browser.newContext(options);
  context.setDefaultTimeout(120_000);
  // The page takes the seed of each draw and each search from this.
  await context.addInitScript(() => {
    let state = 1;
    Math.random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  });
  const problems = [];
  context.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  context.on("weberror", (error) => problems.push(error.error().message));
  context.on("request", (request) => {
    if (!request.url().startsWith(site) && !/^(data|blob):/.test(request.url())) problems.push(request.url());
  });
  try {
    const page = await context.newPage();
    await page.goto(site + fragment);
    await settled(page);
    await drive(page);
  } finally {
    await context.close();
  }
  assert.deepEqual(problems, []);
}

/** Waits for the answer to the present rules and input, and gives it with its messages. */
export async function settled(page) {
  await page.waitForSelector('#answer[aria-busy="false"]', { state: "attached" });
  return page.textContent("#answer-body");
}

/** Waits for the player to show a text, and gives its frame. */
export async function playerShowing(page, text = "") {
  const frame = page.frameLocator("#frames iframe:only-child:not(.pending)");
  await frame.locator("body", { hasText: text }).waitFor();
  return frame;
}

/** Replaces the text of the rules or the solution, as a paste does. */
export async function paste(page, pane, text) {
  await page.click(`#${pane}-tab`);
  await page.click(`#${pane}-editor .cm-content`);
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(text);
}

/** Starts a search, and gives what is said when it has ended. */
export async function search(page) {
  await page.click("#find");
  return searched(page);
}

export async function searched(page) {
  await page.waitForSelector("#result .headline, #result .failure", { state: "attached" });
  return page.textContent("#result");
}

export function projectFile(path) {
  return readFileSync(join(PROJECT, path), "utf8");
}
