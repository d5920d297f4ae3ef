// What is stored, and what a link carries.

import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";

import { blankPage, paste, playerShowing, search, served, settled, site, withPage } from "./site.js";

const DOUBLE = "input { N: 1..99 }\nrun { print 2 * N }\n";
const link = (data) => `#link=1.${deflateSync(JSON.stringify(data)).toString("base64url")}`;
const stored = (page) => page.evaluate(() => ({ ...localStorage }));

/** A write reaches the browser's store a moment after it is made. It is there once another tab can read it. */
async function storeCaughtUp(page) {
  const witness = await blankPage(page.context());
  const holds = (items) => Object.entries(items).every(([key, value]) => localStorage[key] === value);
  await witness.waitForFunction(holds, await stored(page));
  await witness.close();
}

async function go(page, fragment) {
  if (page.url().startsWith(site)) await storeCaughtUp(page);
  await page.goto("about:blank");
  await page.goto(site + fragment);
  return settled(page);
}

async function solutionOf(page) {
  await page.click("#solution-tab");
  return page.textContent("#solution-editor .cm-content");
}

async function workOnWallBreak(page) {
  await page.fill("#input", "21");
  await paste(page, "rules", DOUBLE);
  await paste(page, "solution", "print('mine')");
}

test("work survives a reload, another puzzle and a new visit", () =>
  withPage("#boj:2206", async (page) => {
    await workOnWallBreak(page);
    await storeCaughtUp(page);
    await page.reload();
    assert.equal(await settled(page), "42");
    assert.notEqual(await go(page, "#forest"), "42");
    assert.equal(await go(page, "#wall-break"), "42");
    assert.equal(await go(page, ""), "42");
    assert.equal(await solutionOf(page), "print('mine')");
  }));

test("two tabs on one puzzle keep each other's edits", () =>
  withPage("#boj:2206", async (page) => {
    const other = await page.context().newPage();
    await go(other, "#boj:2206");
    await workOnWallBreak(page);
    await other.waitForSelector("#answer .output:text-is('42')");
    // Two edits that are both on their way may be stored in either order.
    await other.click("#solution-tab");
    await other.waitForSelector("#solution-editor .cm-line:has-text('mine')");
    await other.click("#input-tab");
    await other.fill("#input", "4");
    assert.equal(await go(other, ""), "8");
    assert.equal(await solutionOf(other), "print('mine')");
  }));

test("a link carries the rules and the input, overwrites nothing and runs no solution", async () => {
  let fragment;
  await withPage("#boj:2206", async (page) => {
    await page.fill("#input", "5");
    await paste(page, "rules", DOUBLE.replace("2 *", "3 *"));
    await paste(page, "solution", "print('secret')");
    await page.click("#share");
    await page.waitForSelector("#sharing[open]");
    fragment = new URL(await page.inputValue("#link")).hash;
  });
  await withPage("#boj:2206", async (page) => {
    await workOnWallBreak(page);
    const before = await stored(page);
    served.length = 0;
    assert.equal(await go(page, `${fragment}).`), "15");
    assert.equal(await page.textContent("#puzzle-id"), "boj:2206");
    assert.equal(await solutionOf(page), "print('mine')");
    assert.deepEqual(await stored(page), before);
    assert.ok(!served.some((name) => /python|javascript/.test(name)));

    await page.click("#input-tab");
    await page.fill("#input", "6");
    await storeCaughtUp(page);
    await page.reload();
    assert.equal(await settled(page), "18");
    assert.equal(await go(page, fragment), "15");
    await page.click("#notice a");
    await page.waitForSelector("#answer .output:text-is('42')");
    await page.click("#choose");
    await page.click("#found a[href^='#own:']");
    await page.waitForSelector("#answer .output:text-is('18')");
  });
});

test("a link and stored work of version 1 open whole", () =>
  withPage(
    "#link=1.eJyrVioorarKSVWyUlBKys-yMjIyMFPSUVAqKs1JLQYJZuYVlJYoVCv4WSkY6ulZKtTG5BWV5gEFCooy80oU_BS0gBgoCNIEVgvSZBiTZw4Ryi3NKckECpUUlabWAgAA8yDW",
    async (page) => {
      assert.equal(await settled(page), "#1 49");
      await page.evaluate(() => {
        localStorage["rulesim/1/settings"] = '{"language":"ko","theme":"dark","seconds":20,"last":"own:1700000000000"}';
        localStorage["rulesim/1/work/own:1700000000000"] =
          '{"puzzle":null,"rules":"## 합\\ninput { N: 1..9 }\\nrun { print N }","input":"1 8","multi":true,' +
          '"language":"javascript","python":"p","javascript":"j"}';
      });
      assert.equal(await go(page, ""), "#1 8");
      const shown = [page.textContent("#title"), page.inputValue("#input-pane .time-limit select"), solutionOf(page)];
      assert.deepEqual(await Promise.all(shown), ["합", "20", "j"]);
    },
  ));

test("an address that cannot be followed says why, and opens the last work", () =>
  withPage("#boj:2206", async (page) => {
    await workOnWallBreak(page);
    for (const [fragment, reason] of [
      [link({ rules: DOUBLE }).slice(0, -9), /cut short/],
      ["#link=2.abc", /later version/],
      [link({ input: " ".repeat(9 << 20) }), /more than 8 MiB/],
      ["#%E0%A4%A", /no puzzle/],
      ["#own:5", /no puzzle/],
    ]) {
      assert.equal(await go(page, fragment), "42");
      assert.match(await page.textContent("#notice"), reason);
    }
  }));

test("an edit that the browser will not store is still answered, with a warning", () =>
  withPage("#boj:2206", async (page) => {
    await paste(page, "rules", DOUBLE);
    await page.evaluate(() => {
      for (let size = 1 << 23; size > 0; size >>= 1) {
        try {
          localStorage[size] = "x".repeat(size);
        } catch {
          // A smaller one may fit.
        }
      }
    });
    await page.click("#input-tab");
    await page.fill("#input", `4${" ".repeat(2000)}`);
    assert.equal(await settled(page), "8");
    assert.match(await page.textContent("#notice"), /would not store/);
  }));

test("hostile names stay text everywhere", () => {
  const markup = "</script><img id=hostile src=x onerror=alert(1)>";
  const rules = `## ${markup}\n##\n## ${markup}\n\ninput { N: 1..9 }\nworld 2 x 2\n\n## ${markup}
let constructor = "${markup}"\nrule __proto__() { print constructor }\nrun { __proto__() }\n`;
  const data = { puzzle: `x; rm -rf ~ ${markup}`, rules, input: `1 ${markup}`, python: "print(1)", language: markup };
  return withPage(link(data), async (page) => {
    const assertText = async (selector, within = page) => {
      await within.locator(`${selector}:has-text('${markup}')`).first().waitFor({ state: "attached" });
      assert.equal(await within.locator("#hostile").count(), 0);
    };
    for (const part of ["#title", "#description", "#answer .problem"]) await assertText(part);
    await page.fill("#input", "1");
    await assertText("#answer .output");
    await assertText("body", await playerShowing(page));

    await page.click("#rules-tab");
    await page.click("#rules-editor .cm-line:has-text('run {')");
    await page.keyboard.press("End");
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.type("; print constr");
    await assertText(".cm-completionInfo");
    await page.keyboard.type("uctor");

    assert.doesNotMatch(await solutionOf(page), /print/);
    await page.click("#languages :text-is('Java')");
    assert.equal(await page.textContent("#at-home pre"), "rulesim stress puzzle.rules Main.java");
    await page.click("#languages :text('JavaScript')");
    await paste(page, "solution", `require("fs").readFileSync(0); throw new Error("${markup}");`);
    await search(page);
    await assertText("#result");

    await page.click("#choose");
    await assertText("#found");
    await go(page, `#${encodeURIComponent(markup)}`);
    await assertText("#notice");
  });
});
