// Holds `rulesim draw`, whose rules of appearance are twins of the player's, to the same fills and labels.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { folder, press, withReplay } from "./browser.js";

/** Between them they have tiles, ramps, a legend, chains, stacks, shapes, faces, levels and hexagons. */
const PUZZLES =
  "aoc-2022-22 battleground cubing fireballs gears heater hex-lights marbles parcel-unloading tail tomatoes";

/** The colour of the numbers of rows and columns, which a figure spaces for itself. */
const FAINT = "#6b707d";
/** The ground is the figure's background. The grid of hexagons is stroked there, and not filled. */
const BACKDROP = ["#ffffff", "#e3e1da"];

function ofFigure(args) {
  const file = join(folder, "figure.svg");
  const drawn = spawnSync(process.env.RULESIM, ["draw", ...args, "-o", file], { encoding: "utf8" });
  assert.equal(drawn.status, 0, drawn.stderr);
  const [board] = readFileSync(file, "utf8").split("</g>");
  const plain = (text) => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
  return {
    colours: [...board.matchAll(/<path (?:fill|fill="none" stroke)="(#\w+)"/g)].map(([, colour]) => colour),
    labels: [...board.matchAll(/<text .*? fill="(#\w+)".*?>(.*)<\/text>/g)].map(([, ink, text]) => [ink, plain(text)]),
  };
}

/** Has the player paint its board again, and notes what it paints. */
async function ofPlayer(page) {
  await page.evaluate(() => {
    const context = document.getElementById("board").getContext("2d");
    const { fill, fillText } = context;
    window.noted = { colours: [], labels: [] };
    context.fill = () => {
      window.noted.colours.push(context.fillStyle);
      fill.call(context);
    };
    context.fillText = (text, x, y) => {
      if (context.globalAlpha === 1) window.noted.labels.push([context.fillStyle, text]);
      fillText.call(context, text, x, y);
    };
  });
  await press(page, "0");
  return page.evaluate(() => window.noted);
}

const distinct = (labels) => [...new Set(labels.filter(([ink]) => ink !== FAINT).map(String))].sort();

for (const puzzle of PUZZLES.split(" ")) {
  test(`a figure of ${puzzle} has the player's colours and labels`, async () => {
    const [input] = readdirSync(`tests/golden/${puzzle}`).filter((name) => name.endsWith(".in"));
    const args = [puzzle, `tests/golden/${puzzle}/${input}`];
    const figure = ofFigure(args);
    const compare = async (page) => {
      const player = await ofPlayer(page);
      assert.ok(player.colours.length > 0);
      const solid = player.colours.filter((colour) => colour.startsWith("#") && !BACKDROP.includes(colour));
      assert.deepEqual(
        [...new Set(solid)].filter((colour) => !figure.colours.includes(colour)),
        [],
      );
      assert.deepEqual(distinct(figure.labels), distinct(player.labels));
    };
    await withReplay(args, compare, { colorScheme: "light", viewport: { width: 1920, height: 1400 } });
  });
}
