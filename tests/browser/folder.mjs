// A folder on disk that a test can change.

import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** A folder called `out`. `write` takes paths in it with their bytes, or with `null` to delete them. */
export async function folderOf(t, files) {
  const parent = await mkdtemp(join(tmpdir(), "dxlens-"));
  t.after(() => rm(parent, { recursive: true }));
  const out = join(parent, "out");
  const write = async (files) => {
    for (const [name, bytes] of Object.entries(files)) {
      await mkdir(dirname(join(out, name)), { recursive: true });
      await (bytes === null ? rm(join(out, name)) : writeFile(join(out, name), bytes));
    }
  };
  await write(files);
  return { out, write };
}
