// Drives the replay player in a real browser.

import assert from "node:assert/strict";
import { copyFileSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";

import {
  fixture,
  folder,
  forest,
  frame,
  hoverOverMiddle,
  lastFrame,
  painted,
  picture,
  press,
  withReplay,
} from "./browser.js";

test("a cycle has a row, which says what was skipped", () =>
  withReplay(fixture("cycles"), async (page) => {
    await page.click(".row.cycle");
    await painted(page);
    assert.match(await page.innerText("#reasons"), /after pass 5 is that after pass 3: skipped 499999997 laps/);
  }));

test("keys and buttons step, and stop at the ends", () =>
  withReplay(forest, async (page) => {
    const last = await lastFrame(page);
    for (const [key, wanted] of [
      ["ArrowLeft", 0],
      ["ArrowRight", 1],
      ["Shift+ArrowRight", 11],
      ["ArrowUp", 10],
      ["End", last],
      ["ArrowRight", last],
      ["Home", 0],
    ]) {
      await press(page, key);
      assert.equal(await frame(page), wanted, key);
    }
    for (const [button, wanted] of [
      ["#last", last],
      ["#back", last - 1],
      ["#first", 0],
      ["#forward", 1],
      [".row:nth-child(4)", 3],
    ]) {
      await page.click(button);
      await painted(page);
      assert.equal(await frame(page), wanted, button);
    }
  }));

test("scrubbing to a frame, from either side, gives the board that stepping does", () =>
  withReplay(forest, async (page) => {
    const start = await picture(page);
    await press(page, ...Array(15).fill("ArrowRight"));
    const stepped = await picture(page);
    assert.notEqual(stepped, start);
    for (const end of ["End", "Home"]) {
      await press(page, end);
      await page.fill("#scrubber", "15");
      await painted(page);
      assert.ok((await picture(page)) === stepped, end);
    }
  }));

test("space plays and pauses, and brackets change the speed", () =>
  withReplay(forest, async (page) => {
    await press(page, "[", " ");
    assert.equal(await page.inputValue("#speed"), "2");
    await page.waitForFunction(() => document.getElementById("scrubber").value !== "0");
    await press(page, " ");
    assert.equal(await page.getAttribute("#play", "aria-label"), "Play");
    await press(page, "]", "]", "]", "]", " ");
    await page.waitForSelector("#play:not(.playing)");
    assert.equal(await frame(page), await lastFrame(page));
  }));

test("a step shows its reasons, its line and its variables", () =>
  withReplay(forest, async (page) => {
    while (!(await page.innerText("#reasons")).includes("taken by Golem")) {
      assert.ok((await frame(page)) < (await lastFrame(page)));
      await press(page, "ArrowRight");
    }
    assert.match(await page.innerText("#heading"), /descend\(golem = Golem \d\)/);
    assert.match(await page.innerText(".line.failed >> nth=0"), /drop:/);
    assert.match(await page.innerText("#variables"), /total/);
    await press(page, "Home", "ArrowRight", "ArrowRight");
    assert.match(await page.innerText(".line.fired"), /drop:/);
  }));

test("the theme, the legend and the zoom repaint the board, and put it back", () =>
  withReplay(
    forest,
    async (page) => {
      await press(page, "End");
      const original = await picture(page);
      const toggle = () => page.click("#legend input");
      for (const [change, undo] of [
        [() => press(page, "t"), () => press(page, "t")],
        [() => press(page, "+"), () => press(page, "0")],
        [toggle, toggle],
      ]) {
        await change();
        assert.ok((await picture(page)) !== original);
        await undo();
        assert.ok((await picture(page)) === original);
      }
    },
    { colorScheme: "dark" },
  ));

test("a plan's moves are shown and then taken back", () =>
  withReplay(fixture("plan"), async (page) => {
    const start = await picture(page);
    await press(page, "ArrowRight");
    assert.match(await page.innerText("#heading"), /move 1 of/);
    assert.ok((await picture(page)) !== start);
    await press(page, "End");
    assert.ok((await picture(page)) === start);
  }));

test("names and text stay text", () => {
  const [rules, input] = fixture("hostile");
  const name = `<img src=x onerror=alert(1)>"&'`;
  copyFileSync(rules, join(folder, `${name}.rules`));
  const [motto] = readFileSync(input, "utf8").split("\n");
  return withReplay([join(folder, `${name}.rules`), input], async (page) => {
    assert.equal(await page.innerText("#puzzle"), name);
    assert.match(await page.innerText("#summary"), /^<\/script>.*\{\{trace\}\} <!--$/);
    await press(page, "ArrowRight");
    assert.match(await page.innerText("#heading"), /^쓰기\(words = .*<\/script><img/);
    assert.match(await hoverOverMiddle(page, -80, -30), /__proto__.*<\/script>[^]*constructor 1/);
    await press(page, "ArrowRight");
    assert.match(await page.innerText("#reasons"), /<b>never<\/b>/);
    await press(page, "End");
    assert.equal((await page.innerText("#output")).trim(), motto);
    assert.equal(await page.locator("img").count(), 0);
    assert.equal(await page.evaluate(() => window.injected), undefined);
  });
});

test("an error and a cut are announced", async () => {
  const announces = (pattern) => async (page) => {
    await press(page, "End");
    assert.match(await page.innerText("#notice"), pattern);
  };
  await withReplay(fixture("error"), announces(/ends in an error/), { status: 1 });
  await withReplay([...forest, "--max-size", "8K"], announces(/--steps/));
});

test("a puzzle with no world plays", () =>
  withReplay(fixture("worldless"), async (page) => {
    await press(page, "End");
    assert.notEqual(await page.innerText("#output"), "");
  }));

test("a run may leave the levels of its world", () =>
  withReplay(fixture("levels"), async (page) => {
    for (let step = await lastFrame(page); step > 0; step--) await press(page, "ArrowRight");
    assert.match(await page.innerText("#reasons"), /finds \(1, 1, 1\) in 4 steps/);
  }));

test("the view of an endless world follows a piece far away, and back", () =>
  withReplay(fixture("endless"), async (page) => {
    const start = await picture(page);
    await press(page, "End");
    assert.match(await hoverOverMiddle(page), /^\(-99\d{4}, /);
    await press(page, "Home");
    assert.match(await hoverOverMiddle(page), /^\(-\d\d, /);
    assert.ok((await picture(page)) === start);
  }));

test("an endless world shows the levels above and below those that were read", () =>
  withReplay(fixture("space"), async (page) => {
    const start = await picture(page);
    await press(page, "ArrowRight");
    assert.ok((await picture(page)) !== start);
  }));

test("the longest forest is a small page, and any frame of it can be reached", () =>
  withReplay(["forest", "tests/golden/forest/29-max.in", "--timeout", "600"], async (page) => {
    assert.ok(statSync(join(folder, "replay.html")).size < 5e6);
    const [start, last] = [await picture(page), await lastFrame(page)];
    await press(page, "End");
    assert.equal(await page.innerText("#output"), readFileSync("tests/golden/forest/29-max.out", "utf8"));
    assert.ok(last > 20_000 && (await page.locator(".row").count()) < 50);
    await press(page, "Home");
    assert.ok((await picture(page)) === start);
  }));

for (const puzzle of readdirSync("rules").map((file) => basename(file, ".rules"))) {
  test(`${puzzle} plays to its answer`, () => {
    const golden = join("tests/golden", puzzle);
    const input = join(
      golden,
      readdirSync(golden).find((file) => file.endsWith(".in")),
    );
    return withReplay([puzzle, input], async (page) => {
      await press(page, "ArrowRight", "Shift+ArrowRight");
      await hoverOverMiddle(page);
      await press(page, "End");
      const answer = readFileSync(input.replace(/in$/, "out"), "utf8").trim();
      const printed = (await page.innerText("#output")).trim();
      assert.ok(printed !== "" && answer.endsWith(printed), `${printed} does not end ${answer}`);
    });
  });
}
