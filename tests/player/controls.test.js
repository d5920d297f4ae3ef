// Working the player with only a keyboard, and with only fingers.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  box,
  fixture,
  forest,
  frame,
  hoverOverMiddle,
  lastFrame,
  painted,
  PHONE,
  picture,
  press,
  program,
  showPane,
  testAtBothSizes,
  withReplay,
} from "./browser.js";

const NUMBERED = `
world 9 x 9
layer height: int = 0
rule raise() { for c in world { height[c] += 10 * c.row + c.col + 100 } }
run { raise(); raise() }`;

const cellRead = (page) => page.innerText("#tooltip b");

async function tabTo(page, id) {
  for (let presses = 0; (await page.evaluate(() => document.activeElement.id)) !== id; presses++) {
    assert.ok(presses < 40, `Tab never reaches #${id}`);
    await page.keyboard.press("Tab");
  }
}

/** Puts fingers down, slides each from its first point to its second, and lifts them. */
async function slide(page, ...fingers) {
  const session = await page.context().newCDPSession(page);
  for (const share of [0, 0.25, 0.5, 0.75, 1]) {
    const touchPoints = fingers.map(([[x1, y1], [x2, y2]], id) => ({
      id,
      x: x1 + (x2 - x1) * share,
      y: y1 + (y2 - y1) * share,
    }));
    await session.send("Input.dispatchTouchEvent", { type: share === 0 ? "touchStart" : "touchMove", touchPoints });
    await painted(page);
  }
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await painted(page);
}

async function middleOf(page, selector) {
  const { x, y, width, height } = await box(page, selector);
  return [x + width / 2, y + height / 2];
}

testAtBothSizes("the keyboard reads a cell, and watches it from step to step", (size) =>
  withReplay(
    program(NUMBERED),
    async (page) => {
      await tabTo(page, "board");
      await press(page, "ArrowUp", "ArrowRight", "ArrowRight");
      assert.match(await page.innerText("#tooltip"), /^\(3, 6\)\s+height 0 → 136$/);
      await press(page, ".");
      assert.equal(await page.textContent("#reading"), "(3, 6); height 136 → 272");
      await press(page, ...Array(5).fill("ArrowRight"));
      assert.equal(await cellRead(page), "(3, 8)");
      await press(page, "Escape", "ArrowLeft");
      assert.deepEqual([await frame(page), await page.isVisible("#tooltip")], [1, false]);
    },
    { ...size, address: "#1" },
  ),
);

test("the keyboard crosses from face to face, and from level to level", async () => {
  for (const name of ["seams", "levels"]) {
    await withReplay(fixture(name), async (page) => {
      await press(page, "b");
      const faces = new Set();
      for (const way of ["Up", "Left", "Down", "Right"]) {
        for (let moves = 0; moves < 10; moves++) {
          await page.keyboard.press(`Arrow${way}`);
          faces.add(/on .*|^\(\d+(?=,.*,)/.exec(await cellRead(page))[0]);
        }
      }
      assert.ok(faces.size > 1, name);
    });
  }
});

testAtBothSizes("the keyboard pans, and the view follows the cell that is read", (size) =>
  withReplay(
    program(NUMBERED),
    async (page) => {
      await press(page, "+", "+", "+", "+", "b", "Shift+ArrowRight", "Escape");
      assert.match(await hoverOverMiddle(page), /^\(4, [56]\)/);
      await press(page, "b", ...Array(8).fill("ArrowUp"), ...Array(8).fill("ArrowLeft"));
      assert.deepEqual([await cellRead(page), await page.isVisible("#tooltip")], ["(0, 0)", true]);
      await press(page, ...Array(20).fill("Shift+ArrowDown"), "Escape");
      assert.match(await hoverOverMiddle(page, 0, -4), /^\(8, /);
    },
    size,
  ),
);

testAtBothSizes("the keyboard scrolls a pane, and still steps from it", (size) =>
  withReplay(
    forest,
    async (page) => {
      await showPane(page, "rules");
      await tabTo(page, "source");
      await press(page, "ArrowDown", "PageDown");
      await page.waitForFunction(() => document.getElementById("source").scrollTop > 60);
      assert.equal(await frame(page), 0);
      await press(page, "ArrowRight");
      assert.equal(await frame(page), 1);
    },
    size,
  ),
);

testAtBothSizes("the speed menu, the buttons and a clicked board leave the arrows to the steps", (size) =>
  withReplay(
    forest,
    async (page) => {
      await tabTo(page, "speed");
      await press(page, "ArrowRight", "ArrowDown", "ArrowRight", "ArrowLeft");
      assert.deepEqual([await frame(page), await page.inputValue("#speed")], [2, "5"]);
      await page.click("#board");
      await press(page, "ArrowRight");
      assert.equal(await frame(page), 3);
      await page.click("#first");
      await press(page, " ");
      assert.equal(await page.getAttribute("#play", "aria-label"), "Pause");
    },
    size,
  ),
);

test("a button keeps the focus when it rebuilds the reasons", () =>
  withReplay(
    forest,
    async (page) => {
      await page.getByRole("button", { name: "Hide" }).focus();
      await press(page, " ");
      assert.equal(await page.innerText(":focus"), "Show");
    },
    { address: "#9" },
  ));

test("letters work on a keyboard that is set to Hangul", () =>
  withReplay(forest, async (page) => {
    await page.dispatchEvent("body", "keydown", { key: "ㅎ", code: "KeyG" });
    assert.ok(await page.isVisible("#goto"));
  }));

testAtBothSizes("every control has a name", (size) =>
  withReplay(
    forest,
    async (page) => {
      await press(page, "End");
      const outline = await page.locator("body").ariaSnapshot();
      assert.match(outline, /separator "/);
      assert.doesNotMatch(
        outline,
        /- (application|button|checkbox|combobox|listbox|option|region|separator|slider)(?! ")/,
      );
    },
    size,
  ),
);

test("on a phone, a tap shows a cell's values until it is tapped again", () =>
  withReplay(
    program(NUMBERED),
    async (page) => {
      await page.tap("#board");
      assert.match(await page.innerText("#tooltip"), /^\(4, 4\)\s+height 0$/);
      await page.tap("#forward");
      await painted(page);
      assert.match(await page.innerText("#tooltip"), /height 0 → 144$/);
      await page.tap("#board");
      assert.ok(await page.isHidden("#tooltip"));
    },
    PHONE,
  ));

test("on a phone, two fingers zoom the board and one pans it", () =>
  withReplay(
    program(NUMBERED),
    async (page) => {
      const [[x, y], fitted] = [await middleOf(page, "#board"), await picture(page)];
      const spread = [
        [
          [x - 30, y],
          [x - 120, y],
        ],
        [
          [x + 30, y],
          [x + 120, y],
        ],
      ];
      await slide(page, ...spread);
      assert.ok(await page.isHidden("#tooltip"));
      await page.touchscreen.tap(x + 150, y);
      assert.equal(await cellRead(page), "(4, 5)");
      await slide(page, [
        [x, y + 100],
        [x, y - 50],
      ]);
      await page.touchscreen.tap(x, y);
      assert.equal(await cellRead(page), "(5, 4)");
      await slide(
        page,
        [
          [x - 150, y],
          [x - 10, y],
        ],
        [
          [x + 150, y],
          [x + 10, y],
        ],
      );
      assert.ok((await picture(page)) === fitted);
      assert.equal(await page.evaluate(() => visualViewport.scale), 1);
    },
    PHONE,
  ));

test("on a phone, the counter and every button are in view, and a finger scrubs", () =>
  withReplay(
    forest,
    async (page) => {
      for (const control of await page.locator("#transport > *").all()) {
        const { x, y, width, height } = await control.boundingBox();
        assert.ok(x >= 0 && x + width <= 390 && y + height <= 844 && width >= 36, await control.getAttribute("id"));
      }
      const { x, y, width, height } = await box(page, "#scrubber");
      assert.ok(width > 350 && height >= 40);
      await slide(page, [
        [x + 10, y + height / 2],
        [x + width / 2, y + height / 2],
      ]);
      assert.ok(Math.abs((await frame(page)) - (await lastFrame(page)) / 2) <= 1);
      assert.match(await page.innerText("#counter"), /Step 2\d(\+1)? of 51\s+Round [34] of 7/);
    },
    PHONE,
  ));

test("on a phone, a finger resizes the lower pane", () =>
  withReplay(
    forest,
    async (page) => {
      const [[x, y], before] = [await middleOf(page, "#split-below"), await box(page, "#side")];
      await slide(page, [
        [x, y],
        [x, y - 120],
      ]);
      assert.equal(Math.round((await box(page, "#side")).height - before.height), 120);
    },
    PHONE,
  ));
