// Values as Node's `console.log` shows them, except that a long one is not broken into lines.

const DEPTH = 2;
const MOST_ITEMS = 100;

/** Node's `util.format`. */
export function format(...values: unknown[]): string {
  const [first, ...rest] = values;
  if (typeof first !== "string" || rest.length === 0) return values.map(plain).join(" ");
  const text = first.replace(/%[sdifjoOc%]/g, (specifier) => {
    if (specifier === "%%") return "%";
    return rest.length > 0 ? substitute(specifier, rest.shift()) : specifier;
  });
  return [text, ...rest.map(plain)].join(" ");
}

function plain(value: unknown): string {
  return typeof value === "string" ? value : inspect(value);
}

function substitute(specifier: string, value: unknown): string {
  switch (specifier) {
    case "%s":
      return plain(value);
    case "%d":
      return inspect(typeof value === "bigint" ? value : Number(value));
    case "%i":
      return inspect(typeof value === "bigint" ? value : parseInt(String(value)));
    case "%f":
      return inspect(parseFloat(String(value)));
    case "%j":
      return JSON.stringify(value);
    case "%c":
      return "";
    default:
      return inspect(value);
  }
}

/** Node's `util.inspect`. */
export function inspect(value: unknown): string {
  return show(value, 0);
}

function show(value: unknown, depth: number): string {
  switch (typeof value) {
    case "string":
      return quote(value);
    case "bigint":
      return `${String(value)}n`;
    case "function":
      return value.name ? `[Function: ${value.name}]` : "[Function (anonymous)]";
    case "object":
      return value === null ? "null" : showObject(value, depth);
    default:
      return Object.is(value, -0) ? "-0" : String(value);
  }
}

function quote(text: string): string {
  const json = JSON.stringify(text);
  return text.includes("'") ? json : `'${json.slice(1, -1).replaceAll('\\"', '"')}'`;
}

function showObject(value: object, depth: number): string {
  if (value instanceof Error || value instanceof RegExp) return String(value);
  if (value instanceof Date) return value.toJSON();
  const name = (value.constructor as { name: string } | undefined)?.name ?? "[Object: null prototype]";
  if (depth > DEPTH) return `[${name}]`;
  const inner = (item: unknown): string => show(item, depth + 1);
  if (Array.isArray(value)) return enclose("[", items(value, inner), "]");
  if (ArrayBuffer.isView(value)) {
    const numbers = Array.from(value as Uint8Array);
    return enclose(`${name}(${String(numbers.length)}) [`, items(numbers, inner), "]");
  }
  if (value instanceof Set) return enclose(`${name}(${String(value.size)}) {`, items([...value], inner), "}");
  if (value instanceof Map) {
    const entries = items([...value], ([key, item]) => `${inner(key)} => ${inner(item)}`);
    return enclose(`${name}(${String(value.size)}) {`, entries, "}");
  }
  const fields = Object.entries(value).map(
    ([key, item]) => `${/^[a-z_]\w*$/i.test(key) ? key : quote(key)}: ${inner(item)}`,
  );
  return enclose(name === "Object" ? "{" : `${name} {`, fields, "}");
}

function items<Item>(all: Item[], showItem: (item: Item) => string): string[] {
  const shown = Array.from(all.slice(0, MOST_ITEMS), showItem);
  const more = all.length - shown.length;
  return more > 0 ? [...shown, `... ${String(more)} more item${more > 1 ? "s" : ""}`] : shown;
}

function enclose(open: string, parts: string[], close: string): string {
  return parts.length > 0 ? `${open} ${parts.join(", ")} ${close}` : open + close;
}
