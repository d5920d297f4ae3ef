// Seeing all that the player has to show: panes, folded text, the size of text, and colours.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import {
  box,
  DESKTOP,
  forest,
  frame,
  lastFrame,
  painted,
  press,
  program,
  showPane,
  testAtBothSizes,
  withReplay,
  writeReplay,
} from "./browser.js";

const isWhole = (part) => part.scrollWidth <= part.clientWidth;

for (const [width, height] of [
  [1024, 700],
  [390, 844],
]) {
  test(`the list keeps the alternative's name in view at ${width} pixels`, () =>
    withReplay(
      program(`
      var total = 0
      priority let_the_traveller_choose_a_road(from_where: text) { turn_back_west: total += 1 }
      run { let_the_traveller_choose_a_road("the far side of the mountains") }`),
      async (page) => {
        await showPane(page, "steps");
        const [list, name] = [await box(page, "#steps"), await box(page, ".row .alternative")];
        assert.equal(await page.innerText(".row .alternative"), "turn_back_west");
        assert.ok(name.x + name.width <= list.x + list.width && (await page.$eval(".row .alternative", isWhole)));
      },
      { viewport: { width, height } },
    ));
}

test("each splitter resizes its pane, by mouse and by key, and can be put back", () =>
  withReplay(
    forest,
    async (page) => {
      for (const [name, pane, side, [across, down], key] of [
        ["Width of the steps", "#contents", "width", [60, 0], "ArrowRight"],
        ["Width of the side pane", "#side", "width", [-60, 0], "ArrowLeft"],
        ["Height of the reasons", "#why", "height", [0, 60], "ArrowDown"],
        ["Height of the values", "#values", "height", [0, -60], "ArrowUp"],
      ]) {
        const [splitter, before] = [page.getByRole("separator", { name }), (await box(page, pane))[side]];
        const growth = async () => Math.round((await box(page, pane))[side] - before);
        const { x, y, width, height } = await splitter.boundingBox();
        await page.mouse.move(x + width / 2, y + height / 2);
        await page.mouse.down();
        await page.mouse.move(x + width / 2 + across, y + height / 2 + down, { steps: 3 });
        await page.mouse.up();
        assert.equal(await growth(), 60, name);
        await splitter.press(key);
        assert.equal(await growth(), 84, name);
        for (const end of ["Home", "End"]) {
          await splitter.press(end);
          for (const other of [pane, "#board", "#rules"])
            assert.ok((await box(page, other))[side] > 60, `${name}, ${end}`);
        }
        await splitter.press("Enter");
        assert.deepEqual([await growth(), await frame(page)], [0, 0], name);
      }
    },
    DESKTOP,
  ));

testAtBothSizes('"and 16 more" opens', (size) =>
  withReplay(
    program(`
    world 4 x 7
    piece Ant {}
    rule hatch() { for c in world { place Ant at c } }
    run { hatch() }`),
    async (page) => {
      assert.doesNotMatch(await page.innerText("#reasons"), /Ant 13/);
      await page.getByRole("button", { name: "and 16 more" }).click();
      assert.equal((await page.innerText("#reasons")).match(/Ant \d+: placed/g).length, 28);
      assert.equal(await page.getAttribute(":focus", "id"), "reasons");
    },
    { ...size, address: "#1" },
  ),
);

test("notes that were only counted open on the way to see them", () =>
  withReplay(
    program(`
    var total = 0
    rule add(n: int) { total += n }
    rule add_all() { for n in 1..5000 { add(n) } }
    run { add_all() }`),
    async (page) => {
      await page.getByText(/^and \d+ more$/).click();
      assert.match(await page.innerText("#reasons"), /greater --depth/);
    },
    { address: "#1" },
  ));

testAtBothSizes("a long heading, a long constant and a long output open", (size) => {
  const words = "a long way ".repeat(20) + "home";
  return withReplay(
    program(
      `
    input { road: text }
    rule walk(way: text) { for n in 1..3000 { print n } }
    run { walk(road) }`,
      words,
    ),
    async (page) => {
      assert.ok(!(await page.$eval("#heading h2", isWhole)));
      await page.getByRole("button", { name: "Whole heading" }).click();
      assert.ok(await page.$eval("#heading h2", isWhole));
      await showPane(page, "values");
      assert.doesNotMatch(await page.innerText("#variables"), /home/);
      await page.getByRole("button", { name: "Show more of road" }).click();
      await page.getByRole("button", { name: "earlier characters" }).click();
      assert.match(await page.innerText("#output"), /^1\n2\n/);
      await press(page, "ArrowLeft");
      assert.match(await page.innerText("#variables"), /home/);
    },
    { ...size, address: "#1" },
  );
});

/** The size in which the board writes each text, as it is painted afresh. */
function boardText(page) {
  return page.evaluate(() => {
    const [context, sizes] = [document.getElementById("board").getContext("2d"), {}];
    context.fillText = (text) => (sizes[text] = Number(/([\d.]+)px/.exec(context.font)[1]));
    document.getElementById("fit").click();
    delete context.fillText;
    return sizes;
  });
}

testAtBothSizes("text grows, on the board too, and the page still fits", (size) =>
  withReplay(
    program(`
    world 3 x 3
    layer heat: int = 0
    run { heat[cell(1, 1)] = 7 }`),
    async (page) => {
      const sizes = async () => {
        const { 2: coordinate, 7: value } = await boardText(page);
        const fonts = ["#heading h2", "#reasons li", ".line", "#position"].map((selector) =>
          page.$eval(selector, (it) => parseFloat(getComputedStyle(it).fontSize)),
        );
        return [coordinate, value, ...(await Promise.all(fonts))];
      };
      const usual = await sizes();
      await page.getByRole("button", { name: "Larger text" }).click();
      await press(page, "l", "l", "l", "l");
      (await sizes()).forEach((grown, index) =>
        assert.ok(grown >= usual[index] * (size === DESKTOP ? 2 : 1.2), `${index}`),
      );
      const overflow = await page.$eval("html", (it) => [
        it.scrollWidth - it.clientWidth,
        it.scrollHeight - it.clientHeight,
      ]);
      assert.deepEqual(overflow, [0, 0]);
      await press(page, "s", "s", "s", "s");
      assert.deepEqual(await sizes(), usual);
    },
    { ...size, address: "#1" },
  ),
);

test("a list too tall for a browser to lay out still reaches its last step", () =>
  withReplay(
    program(`
    var total = 0
    run { for n in 1..90000 { total += n } }`).concat("--timeout", "600"),
    async (page) => {
      await press(page, "l", "l", "l", "l", "End");
      await showPane(page, "steps");
      assert.equal((await box(page, "#rows")).height, 8e6);
      await page.click(".row:has(.number:text-is('89999'))");
      await painted(page);
      assert.equal(await frame(page), (await lastFrame(page)) - 1);
    },
    DESKTOP,
  ));

test("no style needs light-dark()", () => {
  const [, styles] = /<style>(.*)<\/style>/s.exec(readFileSync(writeReplay(forest), "utf8"));
  assert.doesNotMatch(styles, /light-dark\(/);
});

testAtBothSizes("the board takes the system's theme, and the other on request", async (size) => {
  const ground = (page) =>
    page.$eval("#board", (board) => {
      const copy = new OffscreenCanvas(1, 1).getContext("2d");
      copy.drawImage(board, -board.width >> 1, -board.height >> 1);
      return [...copy.getImageData(0, 0, 1, 1).data];
    });
  const grounds = { light: [255, 255, 255, 255], dark: [28, 32, 42, 255] };
  for (const [colorScheme, other] of [
    ["light", "dark"],
    ["dark", "light"],
  ]) {
    await withReplay(
      program("world 3 x 3\nrun { print 1 }"),
      async (page) => {
        assert.deepEqual(await ground(page), grounds[colorScheme]);
        await page.getByRole("button", { name: "Light or dark" }).click();
        assert.deepEqual(await ground(page), grounds[other]);
      },
      { ...size, colorScheme },
    );
  }
});
