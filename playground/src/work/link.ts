// Packs a puzzle, its rules and an input into the fragment of an address. docs/playground.md gives the format.

import { workFrom, type Work } from "./work";

export type Linked = Pick<Work, "puzzle" | "rules" | "input" | "multi">;

const VERSION = 1;
/** A short link must not unpack to more than the page can hold. */
export const MOST_LINKED_BYTES = 8 << 20;

export class LinkError extends Error {
  constructor(readonly reason: "linkDamaged" | "linkTooNew" | "linkTooLarge") {
    super(reason);
  }
}

export function isLink(fragment: string): boolean {
  return fragment.startsWith("link=");
}

export async function packLink({ puzzle, rules, input, multi }: Linked): Promise<string> {
  const json = new Blob([JSON.stringify({ puzzle, rules, input, multi })]);
  if (json.size > MOST_LINKED_BYTES) throw new LinkError("linkTooLarge");
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return `link=${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export async function unpackLink(fragment: string): Promise<Linked> {
  // A chat program may take the full stop or the bracket after a link for a part of it.
  const [, version = "0", base64 = ""] = /^link=(\d+)\.([\w-]*)/.exec(fragment) ?? [];
  if (Number(version) > VERSION) throw new LinkError("linkTooNew");
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      size += chunk.length;
      if (size > MOST_LINKED_BYTES) throw new LinkError("linkTooLarge");
      controller.enqueue(chunk);
    },
  });
  try {
    const packed = Uint8Array.from(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
    const json = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded);
    const { puzzle, rules, input, multi } = workFrom(await new Response(json).json());
    return { puzzle, rules, input, multi };
  } catch {
    throw new LinkError(size > MOST_LINKED_BYTES ? "linkTooLarge" : "linkDamaged");
  }
}
