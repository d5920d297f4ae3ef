// Finding a place in a replay: its address, "go to", and rounds.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import {
  box,
  fixture,
  folder,
  forest,
  frame,
  lastFrame,
  painted,
  press,
  program,
  showPane,
  testAtBothSizes,
  withPage,
  withReplay,
  writeReplay,
} from "./browser.js";

const TWO_LOOPS = `
world 1 x 1
var total = 0
rule add(n: int) { total += n }
run {
  for day in [10, 20, 30, 40] { if day != 30 { add(day) } }
  for night in [7, 8] { add(night); add(night) }
  print total
}`;

const addressBecomes = (page, wanted) => page.waitForFunction((hash) => location.hash === hash, wanted);

async function follow(page, address) {
  await page.evaluate(
    (hash) =>
      new Promise((done) => {
        window.addEventListener("hashchange", () => done(), { once: true });
        location.hash = hash;
      }),
    address,
  );
  await painted(page);
}

async function goTo(page, unit, text) {
  if (!(await page.isVisible("#goto"))) await page.getByRole("button", { name: "Go to…" }).click();
  await page.getByRole("textbox", { name: unit }).fill(text);
  await page.getByRole("button", { name: `Go to this ${unit}` }).click();
  await painted(page);
}

testAtBothSizes("the address follows steps and failed calls, and adds nothing to the history", (size) =>
  withReplay(
    forest,
    async (page) => {
      const entries = await page.evaluate(() => history.length);
      assert.equal(await page.innerText("#position"), "Step 8 of 51");
      await page.click("#forward");
      await addressBecomes(page, "#8+1");
      await page.reload();
      await page.waitForSelector("#heading.failure");
      await press(page, "ArrowRight", "ArrowRight", "ArrowRight", "ArrowRight");
      await addressBecomes(page, "#12");
      await press(page, "Home");
      await addressBecomes(page, "#0");
      assert.equal(await page.evaluate(() => history.length), entries);
    },
    { ...size, address: "#8" },
  ),
);

testAtBothSizes("a plan's move has an address", (size) =>
  withReplay(
    fixture("plan"),
    async (page) => {
      assert.match(await page.innerText("#heading"), /move 2 of 2/);
      await page.click("#back");
      await addressBecomes(page, "#0+1");
    },
    { ...size, address: "#0+2" },
  ),
);

test("every sort of frame has an address that leads back to it", async () => {
  for (const [args, status] of [
    [[...fixture("undo"), "--depth", "2"], 0],
    [fixture("cycles"), 0],
    [fixture("error"), 1],
  ]) {
    await withReplay(
      args,
      async (page) => {
        const addresses = [];
        for (let index = 0; index <= (await lastFrame(page)); index++, await press(page, "ArrowRight")) {
          addresses.push((await page.innerText("#position")).split(" ")[1]);
        }
        assert.ok(addresses.some((address) => address.includes("+")));
        for (const [index, address] of addresses.entries()) {
          await follow(page, `#0${address}`);
          assert.equal(await frame(page), index, address);
        }
      },
      { status },
    );
  }
});

test("a frame keeps its address in a replay of only some steps", () =>
  withReplay(
    [...forest, "--steps", "8..20"],
    async (page) => {
      assert.match(await page.innerText("#heading"), /Golem 1[^]*failed/);
    },
    { address: "#8+1" },
  ));

test("an unknown address opens the start, and is left as it is", () =>
  withReplay(forest, async (page) => {
    for (const address of ["#verdict", "#52", "#7+1", "#8+2", "#-1", "#99+1", "#%"]) {
      await press(page, "ArrowRight", "ArrowRight");
      await follow(page, address);
      assert.deepEqual([await frame(page), await page.evaluate(() => location.hash)], [0, address]);
    }
  }));

test("playing rewrites the address only where it stops", () =>
  withReplay(forest, async (page) => {
    await page.evaluate(() => {
      const replace = history.replaceState.bind(history);
      window.written = [];
      history.replaceState = (state, title, url) => {
        window.written.push(new URL(url).hash);
        replace(state, title, url);
      };
    });
    await page.selectOption("#speed", "60");
    await press(page, " ");
    await addressBecomes(page, "#51");
    assert.deepEqual(await page.evaluate(() => window.written), ["#51"]);
  }));

testAtBothSizes("go to takes a step or a round, and refuses one that is not there", (size) =>
  withReplay(
    forest,
    async (page) => {
      await goTo(page, "step", "40");
      assert.equal(await page.innerText("#position"), "Step 40 of 51");
      await goTo(page, "round", "3");
      assert.match(await page.innerText("#counter"), /Step 19 of 51\s+Round 3 of 7/);
      for (const [unit, text, range] of [
        ["step", "52", "1 to 51"],
        ["step", "", "1 to 51"],
        ["round", "0", "1 to 7"],
        ["round", "8", "1 to 7"],
        ["round", "x", "1 to 7"],
      ]) {
        await goTo(page, unit, text);
        assert.equal(await page.innerText("#goto-problem"), `This replay has no such ${unit}: try ${range}.`);
      }
      assert.equal(await page.innerText("#position"), "Step 19 of 51");
    },
    size,
  ),
);

test("keys go to a step, to a round, and from round to round", () =>
  withReplay(forest, async (page) => {
    for (const [keys, step] of [
      [["g", "1", "2", "Enter"], 12],
      [["<"], 10],
      [["<"], 1],
      [["<"], 1],
      [["r", "2", "Enter"], 10],
      [[">"], 19],
      [["ArrowRight"], 20],
    ]) {
      await press(page, ...keys);
      assert.equal(await page.innerText("#position"), `Step ${step} of 51`, keys.join(" "));
    }
  }));

testAtBothSizes("each loop counts its own rounds", (size) =>
  withReplay(
    program(TWO_LOOPS),
    async (page) => {
      await goTo(page, "round", "3");
      assert.equal(await page.innerText("#goto-problem"), "Round 3 has no steps. The nearest that do are 2 and 4.");
      await page.selectOption("#goto-loop", "Loop 2 (night)");
      await goTo(page, "round", "2");
      assert.match(await page.innerText("#counter"), /Step 6 of 8\s+Round 2 of 2/);
      await goTo(page, "round", "1");
      assert.equal(await page.innerText("#position"), "Step 4 of 8");
      await showPane(page, "steps");
      const heading = page.locator(".round", { hasText: "night = 7" });
      assert.match(await heading.innerText(), /^Round 1/);
      const [above, below] = [await heading.boundingBox(), await box(page, ".row[aria-selected=true]")];
      assert.equal(above.y + above.height, below.y);
    },
    size,
  ),
);

test("the list heads each round, and a heading leads to its first step", () =>
  withReplay(program(TWO_LOOPS), async (page) => {
    assert.deepEqual(await page.locator(".round b").allInnerTexts(), [
      "Round 1",
      "Round 2",
      "Round 4",
      "Round 1",
      "Round 2",
      "After the loop",
    ]);
    await page.click(".round >> nth=4");
    await addressBecomes(page, "#6");
  }));

test("each case has rounds of its own", () => {
  const rules = "cases T: 1..9\ninput { days: int }\nvar total = 0\nrun { for day in 1..days { total += day } }";
  return withReplay(program(rules, "2\n2\n3\n"), async (page) => {
    await press(page, "r");
    await page.selectOption("#goto-loop", "Case 2");
    await goTo(page, "round", "3");
    assert.match(await page.innerText("#counter"), /Step 5 of 5\s+Round 3 of 3/);
  });
});

test("a plan's moves belong to the round of their step", () => {
  const [rules, input] = fixture("plan").map((file) => readFileSync(file, "utf8"));
  const looping = rules.replace(/run \{(.*)\}/, "run { for attempt in 1..2 { $1 } }");
  return withReplay(program(looping, input), async (page) => {
    await goTo(page, "round", "2");
    assert.match(await page.innerText("#counter"), /Step 1\+1 of 2\s+Round 2 of 2/);
  });
});

testAtBothSizes("a player that is hidden at first takes no keys, and is laid out when it is shown", (size) => {
  const file = writeReplay(forest);
  writeFileSync(file, readFileSync(file, "utf8").replace('<div id="player"', "$& hidden"));
  return withPage(
    file,
    async (page) => {
      await page.waitForSelector("#position:not(:empty)", { state: "attached" });
      await press(page, "End");
      assert.equal(await page.innerText("#position"), "Step 47 of 51");
      await page.evaluate(() => (document.getElementById("player").hidden = false));
      for (const [pane, list, current] of [
        ["steps", "#steps", ".row[aria-selected=true]"],
        ["rules", "#source", ".line.first"],
      ]) {
        await showPane(page, pane);
        const [outer, inner] = [await box(page, list), await box(page, current)];
        assert.ok(inner.y >= outer.y && inner.y + inner.height <= outer.y + outer.height, pane);
      }
      assert.equal(await page.$eval("#board", ({ width }) => width), Math.round((await box(page, "#board")).width));
    },
    { ...size, ready: "#puzzle:not(:empty)", address: "#47" },
  );
});

test("the player works in a sandboxed frame, and leaves the address round it alone", () => {
  const replay = readFileSync(writeReplay(forest), "utf8").replaceAll("&", "&amp;").replaceAll('"', "&quot;");
  const file = join(folder, "frame.html");
  writeFileSync(
    file,
    `<meta charset="utf-8"><iframe sandbox="allow-scripts" width="800" height="500" srcdoc="${replay}"></iframe>`,
  );
  return withPage(
    file,
    async (page) => {
      const player = page.frameLocator("iframe");
      await player.getByText("Step 0 of 51").waitFor();
      await player.locator("#board").click();
      await press(page, "ArrowRight");
      await player.getByText("Step 1 of 51").waitFor();
      await player.locator("#jump").click();
      await player.locator("#goto-step").fill("12");
      await press(page, "Enter");
      await player.getByText("Step 12 of 51").waitFor();
      assert.equal(await page.evaluate(() => location.hash), "");
    },
    { ready: "iframe" },
  );
});
