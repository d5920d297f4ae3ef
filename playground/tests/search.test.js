// From a pasted solution to its counterexample.

import assert from "node:assert/strict";
import { test } from "node:test";

import { paste, PHONE, playerShowing, projectFile, search, searched, served, settled, withPage } from "./site.js";

const WRONG_PYTHON = /```python file=mine.py\n(.*?)```/s.exec(projectFile("README.md"))[1];
const SUM = "input {\n  N: 1..20\n  xs: N values of 1..99\n}\nrun { print sum(xs) }\n";
const READ = 'const [n, ...xs] = require("fs").readFileSync(0, "utf8").trim().split(/\\s+/).map(Number);\n';

async function withSum(source, drive, options) {
  const prepare = async (page) => {
    await paste(page, "rules", SUM);
    await page.click("#solution-tab");
    await page.waitForSelector("#solution-editor .cm-content");
    await page.click("#languages :text('JavaScript')");
    await paste(page, "solution", source);
    await drive(page);
  };
  await withPage("#new", prepare, options);
}

test("the README's wrong solution gets a small counterexample, with its first difference", () =>
  withPage("#wall-break", async (page) => {
    await paste(page, "solution", WRONG_PYTHON);
    assert.ok(!served.some((name) => name.includes("pyodide")));
    assert.match(await search(page), /A counterexample was found/);
    const player = await playerShowing(page, "Wrong answer");
    assert.match(await player.locator("#verdict").innerText(), /First difference.*cross/is);
    const input = await page.textContent("#result .sample");
    assert.ok(input.length < 40, input);

    await page.click("#result button:text('Use as the input')");
    await settled(page);
    assert.equal(await page.inputValue("#input"), `${input}\n`);
    await page.waitForSelector("#counterexample-bar", { state: "hidden" });
  }));

test("a phone shows the counterexample to a JavaScript solution", () =>
  withSum(
    `${READ}console.log(xs.slice(0, 2).reduce((a, b) => a + b));`,
    async (page) => {
      await search(page);
      assert.equal(await page.textContent("#result .sample"), "3\n1 1 1");
      await playerShowing(page, "Wrong answer");
      assert.ok(await page.isVisible("#frames"));
    },
    PHONE,
  ));

test("a search of a right solution shows its progress, and can be stopped", () =>
  withSum(`${READ}console.log(xs.reduce((a, b) => a + b));`, async (page) => {
    await page.keyboard.press("Control+Enter");
    await page.waitForSelector("#search-status:text-matches('input \\\\d\\\\d')");
    assert.match(await search(page), /Stopped, with no difference. Inputs tried: \d+/);
  }));

test("a solution's endless loop can be stopped, and else is a counterexample", () =>
  withSum("for (;;);", async (page) => {
    await page.click("#find");
    await page.waitForSelector("#search-status:text('Trying input 1')");
    await page.click("#find");
    assert.match(await searched(page), /Stopped/);
    await paste(page, "solution", `${READ}while (n > 7);\nconsole.log(xs.reduce((a, b) => a + b));`);
    await search(page);
    assert.equal(await page.textContent("#result .sample"), "8\n1 1 1 1 1 1 1 1");
    await playerShowing(page, "Time-out");
  }));

test("a solution that reads a count of cases first is given one", () =>
  withSum(
    `const words = require("fs").readFileSync(0, "utf8").trim().split(/\\s+/).map(Number);
     for (let t = 1, cases = words.shift(); t <= cases; t++) {
       const xs = words.splice(0, words.shift());
       console.log("#" + t, xs.reduce((a, b) => a + (b === 99 ? 0 : b), 0));
     }`,
    async (page) => {
      assert.match(await search(page), /reads a count of cases first/);
      await page.click("#result button:text('Use as the input')");
      assert.equal(await settled(page), "#1 99");
    },
  ));

test("a syntax error is shown at its line", () =>
  withSum("const a = 1;\nconst b = ;\n", async (page) => {
    assert.match(await search(page), /syntax error/);
    assert.equal(await page.evaluate(() => String(getSelection())), "const b = ;");
  }));

test("Java and C++ get the command to run at home, with the rules if they are edited", () =>
  withPage("#16236", async (page) => {
    await page.click("#solution-tab");
    await page.waitForSelector("#solution-editor .cm-content");
    await page.click("#languages :text-is('Java')");
    assert.equal(await page.textContent("#at-home pre"), "rulesim stress boj:16236 Main.java");
    await paste(page, "rules", SUM);
    await page.click("#solution-tab");
    await page.click("#languages :text('C++')");
    const [file] = await Promise.all([page.waitForEvent("download"), page.click("#at-home :text('Download')")]);
    assert.equal(await page.textContent("#at-home pre"), `rulesim stress ${file.suggestedFilename()} solution.cpp`);
    assert.equal(String(await (await file.createReadStream()).toArray()), SUM);
  }));
