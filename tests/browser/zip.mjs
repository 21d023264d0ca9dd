// Writes a zip archive by the format's specification.

import { Buffer } from "node:buffer";
import { crc32, deflateRawSync } from "node:zlib";

const shorts = (...numbers) => Buffer.from(Uint16Array.from(numbers).buffer);
const words = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);

/** `entries` are pairs of a path and bytes, fewer than 65,536. */
export function zip(entries) {
  const [body, directory] = [[], []];
  let offset = 0;
  for (const [path, bytes] of entries) {
    const [name, stored] = [Buffer.from(path), deflateRawSync(bytes)];
    const common = [shorts(20, 0x800, 8, 0, 0), words(crc32(bytes), stored.length, bytes.length), shorts(name.length, 0)];
    directory.push(words(0x02014b50), shorts(20), ...common, shorts(0, 0, 0), words(0, offset), name);
    body.push(Buffer.concat([words(0x04034b50), ...common, name, stored]));
    offset += body.at(-1).length;
  }
  const listed = Buffer.concat(directory);
  return Buffer.concat([...body, listed, words(0x06054b50), shorts(0, 0, body.length, body.length), words(listed.length, offset), shorts(0)]);
}
