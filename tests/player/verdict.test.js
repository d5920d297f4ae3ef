// Drives the page that `stress` writes for a counterexample.

import assert from "node:assert/strict";
import { test } from "node:test";

import { painted, picture, press, testAtBothSizes, withPage } from "./browser.js";
import { amended, counterexample, MARKUP, regrowing } from "./pages.js";

const regrown = regrowing();
const ready = "#verdict .outcome";
const cardText = (page, title) => page.innerText(`#verdict [aria-label="${title}"]`);

testAtBothSizes("the page opens on the input and the two answers", (size) =>
  withPage(
    regrown.file,
    async (page) => {
      assert.equal(await page.innerText(ready), "✗ Wrong answer");
      assert.equal(await page.isVisible("#player"), false);
      assert.equal(await cardText(page, "Input"), regrown.input);
      assert.equal(await cardText(page, "Expected"), regrown.expected);
      assert.match(await cardText(page, "Yours"), /^\d+( \d+)*$/);
      assert.notEqual(await cardText(page, "Yours"), regrown.expected);
      const overflow = await page.$eval("#verdict", (it) => it.scrollWidth - it.clientWidth);
      assert.equal(overflow + (await page.evaluate(() => document.body.scrollWidth - innerWidth)), 0);
    },
    { ready, ...size },
  ),
);

testAtBothSizes("the first difference has both boards and the line that wrote there", (size) =>
  withPage(
    regrown.file,
    async (page) => {
      assert.equal(await page.innerText(".difference h2"), "graze, in round 2");
      assert.deepEqual(await page.locator(".boards figcaption").allInnerTexts(), ["The rules", "Yours: farm.field"]);
      assert.deepEqual(await page.locator(".boards td.right").allTextContents(), ["0 differs"]);
      assert.deepEqual(await page.locator(".boards td.wrong").allTextContents(), ["1 differs"]);
      assert.match(await page.innerText(".own-source .wrong"), /\[sheep\.c\] = int\(t == 2 and sheep\.r == 3\)$/);
      assert.match(await cardText(page, "Why the rules did so"), /graze\(sheep = Sheep 1\)/);
    },
    { ready, ...size },
  ),
);

testAtBothSizes("it leads to that step of the replay, and back", (size) =>
  withPage(
    regrown.file,
    async (page) => {
      await page.click(".difference .onward");
      await page.waitForSelector("#player");
      await painted(page);
      assert.match(await page.innerText("#heading"), /graze\(sheep = Sheep 1\)/);
      assert.match(await page.innerText("#round"), /\b2\b/);
      const before = await picture(page);
      await press(page, "Home");
      assert.notEqual(await picture(page), before);
      await page.click("#to-verdict");
      await page.waitForSelector(ready);
      assert.equal(await page.isVisible("#player"), false);
    },
    { ready, ...size },
  ),
);

test("an address that names a step opens the replay", () =>
  withPage(
    regrown.file,
    async (page) => {
      assert.match(await page.innerText("#position"), /^Step 2 /);
      assert.equal(await page.isVisible("#verdict"), false);
    },
    { address: "#2" },
  ));

test("a crash has a verdict too, and what the solution wrote stays text", () =>
  withPage(
    counterexample("sheep.way = BACK[sheep.way]", `sheep.way = BACK[sheep.way if t < 3 else "${MARKUP}"]`).file,
    async (page) => {
      assert.match(await page.innerText(ready), /Crash/);
      assert.ok((await cardText(page, "End of standard error")).includes(MARKUP));
      assert.ok((await page.innerText(".own-source")).includes(`# ${MARKUP}`));
      assert.ok((await page.innerText(".own-source h3")).endsWith("<i>mine.py"));
      assert.equal(await page.locator("#verdict :is(img, i, .difference)").count(), 0);
      await page.click(".onward");
      await page.waitForSelector("#player");
    },
    { ready },
  ));

test("a verdict's notes and history are shown, as text", () =>
  withPage(
    amended(regrown.file, { notes: ["Only `n` differs.", MARKUP], history: "Found on run 26." }),
    async (page) => {
      assert.deepEqual(await page.locator(".note").allInnerTexts(), ["Only n differs.", MARKUP]);
      assert.equal(await page.innerText(".note code"), "n");
      assert.equal(await page.innerText(".history"), "Found on run 26.");
    },
    { ready },
  ));
