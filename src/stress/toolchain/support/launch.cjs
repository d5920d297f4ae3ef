// Loaded before a solution, this leads each file that it opens to the one that is served.
//
// RULESIM_SERVED has a line for each name that is served: the name, a tab and a path. Any other name
// that is read is added to the file RULESIM_OPENED. The twin of this file is launch.py.
"use strict";

const fs = require("fs");
const { sep } = require("path");

const { openSync, writeSync, closeSync } = fs;
const working = process.cwd() + sep;
const served = new Map(process.env.RULESIM_SERVED.split("\n").map((line) => line.split("\t")));
const paths = new Set(served.values());
// RULESIM_DECODED is set if the script is not in UTF-8, and names a copy that is.
const script = process.env.RULESIM_DECODED && fs.realpathSync(process.argv[1]);

function redirect(file, writes) {
  const path = file instanceof URL ? require("url").fileURLToPath(file) : file;
  if (script && path === script) return process.env.RULESIM_DECODED;
  // One function of `fs` may call another, with the path that it was led to.
  if (typeof path !== "string" || paths.has(path) || /\.([cm]?js|json)$/.test(path)) return file;
  // Windows has no such file, and standard input is this one.
  if (path === "/dev/stdin") return working + "input.txt";
  const name = path.startsWith(working) ? path.slice(working.length) : path;
  if (served.has(name)) return served.get(name);
  if (!writes) {
    const list = openSync(process.env.RULESIM_OPENED, "a");
    writeSync(list, name + "\n");
    closeSync(list);
  } else if (/\.(txt|out)$/.test(name)) {
    served.set(name, working + name.split(/[\\/]/).pop());
    paths.add(served.get(name));
  }
  return served.get(name) || file;
}

function wrap(module, name, writes) {
  const real = module[name];
  if (real) module[name] = (file, ...rest) => real(redirect(file, writes(rest[0])), ...rest);
}

for (const module of [fs, fs.promises]) {
  for (const suffix of ["", "Sync"]) {
    wrap(module, "readFile" + suffix, () => false);
    wrap(module, "writeFile" + suffix, () => true);
    wrap(module, "appendFile" + suffix, () => true);
    wrap(module, "open" + suffix, (flags) => typeof flags === "string" && /[wa]/.test(flags));
  }
}
