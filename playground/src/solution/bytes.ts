// Text as UTF-8.

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const scratch = new Uint8Array(4096);

export function encode(text: string): Uint8Array<ArrayBuffer> {
  return encoder.encode(text);
}

/** Like `encode`, but many times quicker for a short text. The bytes last only until the next call. */
export function encodeBriefly(text: string): Uint8Array {
  if (text.length * 3 > scratch.length) return encode(text);
  return scratch.subarray(0, encoder.encodeInto(text, scratch).written);
}

export function decode(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

/** Gathers a stream of bytes, of which it keeps only so many from the start or the end. */
export class Capture {
  private bytes = new Uint8Array(1024);
  private length = 0;

  constructor(
    private readonly most: number,
    private readonly kept: "start" | "end" = "start",
  ) {}

  get size(): number {
    return Math.min(this.length, this.most);
  }

  append(bytes: Uint8Array): void {
    const added = this.kept === "start" ? bytes.subarray(0, this.most - this.length) : bytes;
    if (this.length + added.length > this.bytes.length) {
      const old = this.contents();
      this.bytes = new Uint8Array(2 * (old.length + added.length));
      this.bytes.set(old);
      this.length = old.length;
    }
    this.bytes.set(added, this.length);
    this.length += added.length;
  }

  contents(): Uint8Array {
    return this.bytes.subarray(this.length - this.size, this.length);
  }
}
