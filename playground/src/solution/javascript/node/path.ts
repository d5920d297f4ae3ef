// Node's `path`, as it is on Linux.

export const WORKING = "/scratch/work";

function normalize(path: string): string {
  const isAbsolute = path.startsWith("/");
  const parts: string[] = [];
  for (const part of path.split("/")) {
    if (part === "" || part === ".") continue;
    if (part !== "..") parts.push(part);
    else if (parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (!isAbsolute) parts.push(part);
  }
  return (isAbsolute ? "/" : "") + parts.join("/") || ".";
}

function basename(path: string, suffix = ""): string {
  const name = path.replace(/\/+$/, "").replace(/^.*\//, "");
  return name.endsWith(suffix) ? name.slice(0, name.length - suffix.length) : name;
}

function dirname(path: string): string {
  return path.replace(/\/*[^/]*\/*$/, "") || (path.startsWith("/") ? "/" : ".");
}

function extname(path: string): string {
  return /(?<=.)\.[^.]*$/.exec(basename(path))?.[0] ?? "";
}

export const path = {
  sep: "/",
  normalize,
  basename,
  dirname,
  extname,
  isAbsolute: (name: string) => name.startsWith("/"),
  join: (...parts: string[]) => normalize(parts.filter((it) => it !== "").join("/")),
  resolve: (...parts: string[]) =>
    normalize(parts.reduce((whole, part) => (part.startsWith("/") ? part : `${whole}/${part}`), WORKING)),
  parse: (name: string) => ({
    dir: dirname(name),
    base: basename(name),
    ext: extname(name),
    name: basename(name, extname(name)),
  }),
};

export function fileURLToPath(url: string | URL): string {
  return decodeURIComponent(new URL(url).pathname);
}
