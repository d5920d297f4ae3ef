// What the player shows of how an answer came about: what-ifs, choices, carried values and the set-up.

import assert from "node:assert/strict";
import { test } from "node:test";

import { fixture, hoverOverMiddle, painted, picture, press, withReplay } from "./browser.js";

const golden = (puzzle, input) => [puzzle, `tests/golden/${puzzle}/${input}.in`];
const heading = (page) => page.innerText("#heading");
const reasons = (page) => page.innerText("#reasons");

async function goTo(page, address) {
  await page.evaluate((fragment) => (location.hash = fragment), address);
  await page.waitForFunction((name) => document.getElementById("position").textContent.includes(` ${name} `), address);
  await painted(page);
}

test("the what-if that wins is played move by move, and then taken back", () =>
  withReplay(fixture("what-ifs"), async (page) => {
    await press(page, "ArrowRight", "ArrowRight");
    assert.match(await heading(page), /advance.*move 2 of 3 in the what-if/s);
    assert.match(await reasons(page), /is 7 for c = \(0, 1\), the greatest of 4 items/);
    assert.match(await hoverOverMiddle(page, 20), /\(0, 2\).*gold 5 → 0.*Miner 1/s);
    await goTo(page, "1");
    assert.match(await reasons(page), /the next is 2, for c = \(0, 2\)/);
    assert.doesNotMatch(await hoverOverMiddle(page, 21), /Miner/);
    assert.match(await hoverOverMiddle(page, 22), /gold 5\n/);
  }));

test("a what-if within a what-if starts from the outer one's board", () =>
  withReplay(fixture("what-ifs"), async (page) => {
    const bags = [];
    for (const address of ["5+1", "5+3", "5+5", "6", "5+3"]) {
      await goTo(page, address);
      bags.push(await page.locator(".variable", { hasText: "bag" }).locator("dd").innerText());
    }
    assert.deepEqual(bags, ["0 → 3", "3 → 8", "3", "0", "3 → 8"]);
  }));

test("a search in a top-level let has a frame of its own", () =>
  withReplay(golden("fire", "07-one-second-ahead"), async (page) => {
    const bare = await picture(page);
    await press(page, "ArrowRight");
    assert.match(await heading(page), /flames = spread\(\)/);
    assert.match(await reasons(page), /spread\(\): reaches \d+ cells/);
    assert.notEqual(await picture(page), bare);
    await page.getByRole("button", { name: "Hide" }).click();
    await painted(page);
    assert.equal(await picture(page), bare);
  }));

test("a search within a plan's move is shown on the board that it ran on", () =>
  withReplay(golden("bricks", "07-chain-reaction"), async (page) => {
    await press(page, "ArrowRight");
    assert.match(await heading(page), /before move 1 of/);
    assert.match(await reasons(page), /blast\(hit = .*reaches/);
    assert.doesNotMatch(await reasons(page), /cells change/);
    await press(page, "ArrowRight");
    assert.match(await reasons(page), /power: \d+ cells change/);
  }));

test("a choice names its winner, its runner-up and the key, and marks them on the board", () =>
  withReplay(fixture("choices"), async (page) => {
    const bare = await picture(page);
    await press(page, "ArrowRight");
    assert.match(await page.innerText(".tie-break"), /^\(0, 2\) beats \(0, 0\) by `c.col` \(2 > 0\), after a tie on/);
    assert.match(await hoverOverMiddle(page, 0, 20), /\(1, 1\).*max\(…\) 3/s);
    await page.getByRole("button", { name: "Hide" }).click();
    await painted(page);
    assert.notEqual(await picture(page), bare, "the winner is still outlined");
  }));

test("a route with carry is numbered along itself, and says what it carries", () =>
  withReplay(fixture("carry"), async (page) => {
    await page.evaluate(() => {
      const { fillText } = CanvasRenderingContext2D.prototype;
      window.written = new Set();
      CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
        window.written.add(text);
        fillText.call(this, text, ...place);
      };
    });
    await press(page, "ArrowRight");
    const written = await page.evaluate(() => [...window.written]);
    for (const text of ["0,4", "1,3", "5", "6", "has_key = true"]) assert.ok(written.includes(text), text);
    assert.match(await page.innerText(".carried"), /at 0, on \(0, 2\)\s+has_key = false\s+at 2, on \(0, 0\)/);
    assert.match(await hoverOverMiddle(page), /route at 0 has_key = false\s+route at 4 has_key = true/);
  }));

test("a removed piece's last changes are told", () =>
  withReplay(fixture("choices"), async (page) => {
    await press(page, "End");
    assert.match(await reasons(page), /Climber 1: \(0, 2\) → \(0, 1\), score 0 → 3, then removed/);
  }));
