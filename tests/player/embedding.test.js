// Drives the player in another page's sandboxed frame, by the messages that docs/replays.md describes.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import {
  box,
  folder,
  forest,
  frame,
  lastFrame,
  painted,
  picture,
  press,
  program,
  withPage,
  writeReplay,
} from "./browser.js";
import { partsOf, regrowing } from "./pages.js";

const WIDE = { width: 800, height: 700 };
const NARROW = { width: 390, height: 600 };

const replay = partsOf(writeReplay(forest));
const counterexample = partsOf(regrowing().file);
const threeSteps = partsOf(
  writeReplay(program("world 1 x 1\nvar n = 0\nrule add() { n += 1 }\nrun { for i in 1..3 { add() }\nprint n }")),
);

/**
 * Opens a page that has the focus in a field of its own, and under it the frame, hidden until the player is shown.
 * `drive` is given the frame and that page.
 */
function withEmbedded({ player, trace, verdict }, message, drive, { size = WIDE, ...options } = {}) {
  const opening = { trace, verdict, language: "en", theme: "light", play: false, address: "", ...message };
  const file = join(folder, "host.html");
  writeFileSync(join(folder, "player.html"), player);
  writeFileSync(
    file,
    `<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">
    <body style="margin: 0; height: 3000px"><input style="display: block">
    <script>
      document.querySelector("input").focus();
      window.heard = [];
      addEventListener("message", ({ source, data }) => {
        heard.push(data);
        if (data.player === "ready") source.postMessage(${JSON.stringify(opening)}, "*");
        if (data.player === "shown") document.querySelector("iframe").style.visibility = "visible";
      });
    </script>
    <iframe sandbox="allow-scripts" src="player.html" width="${size.width}" height="${size.height}"
      style="border: 0; visibility: hidden"></iframe>`,
  );
  const driveFrame = async (page) => {
    await painted(page.frames()[1]);
    await drive(page.frames()[1], page);
  };
  return withPage(file, driveFrame, { ready: "iframe", ...options });
}

const heard = (page) => page.evaluate(() => window.heard);
const restsAt = (page, address) => page.waitForFunction((wanted) => window.heard.at(-1).address === wanted, address);
const isPlaying = async (player) => (await player.getAttribute("#play", "aria-label")) === "Pause";
const reaches = (player, index) =>
  player.waitForFunction((wanted) => document.getElementById("scrubber").valueAsNumber === wanted, index);
const hostState = (page) =>
  page.evaluate(() => [history.length, location.href, scrollY, document.activeElement.tagName]);

test("it asks for a trace, opens at the address, and tells only of where the reader rests", () =>
  withEmbedded(replay, { address: "8" }, async (player, page) => {
    assert.equal(await player.innerText("#position"), "Step 8 of 51");
    assert.deepEqual(await heard(page), [{ player: "ready" }, { player: "shown" }]);
    await player.click("#forward");
    await restsAt(page, "8+1");
    assert.deepEqual((await heard(page)).slice(2), [{ player: "rested", address: "8+1" }]);
    await press(page, "Home");
    await restsAt(page, "0");
  }));

for (const [address, position] of [
  ["999", "51"],
  ["12+40", "12"],
  ["nonsense", "0"],
]) {
  test(`the address ${address} opens step ${position}`, () =>
    withEmbedded(replay, { address }, async (player) => {
      assert.equal(await player.innerText("#position"), `Step ${position} of 51`);
    }));
}

test("the theme is the parent's alone, whatever the system's", () =>
  withEmbedded(
    replay,
    {},
    async (player, page) => {
      const background = () => player.$eval("body", (body) => getComputedStyle(body).backgroundColor);
      const light = await picture(player);
      await player.click("#heading");
      await press(page, "t");
      assert.equal(await background(), "rgb(245, 244, 240)");
      await page.evaluate(() => window.frames[0].postMessage({ theme: "dark" }, "*"));
      await player.waitForSelector("[data-theme=dark]");
      assert.equal(await background(), "rgb(18, 20, 26)");
      assert.notEqual(await picture(player), light);
    },
    { colorScheme: "dark" },
  ));

test("the language is the parent's", () =>
  withEmbedded(replay, { language: "ko" }, async (player) => {
    assert.equal(await player.innerText("#position"), "단계 0 / 51");
  }));

test("it loops, and leaves its parent alone, until the reader touches it", () =>
  withEmbedded(threeSteps, { play: true }, async (player, page) => {
    await reaches(player, await lastFrame(player));
    await reaches(player, 0);
    await reaches(player, 1);
    assert.equal((await heard(page)).length, 2);
    assert.equal((await hostState(page)).at(-1), "INPUT");
    await player.click("#board");
    await painted(player);
    assert.equal(await isPlaying(player), false);
    await restsAt(page, String(await frame(player)));
    await player.click("#play");
    await restsAt(page, await player.getAttribute("#scrubber", "max"));
    await painted(player);
    assert.equal(await isPlaying(player), false);
  }));

test("the Pause button pauses the loop", () =>
  withEmbedded(replay, { play: true }, async (player) => {
    assert.equal(await isPlaying(player), true);
    await player.click("#play", { delay: 100 });
    await painted(player);
    assert.equal(await isPlaying(player), false);
  }));

test("for a reader who wants no motion, it holds still on a step that changes the board", () =>
  withEmbedded(
    replay,
    { play: true },
    async (player, page) => {
      assert.equal(await isPlaying(player), false);
      assert.ok((await frame(player)) > (await lastFrame(player)) / 3);
      assert.ok(await player.isVisible("#reasons .change >> nth=0"));
      assert.equal((await heard(page)).length, 2);
    },
    { reducedMotion: "reduce" },
  ));

test("a verdict takes no focus, and its links touch neither the history nor the parent", () =>
  withEmbedded(counterexample, { play: true }, async (player, page) => {
    const before = await hostState(page);
    assert.equal(before.pop(), "INPUT");
    assert.equal(await player.innerText(".outcome"), "✗ Wrong answer");
    await player.click("#to-replay");
    await restsAt(page, (await player.getAttribute("#to-replay", "href")).slice(1));
    await painted(player);
    assert.match(await player.innerText("#heading"), /graze\(sheep = Sheep 1\)/);
    assert.equal(await isPlaying(player), false);
    await player.click("#to-verdict");
    await restsAt(page, "verdict");
    assert.equal(await player.isVisible("#player"), false);
    assert.deepEqual(await hostState(page), [...before, "IFRAME"]);
    assert.equal(await player.evaluate(() => location.hash), "");
  }));

test("a trace that cannot be read is shown as the reason why", () =>
  withEmbedded(
    replay,
    { trace: "not a trace" },
    async (player) => {
      assert.match(await player.innerText("#notice"), /^This replay cannot be shown: /);
      assert.equal(await player.isVisible("#player"), false);
    },
    { errors: 1 },
  ));

for (const [size, hasTouch] of [
  [WIDE, false],
  [NARROW, true],
]) {
  for (const [name, parts, language] of [
    ["replay", replay, "en"],
    ["counterexample", counterexample, "ko"],
  ]) {
    test(`a ${name}'s board and controls fit in ${size.width} by ${size.height}, with no title or theme switch`, () =>
      withEmbedded(
        parts,
        { address: "2", language },
        async (player) => {
          const outer = await box(player, "html");
          assert.deepEqual([outer.width, outer.height], [size.width, size.height]);
          for (const selector of ["#board", "#first", "#play", "#scrubber", "#jump", "#speed"]) {
            const { x, y, width, height } = await box(player, selector);
            assert.ok(x + width <= outer.x + outer.width && y + height <= outer.y + outer.height, selector);
          }
          assert.ok((await box(player, "#transport")).height <= 100);
          assert.ok((await box(player, "#board")).height >= 0.4 * size.height);
          for (const selector of ["#puzzle", "#theme"]) assert.equal(await player.isVisible(selector), false);
        },
        { size, hasTouch },
      ));
  }
}
