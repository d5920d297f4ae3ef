// Asks the WebAssembly core directly, in its worker.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { blankPage, PROJECT, projectFile } from "./site.js";

const PUZZLES = readdirSync(join(PROJECT, "tests/golden"));
let page;

async function call(method, params) {
  if (!page) {
    page = await blankPage();
    await page.evaluate(async () => {
      window.core = new Worker("core-worker.js", { type: "module" });
      window.core.postMessage({ module: await WebAssembly.compileStreaming(fetch("rulesim.wasm")) });
    });
  }
  const reply = await page.evaluate(
    (request) =>
      new Promise((resolve) => {
        window.core.onmessage = ({ data }) => resolve(JSON.stringify(data));
        window.core.postMessage({ request: JSON.parse(request) });
      }),
    JSON.stringify({ [method]: params }),
  );
  const { done, panic } = JSON.parse(reply);
  assert.equal(panic, undefined);
  return done;
}

const job = (rules, seconds = 60) => ({ name: "puzzle", rules, multi: false, seconds });
const bundled = (name) => job(projectFile(`rules/${name}.rules`));
const errors = ({ problems }) => problems.map(({ text }) => text).join("");

test("every golden file passes", async (t) => {
  let passed = 0;
  for (const puzzle of PUZZLES) {
    const folder = `tests/golden/${puzzle}`;
    for (const file of readdirSync(join(PROJECT, folder)).filter((name) => name.endsWith(".in"))) {
      const answer = await call("answer", { job: bundled(puzzle), input: projectFile(`${folder}/${file}`) });
      assert.equal(answer.value, projectFile(`${folder}/${file.replace(/in$/, "out")}`), `${folder}/${file}`);
      passed++;
    }
  }
  assert.ok(passed > PUZZLES.length);
  t.diagnostic(`${passed} golden files`);
});

test("a seed draws the same input as in the program, and that has a replay", async () => {
  for (const [seed, puzzle] of PUZZLES.entries()) {
    const size = seed % 4 === 0 ? "mid" : "small";
    const drawn = execFileSync(process.env.RULESIM, ["gen", puzzle, "--seed", String(seed), "--size", size]);
    const { value: input } = await call("draw", { job: bundled(puzzle), seed, size });
    assert.equal(input, String(drawn), puzzle);
    if (size === "small") assert.ok((await call("replay", { job: bundled(puzzle), input })).value, puzzle);
  }
});

test("a puzzle is found by number or title, and a twin opens with its own judge's limits", async () => {
  const first = async (query) => (await call("search", { query }))[0]?.id;
  for (const query of ["16236", "백준 16236", "아기상어", "BOJ:16236"]) assert.equal(await first(query), "boj:16236");
  assert.equal(await first("no such puzzle"), undefined);
  let twins = 0;
  for (const { id } of await call("search", { query: "" })) {
    const { entry, rules } = await call("open", { id });
    assert.equal(entry.id, id);
    const judge = /^let judge = "(\w+)"/m.exec(rules)?.[1];
    if (judge) assert.equal(judge, id.split(":")[0]);
    if (judge) twins++;
  }
  assert.ok(twins > 0);
});

test("a run ends at its limits of time, memory and depth", async () => {
  for (const [rules, message, seconds] of [
    ["var n = 0\nrun { repeat { n = 1 - n } until n > 1 }", /did not end within the limit of 1 s/, 1],
    ["def f(n: int): int = if n == 0 { 0 } else { f(n - 1) + f(n - 1) }\nrun { print f(90) }", /limit of 1 s/, 1],
    ["def f(n: int): int = f(n + 1) + 1\nrun { print f(0) }", /nested deeper than the limit/],
    ["world 30000 x 30000\nlayer a: int = 1\nrun { print a[cell(5, 5)] }", /memory|too large/],
  ]) {
    assert.match(errors(await call("answer", { job: job(rules, seconds), input: "" })), message);
  }
});

test("nesting runs up to its limit on the browser's stack, and gets a diagnostic past it", async () => {
  const nested = (depth) => [
    `run { print ${"(".repeat(depth)}1${")".repeat(depth)} }`,
    `run { print ${"- ".repeat(depth)}1 }`,
    `run { ${"if true { ".repeat(depth)}print 1${" }".repeat(depth)} }`,
    `run { print ${"abs(".repeat(depth)}1${")".repeat(depth)} }`,
    `var n = 1\nrun { print ${"n * ".repeat(2 * depth)}1 }`,
  ];
  for (const rules of nested(120)) assert.equal((await call("answer", { job: job(rules), input: "" })).value, "1\n");
  for (const rules of nested(20_000)) {
    assert.match(errors(await call("answer", { job: job(rules), input: "" })), /chain-too-long|nested/);
  }
});

test("a paste with a file's quirks is read as a clean one", async () => {
  const rules = "\uFEFFinput { N: 1..9, name: word }\r\nrun { print N, name }\r\n";
  assert.equal((await call("answer", { job: job(rules), input: "\uFEFF3 a\uD800\r\n\x1A" })).value, "3 a\uFFFD\n");
});
