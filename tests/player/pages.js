// Makes the pages of counterexamples, and takes pages apart.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync, inflateSync } from "node:zlib";

import { folder } from "./browser.js";

export const MARKUP = "<img src=x onerror=alert(1)></script>{{trace}}";

/** Stress-tests the solution of `herd.rules` that has objects, with this edit, and gives the page. */
export function counterexample(right, wrong) {
  const out = mkdtempSync(join(folder, "stress-"));
  const source = join(out, "<i>mine.py");
  writeFileSync(
    source,
    `${readFileSync("tests/solutions/herd/objects.py", "utf8").replace(right, wrong)}# ${MARKUP}\n`,
  );
  const args = ["stress", "tests/solutions/herd/herd.rules", source, "--seed", "1", "--size", "mid", "--out", out];
  const ran = spawnSync(process.env.RULESIM, args, { encoding: "utf8" });
  assert.equal(ran.status, 1, ran.stdout + ran.stderr);
  const read = (ending) => readFileSync(join(out, `counterexample.${ending}`), "utf8").trimEnd();
  return { file: join(out, "counterexample.html"), input: read("in"), expected: read("out") };
}

/** A wrong answer with a first difference: a cell's grass grows back in round 2. */
export const regrowing = () => counterexample("[sheep.c] = 0", "[sheep.c] = int(t == 2 and sheep.r == 3)");

/** The packed trace and verdict of a page, and the empty player that is left without them. */
export function partsOf(file) {
  const page = readFileSync(file, "utf8");
  const [trace, verdict] = ["trace", "stored-verdict"].map((id) => page.match(`id="${id}"[^>]*>([^<]*)`)[1]);
  return { trace, verdict: verdict || null, player: page.replace(trace, "").replace(verdict, "") };
}

/** Copies a counterexample's page, with these fields of its verdict replaced. */
export function amended(file, fields) {
  const { verdict } = partsOf(file);
  const changed = { ...JSON.parse(inflateSync(Buffer.from(verdict, "base64"))), ...fields };
  const copy = join(folder, "amended.html");
  writeFileSync(
    copy,
    readFileSync(file, "utf8").replace(verdict, deflateSync(JSON.stringify(changed)).toString("base64")),
  );
  return copy;
}
