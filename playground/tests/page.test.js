// The first screen, the library, the input and the rules.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { DESKTOP, DIST, paste, PHONE, playerShowing, projectFile, served, settled, withPage } from "./site.js";

const answerOf = (puzzle, input) => String(execFileSync(process.env.RULESIM, ["run", puzzle], { input })).trimEnd();

for (const [name, screen] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  test(`the first screen of a ${name} has an answer and a puzzle playing, within 1.5 MB`, (t) => {
    served.length = 0;
    const drive = async (page) => {
      assert.equal(await settled(page), answerOf("forest", await page.inputValue("#input")));
      const scrubber = (await playerShowing(page)).locator("#scrubber");
      const first = await scrubber.inputValue();
      while ((await scrubber.inputValue()) === first) await page.waitForTimeout(50);
      for (const part of ["#frames", "#answer .output", "#choose"]) assert.ok(await page.isVisible(part), part);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), screen.viewport.width);

      const sizes = [...new Set(served)].map((file) => gzipSync(readFileSync(join(DIST, file))).length);
      const total = sizes.reduce((sum, size) => sum + size);
      t.diagnostic(`${total} bytes, compressed`);
      assert.ok(total <= 1_500_000, `${total} bytes`);
    };
    return withPage("", drive, screen);
  });
}

test("the keyboard alone picks a puzzle, types an input and reaches the rules", () =>
  withPage("", async (page) => {
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await page.keyboard.type("2206");
    await page.keyboard.press("Enter");
    await page.waitForSelector("#puzzle-id:text('boj:2206')");
    while (!(await page.locator("#input:focus").count())) await page.keyboard.press("Tab");
    await page.keyboard.press("Control+a");
    await page.keyboard.type("2 3\n011\n010\n");
    assert.equal(await settled(page), "4");
    await page.focus("#input-tab");
    await page.keyboard.press("ArrowLeft");
    await page.focus("#rules-editor .cm-content");
    assert.equal(await page.locator("#rules-editor :focus").count(), 1);
    await page.keyboard.press("Escape");
    await page.keyboard.press("Tab");
    assert.equal(await page.locator("#rules-editor :focus").count(), 0);
    assert.equal(await page.isVisible("#edited"), false);
  }));

test("a drawn input is answered, and a bad one is explained", () =>
  withPage("#boj:2206", async (page) => {
    await page.fill("#input", "2 2\n00\n0x\n");
    assert.match(await settled(page), /input:3:2/);
    await page.waitForSelector("#no-replay");
    await page.click("#draw [value=mid]");
    await page.waitForSelector("#answer:not(.unanswered)");
    assert.equal(await settled(page), answerOf("wall-break", await page.inputValue("#input")));
    await page.waitForSelector("#no-replay", { state: "hidden" });
  }));

test("the answer and the replay follow an edit, at the step where the reader was", () =>
  withPage("#forest", async (page) => {
    const before = await settled(page);
    const player = await playerShowing(page);
    await page.evaluate(() => addEventListener("message", ({ data }) => (window.restedAt = data.address)));
    for (const control of ["#first", "#forward", "#forward", "#forward"]) await player.locator(control).click();
    await page.waitForFunction(() => window.restedAt === "3");
    await paste(page, "rules", projectFile("rules/forest.rules").replace("print total", "print total + 1000"));
    assert.equal(Number(await settled(page)), Number(before) + 1000);
    await playerShowing(page, "total + 1000");
    assert.equal(await player.locator("#scrubber").inputValue(), "3");
    await page.click("#reset");
    assert.equal(await settled(page), before);
  }));

test("the editor has the language server's diagnostics, hover, completion and formatting", () =>
  withPage("#forest", async (page) => {
    await page.fill("#input", "");
    await paste(page, "rules", "## 걸음 수 😀\nvar steps=0\nrun{print stepz}\n");
    assert.equal(await page.textContent(".cm-lintRange-error"), "stepz");
    assert.match(await settled(page), /did you mean `steps`/);
    await page.click("#format");
    await page.waitForSelector(".cm-line:text('var steps = 0')");

    await paste(page, "rules", "## How far it has come.\nlet steps = 7\n\nrun {");
    await page.keyboard.type("\nprint ste");
    await page.click(".cm-completionLabel:has-text('steps')");
    await page.keyboard.type("\n}");
    assert.equal(await settled(page), "7");
    assert.ok((await page.locator("#rules-editor .cm-line").allTextContents()).includes("  print steps"));
    const { x, y } = await page.locator(".cm-line", { hasText: "print steps" }).boundingBox();
    await page.mouse.move(x + 90, y + 8);
    assert.match(await page.textContent(".cm-tooltip-hover"), /steps: int.*How far it has come/);
  }));

test("rules that never end can be stopped, and else meet the time limit", () =>
  withPage("#forest", async (page) => {
    await page.fill("#input", "");
    await paste(page, "rules", "var n = 0\nrun { repeat { n = 1 - n } until n > 1 }\n");
    await page.click("#answer-stop");
    assert.match(await settled(page), /Stopped/);
    await page.click("#answer-body button");
    assert.match(await settled(page), /did not end within the limit of 5 s/);
    await paste(page, "rules", "run { print 6 * 7 }\n");
    assert.equal(await settled(page), "42");
  }));

test("it follows the browser's language and theme, and remembers a choice of either", () =>
  withPage(
    "#boj:16236",
    async (page) => {
      const looks = async () => {
        const player = await playerShowing(page);
        const color = (body) => getComputedStyle(body).backgroundColor;
        return [await page.textContent("#input-tab"), await player.locator("body").evaluate(color)];
      };
      await playerShowing(page, "단계");
      const [word, dark] = await looks();
      assert.deepEqual([word, await page.textContent("#title")], ["입력", "아기 상어"]);
      await page.click("#theme");
      await page.click("#language");
      await playerShowing(page, "Steps");
      const chosen = await looks();
      assert.equal(chosen[0], "Input");
      assert.notEqual(chosen[1], dark);
      await page.reload();
      assert.deepEqual(await looks(), chosen);
    },
    { ...DESKTOP, locale: "ko-KR", colorScheme: "dark" },
  ));
