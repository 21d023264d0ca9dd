// Writes and reads a zip archive by the format's specification.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { crc32, deflateRawSync, inflateRawSync } from "node:zlib";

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

/** The entries of an archive that has no comment, as `zip` takes them. */
export function unzip(archive) {
  const end = archive.subarray(-22);
  let at = end.readUInt32LE(16);
  return Array.from({ length: end.readUInt16LE(10) }, () => {
    const listed = archive.subarray(at);
    const local = archive.subarray(listed.readUInt32LE(42));
    const stored = local.subarray(30 + local.readUInt16LE(26) + local.readUInt16LE(28)).subarray(0, listed.readUInt32LE(20));
    const bytes = listed.readUInt16LE(10) ? inflateRawSync(stored) : stored;
    assert.equal(crc32(bytes), listed.readUInt32LE(16));
    at += 46 + listed.readUInt16LE(28) + listed.readUInt16LE(30) + listed.readUInt16LE(32);
    return [listed.toString("utf8", 46, 46 + listed.readUInt16LE(28)), bytes];
  });
}
