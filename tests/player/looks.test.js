// The colours and symbols of tiles and pieces, as they are painted in both themes.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { folder, press, withReplay } from "./browser.js";

const THEMES = ["light", "dark"];

/** Writes a rules file and an input, and gives their paths. */
function files(rules, input = "") {
  const paths = ["looks.rules", "looks.in"].map((name) => join(folder, name));
  [rules, input].forEach((text, index) => writeFileSync(paths[index], text));
  return paths;
}

/**
 * The colour of each of these cells, a little west of its middle, on a board of so many rows and columns. The
 * board is found as the longest run of painted pixels across the middle of the canvas, and down it.
 */
function coloursAt(page, [rows, columns], cells) {
  return page.evaluate(
    ({ rows, columns, cells }) => {
      const canvas = document.getElementById("board");
      const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const pixel = (x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 4)];
      const longestRun = (length, isOpaque) => {
        let [best, start] = [[0, 0], 0];
        for (let at = 0; at <= length; at++) {
          if (at < length && isOpaque(at)) continue;
          if (at - start > best[1]) best = [start, at - start];
          start = at + 1;
        }
        return best;
      };
      const [left, across] = longestRun(width, (x) => pixel(x, height >> 1)[3] > 0);
      const [top, down] = longestRun(height, (y) => pixel(width >> 1, y)[3] > 0);
      return cells.map(([row, column]) =>
        pixel(Math.round(left + ((column + 0.22) * across) / columns), Math.round(top + ((row + 0.5) * down) / rows)),
      );
    },
    { rows, columns, cells },
  );
}

const legendEntries = (page) => page.locator("#legend .entry").allInnerTexts();
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
const strongest = (rgb) => ["red", "green", "blue"][rgb.indexOf(Math.max(...rgb.slice(0, 3)))];

for (const colorScheme of THEMES) {
  test(`the red marble is red and the blue one blue, in the ${colorScheme} theme`, () =>
    withReplay(
      ["marbles", files("", "3 5\n#####\n#ROB#\n#####\n")[1]],
      async (page) => {
        await press(page, "Home");
        const marbles = await coloursAt(
          page,
          [3, 5],
          [
            [1, 1],
            [1, 3],
          ],
        );
        assert.deepEqual(marbles.map(strongest), ["red", "blue"]);
        assert.deepEqual((await legendEntries(page)).slice(0, 5), ["Floor", "Wall", "Hole", "red", "blue"]);
      },
      { colorScheme },
    ));

  test(`a wall that is the default is drawn, and the floor is not, in the ${colorScheme} theme`, () =>
    withReplay(
      ["sokoban", files("", "5 5\n#####\n#@$.#\n#---#\n#---#\n#####\n")[1]],
      async (page) => {
        await press(page, "Home");
        const [wall, floor] = await coloursAt(
          page,
          [5, 5],
          [
            [0, 0],
            [2, 2],
          ],
        );
        const blank = colorScheme === "light" ? [255, 255, 255] : [28, 32, 42];
        assert.deepEqual(floor.slice(0, 3), blank);
        assert.ok(distance(wall, floor) > 100, `${wall}`);
      },
      { colorScheme },
    ));

  test(`the twelve colours differ from each other, in the ${colorScheme} theme`, () => {
    const names = "Red Orange Yellow Green Cyan Blue Purple Pink Brown Grey Black White".split(" ");
    const rules = `world 1 x 12\ntiles Paint { Empty, ${names} }\nlayer wall: Paint\nrun { wall[world] = [${names}] }\n`;
    return withReplay(
      files(rules),
      async (page) => {
        await press(page, "End");
        const colours = await coloursAt(
          page,
          [1, 12],
          names.map((_, column) => [0, column]),
        );
        for (const [a, one] of colours.entries())
          for (const [b, other] of colours.entries())
            assert.ok(a === b || distance(one, other) > 35, `${names[a]} and ${names[b]}`);
        assert.deepEqual(
          [0, 3, 5].map((index) => strongest(colours[index])),
          ["red", "green", "blue"],
        );
      },
      { colorScheme },
    );
  });
}

test("symbols are written on the board, follow their fields, and stay text", () => {
  const rules = `world 1 x 4
tiles Ground { Open, Trap }
layer room: Ground
piece Worm { shape chain; size: int = 1 }
piece Note { word: text = "<img/src=x>" }
legend { Trap: "<b>"; Worm.head: "h{size}"; Worm.tail: 't'; Note with word = "<img/src=x>": red }
run {
  room[cell(0, 3)] = Trap
  place Note at cell(0, 2)
  let worm = place Worm along [cell(0, 0), cell(0, 1)]
  worm.size = 7
}
`;
  return withReplay(files(rules), async (page) => {
    await press(page, "Home");
    await page.evaluate(() => {
      const { fillText } = CanvasRenderingContext2D.prototype;
      window.written = [];
      CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
        if (this.canvas.id === "board") window.written.push(text);
        fillText.call(this, text, ...place);
      };
    });
    await press(page, "End");
    const written = await page.evaluate(() => window.written);
    for (const symbol of ["<b>", "h7", "t"]) assert.ok(written.includes(symbol), `${symbol} in ${written}`);
    assert.ok((await legendEntries(page)).includes("word = <img/src=x>"));
    assert.equal(await page.locator("#legend img, #legend b").count(), 0);
  });
});

test("a chain is widest at its head and narrowest at its tail", () => {
  const rules = "world 1 x 3\npiece Worm { shape chain }\nrun { place Worm along world; print 0 }\n";
  return withReplay(files(rules), async (page) => {
    await press(page, "End");
    const cells = [0, 1, 2].flatMap((column) => [-0.37, -0.26].map((up) => [up, column + 0.28]));
    const isCovered = (await coloursAt(page, [1, 3], cells)).map((rgb) => distance(rgb, [255, 255, 255]) > 60);
    assert.deepEqual(isCovered, [true, true, false, true, false, false]);
    assert.deepEqual((await legendEntries(page)).slice(0, 2), ["head", "tail"]);
  });
});
