// `import "dxlens/element"` defines <dx-lens>. Outside a browser it does nothing.

export interface DxLensElement extends HTMLElement {
  /** URLs, separated by spaces. */
  src: string | null;
  /** The shader in base64, in place of `src`. */
  data: string | null;
  /** The shader, in place of `data` and `src`. */
  bytes: Uint8Array | ArrayBuffer | null | undefined;
  /** The one view to show. Without it, all have tabs. */
  view: string | null;
  /** Which shader of a file that holds several, from 0. Without it, the reader picks. */
  index: string | null;
  /** An entry point of HLSL source by name, or of a library by name or position. */
  entry: string | null;
  /** What HLSL source is read as, such as `ps_6_0`. Without it, the text decides. */
  profile: string | null;
  /** Macros for HLSL source, such as `FOG LIGHTS=4`. */
  defines: string | null;
  /** Whether the reader can change HLSL source. */
  editable: boolean;
  /** What is selected at first: a name such as `FOG` or `output:FOG0`, or a position as in the app's links. */
  select: string | null;
  /** Names for things in the HLSL, as the app's Embed writes them. */
  names: string | null;
  /** The one signature to show. Without it, all are shown. */
  show: "inputs" | "outputs" | "patch-constants" | "primitives" | "all" | null;
  /** `off` leaves what is declared and never used unmarked. */
  hatching: "on" | "off" | null;
  /** Without it, the element follows the page. */
  theme: "light" | "dark" | null;
  /** Without `eager`, nothing is fetched until the element nears the viewport. */
  loading: "lazy" | "eager" | "interaction" | null;
}

declare global {
  interface HTMLElementTagNameMap {
    "dx-lens": DxLensElement;
  }
}
