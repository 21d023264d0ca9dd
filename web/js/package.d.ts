// The npm package's API. `cargo xtask dist` generates report.d.ts from the Rust types.

import type { Check, Diagnostic, Diff, Report, Summary } from "./report.js";

export type * from "./report.js";

/** A file's contents, or text such as a root signature. */
export type Bytes = Uint8Array | ArrayBuffer | string;

/** How HLSL source is read. A compiled shader needs none of it. */
export interface SourceOptions {
  /** Those of DXC or FXC, such as `["-T", "ps_6_0"]`. A string is split at white space. */
  flags?: string | string[];
  /** The text of each file that `#include` may ask for, by its path. */
  includes?: Record<string, string>;
}

/** Source with settings of its own: HLSL, or for `check` C++ or Rust. `name` is its path, beside which includes are looked for. */
export interface HlslSource extends SourceOptions {
  source: Bytes;
  name?: string;
}

/** The report that `dxlens inspect --json` prints. Rejects with an `Error` that names the cause if there is no shader. */
export function inspect(bytes: Bytes | HlslSource, options?: SourceOptions & { index?: number; program?: boolean }): Promise<Report>;

/** The listing that `dxc -dumpbin` or `fxc /dumpbin` prints, with LF line ends. */
export function disassemble(bytes: Bytes, options?: { index?: number }): Promise<string>;

/** `entry` picks one entry of a library, by name or position. */
export interface DecompileOptions {
  index?: number;
  entry?: string | number;
}

/** HLSL, and what `dxlens decompile` warns of. Unless one of those is an error, the text says all that the shader does. */
export interface Decompiled {
  text: string;
  diagnostics: Diagnostic[];
}

/** The HLSL that `dxlens decompile` prints. What cannot be expressed is marked `DXLENS_CANNOT_EXPRESS`, and does not compile. */
export function decompile(bytes: Bytes, options?: DecompileOptions & { diagnostics?: false }): Promise<string>;
export function decompile(bytes: Bytes, options: DecompileOptions & { diagnostics: true }): Promise<Decompiled>;
export function decompile(bytes: Bytes, options: DecompileOptions & { diagnostics?: boolean }): Promise<string | Decompiled>;

/** What `dxlens diff --json` prints. */
export function diff(before: Bytes | HlslSource, after: Bytes | HlslSource, options?: SourceOptions): Promise<Diff>;

/** What `dxlens export --as cpp` or `--as rust` prints: structs that match the buffers, in a namespace such as `game::water`. */
export function structs(bytes: Bytes | HlslSource, options?: SourceOptions & { index?: number; language?: "cpp" | "rust"; namespace?: string }): Promise<string>;

/** What `dxlens export --as input-layout` prints: C++ for a vertex struct and an input layout that feed a vertex shader. */
export function inputLayout(bytes: Bytes | HlslSource, options?: SourceOptions & { index?: number }): Promise<string>;

/** What `dxlens export --as cd3dx12` prints: C++ that builds the file's root signature. */
export function cd3dx12(bytes: Bytes | HlslSource, options?: SourceOptions & { index?: number }): Promise<string>;

/** The lines of `dxlens scan --json`, one for each shader in a file of any form. */
export function scan(bytes: Bytes): Promise<Summary[]>;

/** The rest of a pipeline's state, as the flags of `dxlens check` give it. What is left out is not checked. */
export interface CheckState {
  /** Each render target's format, such as `R8G8B8A8_UNORM`. */
  rtv?: string | string[];
  dsv?: string;
  topology?: string;
  dualSource?: boolean;
  /** The input layout to take of several. */
  layout?: string;
  /** Each is `Struct=Buffer`, or `Struct=slot0`. */
  pairs?: string[];
  /** Types that no file defines, each as `Vec3=float3`. */
  types?: string[];
}

/** What `dxlens check --json` prints, for stages in any order, perhaps a root signature, the program's C++ or Rust, and its state as TOML. */
export function check(files: (Bytes | HlslSource)[]): Promise<Check>;
/** For a root signature in text, `name` picks one of several, and each of `defines` is `NAME` or `NAME=VALUE`. */
export function check(files: (Bytes | HlslSource)[], options: SourceOptions & CheckState & { name?: string | string[]; defines?: string[] }): Promise<Check>;
export function check(...files: (Bytes | HlslSource)[]): Promise<Check>;
