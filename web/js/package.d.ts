// The npm package's API. `cargo xtask dist` generates report.d.ts from the Rust types.

import type { Report } from "./report.js";

export type * from "./report.js";

/** A file's contents. */
export type Bytes = Uint8Array | ArrayBuffer;

/** The report that `dxlens inspect --json` prints. Rejects with an `Error` that names the cause if there is no shader. */
export function inspect(bytes: Bytes): Promise<Report>;
