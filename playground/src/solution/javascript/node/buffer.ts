import { decode, encode, encodeBriefly } from "../../bytes";

/** Node's `Buffer`, for text in UTF-8. */
export class Buffer extends Uint8Array {
  static override from(data: string | Iterable<number> | ArrayLike<number>): Buffer {
    return new Buffer((typeof data === "string" ? encode(data) : Uint8Array.from(data as ArrayLike<number>)).buffer);
  }

  static alloc(size: number, fill = 0): Buffer {
    return new Buffer(size).fill(fill);
  }

  static allocUnsafe(size: number): Buffer {
    return new Buffer(size);
  }

  static isBuffer(value: unknown): boolean {
    return value instanceof Buffer;
  }

  static byteLength(text: string): number {
    return encode(text).length;
  }

  static concat(parts: Uint8Array[]): Buffer {
    const whole = new Buffer(parts.reduce((size, part) => size + part.length, 0));
    let size = 0;
    for (const part of parts) {
      whole.set(part, size);
      size += part.length;
    }
    return whole;
  }

  override toString(encoding?: string, start?: number, end?: number): string {
    const bytes = this.subarray(start, end);
    return encoding === "hex" ? Array.from(bytes, (it) => it.toString(16).padStart(2, "0")).join("") : decode(bytes);
  }
}

/** How a function of Node is told to give text in place of bytes. */
export type Encoding = string | { encoding?: string | null } | null | undefined;

export function asRequested(bytes: Uint8Array, encoding: Encoding): string | Buffer {
  return (typeof encoding === "string" ? encoding : encoding?.encoding) ? decode(bytes) : new Buffer(bytes);
}

/** The bytes must be written at once. A number is refused, as it is on a judge. */
export function toBytes(data: unknown): Uint8Array {
  if (typeof data === "string") return encodeBriefly(data);
  if (data instanceof Uint8Array) return data;
  throw new TypeError(`The data must be of type string or an instance of Buffer. Received type ${typeof data}`);
}
