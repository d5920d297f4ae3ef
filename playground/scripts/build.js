// Builds the site into dist/.

import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";

import { build, transformSync } from "esbuild";

const PLAYGROUND = join(import.meta.dirname, "..");
const PROJECT = join(PLAYGROUND, "..");
const PLAYER = join(PROJECT, "src/trace/player");
const DIST = join(PLAYGROUND, "dist");
const PYODIDE_FILES = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip"];

/** @type {import("esbuild").CommonOptions} */
const OUTPUT = { minify: true, format: "esm", charset: "utf8", target: ["chrome111", "firefox121", "safari16.4"] };

const WASM = "wasm32-unknown-unknown";
/** As much as `Puzzle::compile` says that the deepest nesting needs. */
const STACK_BYTES = 32 << 20;

/**
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 * @returns {string} What it has printed.
 */
function run(program, args, env) {
  return execFileSync(program, args, {
    cwd: PROJECT,
    env,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  }).trim();
}

/** @returns {NodeJS.ProcessEnv} With a Rust that builds for WebAssembly: the user's own, or else that of CI. */
function withWasmToolchain() {
  if (existsSync(run("rustc", ["--print", "target-libdir", "--target", WASM]))) return process.env;
  console.error(`This Rust lacks a target, which \`rustup target add ${WASM}\` adds. Using .ci/toolchain instead.`);
  return { ...process.env, PATH: [run(join(PROJECT, ".ci/toolchain"), []), process.env.PATH].join(delimiter) };
}

/** @returns {void} */
function buildCore() {
  const folder = join(PROJECT, "target/playground");
  const library = ["--locked", "--lib", "--no-default-features", "--crate-type", "cdylib"];
  const output = ["--profile", "playground", "--target", WASM, "--target-dir", folder];
  const flags = ["--cfg", "playground", "-C", `link-args=-zstack-size=${STACK_BYTES} --compress-relocations`];
  run("cargo", ["rustc", ...library, ...output, "--", ...flags], withWasmToolchain());
  cpSync(join(folder, WASM, "playground/rulesim.wasm"), join(DIST, "rulesim.wasm"));
}

/**
 * The page of `src/trace/page.rs`, minified and with no trace in it.
 * @returns {string}
 */
function playerPage() {
  const names = (/** @type {string} */ ending) => stems(PLAYER, ending).map((stem) => stem + ending);
  const read = (/** @type {string} */ name) => readFileSync(join(PLAYER, name), "utf8");
  const imports = names(".js").map((name) => [
    `player/${name}`,
    `data:text/javascript,${encodeURIComponent(transformSync(read(name), OUTPUT).code)}`,
  ]);
  /** @type {Record<string, string>} */
  const blanks = {
    style: transformSync(names(".css").map(read).join(""), { ...OUTPUT, loader: "css" }).code,
    modules: JSON.stringify({ imports: Object.fromEntries(imports) }),
  };
  return read("page.html").replace(/\{\{(\w+)\}\}/g, (_, /** @type {string} */ name) => blanks[name] ?? "");
}

/**
 * Writes a file for each puzzle, with its rules and its golden inputs.
 * @returns {void}
 */
function writeLibrary() {
  mkdirSync(join(DIST, "library"));
  for (const puzzle of stems(join(PROJECT, "rules"), ".rules")) {
    const golden = join(PROJECT, "tests/golden", puzzle);
    const examples = stems(golden, ".in").map((name) => ({
      name,
      input: readFileSync(join(golden, `${name}.in`), "utf8"),
    }));
    const rules = readFileSync(join(PROJECT, `rules/${puzzle}.rules`), "utf8");
    writeFileSync(join(DIST, `library/${puzzle}.json`), JSON.stringify({ rules, examples }));
  }
}

/**
 * @param {string} folder
 * @param {string} ending
 * @returns {string[]} The names of the files with this ending, without it, in order.
 */
function stems(folder, ending) {
  const names = readdirSync(folder).filter((name) => name.endsWith(ending) && !name.startsWith("."));
  return names.sort().map((name) => name.slice(0, -ending.length));
}

/** @returns {{puzzle: string, python: string}} The README's wrong solution, and the puzzle that it is tested on. */
function demo() {
  const readme = readFileSync(join(PROJECT, "README.md"), "utf8");
  const [, python, puzzle] = /^```python.*?\n(.*?)^```.*?rulesim stress (\S+)/ms.exec(readme) ?? [];
  if (!python || !puzzle) throw new Error("the README shows no wrong solution");
  return { puzzle, python };
}

rmSync(DIST, { recursive: true, force: true });
/** @type {import("esbuild").BuildOptions} */
const options = {
  ...OUTPUT,
  absWorkingDir: PLAYGROUND,
  outdir: DIST,
  bundle: true,
  loader: { ".py": "text", ".rules": "text", ".in": "text" },
  alias: { player: PLAYER },
  define: { DEMO: JSON.stringify(demo()) },
};
await build({ ...options, entryPoints: ["src/main.ts", "src/style.css"], splitting: true });
await build({ ...options, entryPoints: ["src/**/*-worker.ts"], entryNames: "[name]" });
cpSync(join(PLAYGROUND, "src/index.html"), join(DIST, "index.html"));
writeFileSync(join(DIST, "player.html"), playerPage());
for (const name of PYODIDE_FILES) cpSync(join(PLAYGROUND, "node_modules/pyodide", name), join(DIST, "pyodide", name));
writeLibrary();
buildCore();
