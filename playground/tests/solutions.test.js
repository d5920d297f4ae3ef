// Runs Python and JavaScript solutions in their workers, as the page does.

import assert from "node:assert/strict";
import { join } from "node:path";
import { afterEach, describe, test } from "node:test";

import { build } from "esbuild";

import { blankPage, PROJECT, replaced, served } from "./site.js";

let page;

/** A page of the site that can import `solution.js`. */
async function open() {
  const entryPoints = [join(PROJECT, "playground/src/solution/solution.ts")];
  const { outputFiles } = await build({ entryPoints, bundle: true, format: "esm", write: false });
  replaced.set("solution.js", outputFiles[0].contents);
  return blankPage();
}

/** Gives the result for each input, or the error of the build. */
async function runEach(language, source, inputs, { on, abortAfter, ...limits } = {}) {
  const request = { seconds: 20, outputLimit: 1 << 16, errors: "end", watch: null, ...limits };
  return (on ?? (page ??= await open())).evaluate(
    async ([language, source, inputs, request, abortAfter]) => {
      const { BuildError, Solution } = await import("./solution.js");
      const search = new AbortController();
      try {
        const solution = await Solution.build(language, source, search.signal);
        if (abortAfter) setTimeout(() => search.abort(), abortAfter);
        const results = [];
        for (const input of inputs) results.push(await solution.run({ ...request, input }));
        return results;
      } catch (error) {
        return { isBuildError: error instanceof BuildError, message: error.message, line: error.line };
      } finally {
        search.abort();
      }
    },
    [language, source, inputs, request, abortAfter],
  );
}

const INPUT = "가 1\nb 2\n";

function runnersFor(language) {
  const each = (source, inputs, options) => runEach(language, source, inputs, options);
  const run = async (source, options) => (await each(source, [INPUT], options))[0];
  /** It runs twice, since the second run must not differ. */
  const prints = async (source, expected, options) => {
    const results = await each(source, [INPUT, INPUT], options);
    assert.ok(Array.isArray(results), `${source}\n${results.message}`);
    for (const { ending, code, output, errors } of results) {
      assert.deepEqual([ending, code, output], ["exited", 0, expected], `${source}\n${errors}\n${output}`);
    }
    return results[1];
  };
  return { each, run, prints };
}

const endings = (results) => results.map((it) => it.ending);
const pyodideLoads = () => served.filter((name) => name === "pyodide/pyodide.asm.wasm").length;

describe("JavaScript", () => {
  const { each, run, prints } = runnersFor("javascript");
  const READLINE = 'const rl = require("readline").createInterface({ input: process.stdin });';

  afterEach(() => assert.equal(pyodideLoads(), 0));

  test("reads standard input in each usual way", async () => {
    for (const source of [
      'console.log(require("fs").readFileSync(0).toString().trim())',
      'process.stdout.write(require("fs").readFileSync(process.platform === "linux" ? "/dev/stdin" : "a.txt"))',
      'process.stdout.write(require("node:fs").readFileSync(process.stdin.fd, { encoding: "utf8" }))',
      'require("fs").readFile("/dev/stdin", "utf8", (error, text) => process.stdout.write(text))',
      'const fs = require("fs"), b = Buffer.alloc(3); for (let n; (n = fs.readSync(0, b)); ) fs.writeSync(1, b, 0, n)',
      `${READLINE} const a = []; rl.on("line", (l) => a.push(l)).on("close", () => console.log(a.join("\\n")))`,
      `${READLINE} (async () => { for await (const line of rl) console.log(line) })()`,
      `${READLINE} const it = rl[Symbol.asyncIterator]();
      (async () => { for (const _ of "ab") console.log((await it.next()).value) })()`,
      `${READLINE} rl.question("", (a) => rl.question("", (b) => { console.log(a + "\\n" + b); rl.close() }))`,
      'let s = ""; process.stdin.on("data", (d) => (s += d)).on("end", () => process.stdout.write(s))',
      'import fs from "fs"\nprocess.stdout.write(fs.readFileSync(0))',
      'write(read(0)); import { readFileSync as read } from "node:fs"; function write(b) { process.stdout.write(b) }',
      'import * as r from "readline"; for await (const l of r.createInterface(process.stdin)) console.log(l)',
      '#!/usr/bin/env node\nimport("fs").then((fs) => process.stdout.write(fs.default.readFileSync(0)))',
    ]) {
      const { readStdin, readInput, notes } = await prints(source, INPUT);
      assert.deepEqual([readStdin, readInput, notes], [true, true, []], source);
    }
  });

  test("gets the input in a file of any name, or as an argument", async () => {
    for (const [source, note] of [
      ['process.stdout.write(require("fs").readFileSync("./input.txt"))', /opens `input.txt`/],
      ['process.stdout.write(require("fs").readFileSync(require("path").join(__dirname, "a/6")))', /opens `a\/6`/],
      [
        'import { readFile } from "fs/promises"; export const a = await readFile(new URL("b.in", import.meta.url));' +
          "process.stdout.write(a)",
        /opens `b.in`/,
      ],
      ['process.stdout.write(require("fs").readFileSync(process.argv[2]))', /as an argument/],
    ]) {
      const { readStdin, readInput, notes } = await prints(source, INPUT);
      assert.deepEqual([readStdin, readInput], [false, true], source);
      assert.match(notes.join(), note);
    }
    assert.equal((await prints('require("fs"); console.log(1)', "1\n")).readInput, false);
  });

  test("prints values as Node does", async () => {
    await prints("console.log(-0, 1e21, 2n ** 64n, null, 'a')", "-0 1e+21 18446744073709551616n null a\n");
    await prints("console.log([1, 'a', [2n]], [], { a: { b: 1 } })", "[ 1, 'a', [ 2n ] ] [] { a: { b: 1 } }\n");
    await prints("console.log(new Map([[1, 2]]), new Int8Array(1))", "Map(1) { 1 => 2 } Int8Array(1) [ 0 ]\n");
    await prints("console.log('#%d %s%%', 1, 'a', 2)", "#1 a% 2\n");
    await prints('require("fs").writeFileSync("output.txt", "7")', "7");
    assert.match((await run("process.stdout.write(7)")).errors, /TypeError/);
  });

  test("ends when its timers and promises have, or when it exits", async () => {
    const source = `setTimeout(() => console.log(4), 60000); setTimeout(async () => console.log(await 3), 1);
      Promise.resolve().then(() => console.log(2)); clearTimeout(setTimeout(() => console.log(0))); console.log(1)`;
    await prints(source, "1\n2\n3\n4\n");
    await prints("setTimeout(() => console.log(0)); console.log(1); try { process.exit() } finally { log(2) }", "1\n");
    await prints("console.log(1); for (;;) try { process.exit() } catch {}", "1\n", { seconds: 0.5 });
    assert.equal((await run("process.exit(3)")).code, 3);
    assert.equal((await run("process.exitCode = 4")).code, 4);
  });

  test("starts each run clean", async () => {
    await prints("n = typeof n === 'undefined' ? 1 : n + 1; location = n; console.log(location)", "1\n");
    await prints("console.log([].top, Math.max(1, 2)); Array.prototype.top = 1; Math.max = Map = 0", "undefined 2\n");
    await prints("Object.defineProperty(Array.prototype, 'top', { get: () => 1 }); console.log([].top)", "1\n");
  });

  test("has no way to the network or to storage", async () => {
    const names = "fetch XMLHttpRequest WebSocket importScripts Worker indexedDB caches navigator postMessage";
    await prints(`console.log("${names}".split(" ").filter((name) => name in globalThis))`, "[]\n");
    assert.match((await run('await import("/site/solution.js")')).errors, /Cannot find module/);
  });

  test("names the line of an error", async () => {
    const built = await each("let a;\nlet b = (;\nlet c;", []);
    assert.deepEqual(built, { isBuildError: true, message: "SyntaxError: Unexpected token ';'", line: 2 });
    assert.equal((await each('import {\na\n} from "fs";\nlet b, b;', [])).line, 4);
    const { code, errors } = await run("function f() {\n  throw new Error('no');\n}\nf();");
    const expected =
      "solution.js:2\n  throw new Error('no');\n\nError: no\n    at f (solution.js:2)\n    at solution.js:4\n";
    assert.deepEqual([code, errors], [1, expected]);
    for (const late of ["(async () => { await 0; null.a })()", "setTimeout(() => null.a)", "await 0; null.a"]) {
      const { code, errors } = await run(`\n${late}`);
      assert.equal(code, 1);
      assert.match(errors, /^solution.js:2\n[^]*TypeError/);
    }
  });

  test("misses a module only if it needs it", async () => {
    await prints('const { get } = require("http"); console.log(1)', "1\n");
    assert.match((await run('require("crypto").createHash("md5")')).notes.join(), /needs the module `crypto`/);
    assert.match((await run('import { cpSync } from "fs"; cpSync()')).notes.join(), /needs `fs.cpSync`/);
    assert.match((await run('import _ from "lodash"')).notes.join(), /needs the module `lodash`/);
  });

  test("is stopped at each limit, and runs again", async () => {
    const source = 'console.log(1); while (require("fs").readFileSync("input.txt").length);';
    const results = await each(source, ["a", ""], { seconds: 0.5 });
    assert.deepEqual(endings(results), ["timedOut", "exited"]);
    assert.deepEqual([results[0].output, results[0].readInput], ["1\n", true]);
    assert.equal((await run("setInterval(() => {}, 5)", { seconds: 0.1 })).ending, "timedOut");
    assert.equal((await run("for (;;) console.log(1)")).ending, "tooMuchOutput");
    assert.equal((await run("for (let s = 'a'; ; ) s += s")).ending, "outOfMemory");
    assert.match((await run("(function f() { f() })()")).notes.join(), /browser's stack/);
  });

  test("keeps the part of standard error that is asked for", async () => {
    const source = "for (let i = 0; i < 9000; i++) console.error(String(i).padStart(31))";
    const lines = async (errors) => (await run(source, { errors })).errors.trim().split(/\s+/);
    const numbers = Array.from({ length: 9000 }, (_, index) => String(index));
    assert.deepEqual(await lines("start"), numbers.slice(0, 2048));
    assert.deepEqual(await lines("end"), numbers.slice(-2048));
    assert.deepEqual(await lines("discard"), [""]);
  });

  test("is interrupted by its signal", async () => {
    assert.deepEqual(endings(await each("for (;;);", ["", ""], { abortAfter: 50 })), ["interrupted", "interrupted"]);
  });
});

describe("Python", () => {
  const { each, run, prints } = runnersFor("python");
  const DEEP = "import sys\nsys.setrecursionlimit(10**6)\n";

  test("reads standard input in each usual way", async () => {
    for (const source of [
      "print(input()); print(input())",
      "import sys\ninput = sys.stdin.readline\nsys.stdout.write(input() + input())",
      "import sys\nsys.stdout.buffer.write(sys.stdin.buffer.read())",
      "print(*open(0), sep='', end='')",
      "open(1, 'w').write(open('/dev/stdin').read())",
      "import os\nos.write(1, os.read(0, os.fstat(0).st_size))",
      "import fileinput\nfor line in fileinput.input(): print(line, end='')",
      "\uFEFFif __name__ == '__main__':\r\n    out = open(1, 'w')\r\n    out.write(open(0).read())\r\n    exit()\r\n",
    ]) {
      const { readStdin, readInput, notes } = await prints(source, INPUT);
      assert.deepEqual([readStdin, readInput, notes], [true, true, []], source);
    }
  });

  test("gets the input in a file of any name, or as an argument", async () => {
    for (const [source, note] of [
      ["import sys\nsys.stdin = open('input.txt')\nprint(input()); print(input())", /opens `input.txt`/],
      [String.raw`print(open(r'C:\me\in.txt').read(), end='')`, /opens `C:\\me\\in.txt`/],
      ["from pathlib import Path\nprint((Path(__file__).parent / 'a/6').read_text(), end='')", /opens `a\/6`/],
      ["import os\nif os.path.exists('../b.in'): print(open('../b.in').read(), end='')", /opens `..\/b.in`/],
      ["import sys\nprint(open(sys.argv[1]).read(), end='')", /as an argument/],
    ]) {
      const { readStdin, readInput, notes } = await prints(source, INPUT);
      assert.deepEqual([readStdin, readInput], [false, true], source);
      assert.match(notes.join(), note);
    }
    await prints("import sys\nsys.stdout = open('output.txt', 'a')\nprint(7)", "7\n");
    assert.equal((await prints("print(1)", "1\n")).readInput, false);
  });

  test("starts each run clean", async () => {
    const source = `import builtins, decimal, heapq, os, sys
print("n" in globals(), len("ab"), decimal.getcontext().prec, hasattr(heapq, "n"), sys.getrecursionlimit() < 2000)
os.mkdir("made")
n = builtins.len = heapq.n = decimal.getcontext().prec = 5
sys.setrecursionlimit(5000)
sys.stdout.close()
os.close(1)`;
    await prints(source, "False 2 28 False True\n");
  });

  test("recurses as deeply as on a judge, or says that the browser is why not", async () => {
    const count = "def f(n): return n and 1 + f(n - 1)\n";
    await prints(`${DEEP}${count}print(f(100000))`, "100000\n");
    await prints(`${DEEP}import functools\n@functools.lru_cache(None)\n${count}print(f(20000))`, "20000\n");
    await prints(
      `${DEEP}import resource, threading\n${count}resource.setrlimit(resource.RLIMIT_STACK, (-1, -1))
threading.stack_size(1 << 26)\nt = threading.Thread(target=lambda: print(f(20000)))\nt.start()\nt.join()`,
      "20000\n",
    );
    const endless = await run("def f(): f()\nf()");
    assert.match(endless.errors, /RecursionError: maximum/);
    assert.deepEqual(endless.notes, []);
    const throughC = `${DEEP}def f(n): return n and 1 + sum(map(f, [n - 1]))\nprint(f(int(input())))`;
    const [deep, shallow] = await each(throughC, ["100000", "5"]);
    assert.deepEqual([deep.code, shallow.output], [1, "5\n"]);
    assert.match(deep.notes.join(), /browser's stack/);
  });

  test("flushes a stream of its own, and is not charged for a pause", async () => {
    const source = `import os, sys, time
class Out(list):
    write = list.append
    def flush(self): os.write(1, "".join(self).encode())
sys.stdout = Out()
time.sleep(60)
print(1)`;
    await prints(source, "1\n");
  });

  test("has a judge's `sys.maxsize`", () => prints("import sys\nprint(sys.maxsize == 2**63 - 1)", "True\n"));

  test("names the line of an error", async () => {
    const built = await each("a = 1\nb = (\n", []);
    assert.deepEqual(built, { isBuildError: true, message: "SyntaxError: '(' was never closed", line: 2 });
    const { code, output, errors, readInput } = await run("def f():\n    raise KeyError(1)\nprint(2)\nf()");
    assert.deepEqual([code, output, readInput], [1, "2\n", false]);
    assert.deepEqual(errors.match(/File .*/g), [
      'File "solution.py", line 4, in <module>',
      'File "solution.py", line 2, in f',
    ]);
    assert.match(errors, /raise KeyError\(1\)\nKeyError: 1\n$/);
    assert.equal((await run("raise SystemExit(3)")).code, 3);
  });

  test("misses a module only if it needs it", async () => {
    await prints("import numpy\nfrom tkinter import N\nprint(1)", "1\n");
    const { errors, notes } = await run("import numpy as np\nnp.zeros(1)");
    assert.match(errors, /No module named 'numpy'\n$/);
    assert.match(notes.join("\n"), /^the solution needs the module `numpy`.*$/);
    assert.match((await run("import multiprocessing\nmultiprocessing.Pool(2)")).notes.join(), /side by side/);
  });

  test("has no way to the network or to storage", () =>
    prints("import js\nprint([it for it in ('fetch', 'indexedDB', 'self') if hasattr(js, it)])", "[]\n"));

  test("reports its variables when it is watched", async () => {
    const source = "total = 0\nfor n in 1, 2:\n    total += n\nprint(total)";
    const { changes } = JSON.parse((await prints(source, "3\n", { watch: "full" })).variables);
    const totals = changes.filter(([, , name]) => name === "total").map(([, , , [[, value]]]) => value);
    assert.deepEqual(totals, [0, 1, 3]);
    assert.equal((await run(source)).variables, "");
  });

  test("is stopped at each limit without loading Python again", async () => {
    const loop = "n = input()\nwhile n:\n    try:\n        while n: pass\n    except BaseException: pass";
    assert.deepEqual(endings(await each(loop, ["a\n", "\n"], { seconds: 0.5 })), ["timedOut", "exited"]);
    const { ending, notes } = await run("while True: print(1)");
    assert.deepEqual([ending, notes], ["tooMuchOutput", []]);
    assert.equal(pyodideLoads(), 1);
  });

  test("is replaced when it cannot stop itself, and runs out of memory", async () => {
    const source = "sum(range(int(input())))\nbytearray(3 << 29)";
    const results = await each(source, ["99999999999", "0"], { seconds: 0.5 });
    assert.deepEqual(endings(results), ["timedOut", "outOfMemory"]);
    assert.equal(results[0].readStdin, true);
  });

  test("is no fault of the solution if it cannot be loaded", async () => {
    replaced.set("pyodide/pyodide.mjs", null);
    const { isBuildError, message } = await each("print(1)", [], { on: await open() });
    replaced.delete("pyodide/pyodide.mjs");
    assert.equal(isBuildError, false);
    assert.match(message, /pyodide/);
  });
});
