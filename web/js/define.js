// The <dx-lens> element. It fetches shaders and the WebAssembly; the views are drawn in Rust.

/** @typedef {import("./dxlens-full.js").Exports} Exports */
/** @typedef {{ name: string, bytes: Uint8Array }} Source */

/**
 * @param {(build: string) => [Promise<typeof import("./dxlens-full.js")>, URL]} load A build's glue, and where its WebAssembly is.
 * @param {() => Promise<object>} editor
 */
export function define(load, editor) {
  if (customElements.get("dx-lens")) return;

  /** @param {URL} url */
  const download = async (url) => {
    const response = await fetch(url).catch(() => {
      throw new Error(`${url} could not be fetched. The network failed, or its host does not allow it (CORS).`);
    });
    if (!response.ok) throw new Error(`${url} gave HTTP status ${response.status}.`);
    return new Uint8Array(await response.arrayBuffer());
  };

  /** One instance of each build, for all elements. @type {Record<string, Promise<Exports> | undefined>} */
  const builds = {};
  /** @param {string} build */
  const start = (build) =>
    (builds[build] ??= (async () => {
      if (typeof WebAssembly === "undefined") throw new Error("WebAssembly is turned off.");
      const [glue, wasm] = load(build);
      // From bytes, so that the server's MIME type does not matter.
      const [{ instantiate }, bytes] = await Promise.all([glue, download(wasm)]);
      return instantiate(bytes);
    })().catch((error) => {
      delete builds[build];
      throw error;
    }));

  /** The element that was last drawn or used, which a failure is put down to. @type {EventTarget | undefined} */
  let active;
  /** Tells each element that the instances are gone. */
  const failures = new EventTarget();
  for (const type of ["error", "unhandledrejection"]) {
    addEventListener(type, (/** @type {Event & { error?: unknown, reason?: unknown }} */ { error, reason }) => {
      if (!active || !((error ?? reason) instanceof WebAssembly.RuntimeError)) return;
      for (const build in builds) delete builds[build];
      failures.dispatchEvent(new Event("failure"));
    });
  }

  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  /** What mdBook, MkDocs Material, Docusaurus and their like set on the page. @param {string} names */
  const marked = (names) =>
    names
      .split(" ")
      .some((name) =>
        [document.documentElement, document.body].some((root) =>
          root?.matches(`.${name},[data-theme=${name}],[data-bs-theme=${name}],[data-md-color-scheme=${name}]`),
        ),
      );
  const hostTheme = () =>
    marked("dark slate coal navy ayu") || (!marked("light default rust") && systemIsDark.matches) ? "dark" : "light";

  const sheet = new CSSStyleSheet();
  sheet.replaceSync(":host{display:block}:host([hidden]),[hidden]{display:none}");

  const SOURCES = ["src", "data"];
  const ROUTE = ["view", "entry", "select", "names", "show", "index"];
  const READING = ["profile", "defines"];
  const ATTRIBUTES = [...SOURCES, ...ROUTE, ...READING, "theme", "hatching", "loading", "editable"];

  class DxLens extends HTMLElement {
    static observedAttributes = ATTRIBUTES;

    #fallback = document.createElement("slot");
    #message = document.createElement("p");
    #root = document.createElement("div");
    /** @type {Uint8Array | undefined} */
    #bytes;
    /** @type {Promise<Source[]> | undefined} */
    #sources;
    /** The sources of the last `load` event. @type {Source[] | undefined} */
    #announced;
    /** @type {import("./dxlens-full.js").Lens | undefined} */
    #lens;
    /** Where the reader has gone since the attributes were set. */
    #link = "";
    #near = false;
    /** Counts updates, so that a slow one cannot overwrite a later one. */
    #turn = 0;
    #viewport = new IntersectionObserver(
      (entries) => {
        if (!entries.some((entry) => entry.isIntersecting) || this.#waits()) return;
        this.#viewport.disconnect();
        this.#near = true;
        // An eager one is drawn already, and keeps what the reader has typed in it.
        if (this.getAttribute("loading") !== "eager") this.#update();
      },
      { rootMargin: "400px" },
    );
    /** The view that `dxlens export` has drawn ahead. */
    #drawn = () => this.firstElementChild?.shadowRoot;
    /** A strict policy drops that view's styles, and `innerHTML` its root. It is then drawn anew with no interaction. */
    #waits = () => this.getAttribute("loading") === "interaction" && !this.querySelector("template") && this.#drawn()?.querySelector("style")?.sheet !== null;
    /** What the reader has clicked before the view was live. @type {EventTarget | undefined} */
    #clicked;
    #wake = (/** @type {Event} */ event) => {
      if (this.#lens || !this.#waits()) return;
      if (event.type === "click") this.#clicked = event.composedPath().find((each) => each instanceof HTMLButtonElement);
      if (this.#near) return;
      this.#near = true;
      this.#update();
    };
    #follow = () => {
      const theme = this.getAttribute("theme");
      for (const root of [this.#root, this.#drawn()?.lastElementChild]) root?.setAttribute("data-theme", theme === "light" || theme === "dark" ? theme : hostTheme());
    };
    #host = new MutationObserver(this.#follow);
    /** How often these attributes have made the WebAssembly fail. */
    #failures = 0;
    #restart = () => {
      // Not even `free` is called in an instance that has trapped.
      this.#lens = undefined;
      if (active === this) [this.#link, this.#failures] = ["", this.#failures + 1];
      this.#update();
    };

    constructor() {
      super();
      const shadow = this.attachShadow({ mode: "open" });
      shadow.adoptedStyleSheets = [sheet];
      this.#message.role = "alert";
      this.#message.part.add("error");
      this.#message.hidden = true;
      for (const type of ["click", "keydown", "input"]) this.addEventListener(type, () => (active = this), true);
      for (const type of ["click", "focusin"]) this.addEventListener(type, this.#wake);
      new MutationObserver(() => this.#hasFiles() || this.attributeChangedCallback("data", "", null)).observe(this, { childList: true, characterData: true, subtree: true });
      shadow.append(this.#fallback, this.#message, this.#root);
    }

    /** The shader, in place of `data` and `src`. @type {Uint8Array | ArrayBuffer | null | undefined} */
    set bytes(value) {
      this.#bytes = ArrayBuffer.isView(value)
        ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
        : value
          ? new Uint8Array(value)
          : undefined;
      this.attributeChangedCallback("data", "", null);
    }

    get bytes() {
      return this.#bytes;
    }

    connectedCallback() {
      // A property that was set before the element was defined hides the accessor.
      for (const name of ["bytes", ...ATTRIBUTES].filter((name) => Object.hasOwn(this, name))) {
        const value = Reflect.get(this, name);
        Reflect.deleteProperty(this, name);
        // MkDocs Material copies `src` onto itself, which reads as undefined until then.
        if (value !== undefined) Reflect.set(this, name, value);
      }
      for (const root of [document.documentElement, document.body]) this.#host.observe(root, { attributes: true });
      systemIsDark.addEventListener("change", this.#follow);
      failures.addEventListener("failure", this.#restart);
      this.#follow();
      if (!this.#near) this.#viewport.observe(this);
      this.#update();
    }

    disconnectedCallback() {
      this.#host.disconnect();
      this.#viewport.disconnect();
      systemIsDark.removeEventListener("change", this.#follow);
      failures.removeEventListener("failure", this.#restart);
      // An element that is only being moved keeps its view.
      queueMicrotask(() => this.isConnected || this.#replace());
    }

    /**
     * @param {string} name
     * @param {string | null} before
     * @param {string | null} after
     */
    attributeChangedCallback(name, before, after) {
      if (before === after) return;
      if (name === "theme" || name === "hatching") return this.#follow();
      if ([...SOURCES, ...READING].includes(name)) this.#sources = undefined;
      [this.#link, this.#failures] = ["", 0];
      this.#update();
    }

    /** Without any, the children may be HLSL. */
    #hasFiles() {
      return this.#bytes || SOURCES.some((name) => this.getAttribute(name)?.trim());
    }

    /** @returns {Promise<Source[]>} */
    async #read() {
      const data = this.getAttribute("data");
      if (this.#bytes) return [{ name: "shader", bytes: this.#bytes }];
      if (data) {
        try {
          return [{ name: "shader", bytes: Uint8Array.from(atob(data), (character) => character.charCodeAt(0)) }];
        } catch {
          throw new Error("The data attribute is not base64.");
        }
      }
      const urls = (this.getAttribute("src")?.match(/\S+/g) ?? []).map((url) => new URL(url, this.baseURI));
      return Promise.all(urls.map(async (url) => ({ name: url.pathname, bytes: await download(url) })));
    }

    /** @param {import("./dxlens-full.js").Lens} [lens] */
    #replace(lens) {
      this.#lens?.free();
      this.#lens = lens;
      this.#fallback.hidden = !!lens;
      this.#message.textContent = "dxlens failed, and has started again.";
      this.#message.hidden = !this.#failures;
    }

    /** Does in the live view what the reader has done in the one drawn ahead. @param {Element | null} [focused] */
    #takeOver(focused) {
      const [drawn, live] = [this.#drawn(), this.#root].map((root) => /** @type {(HTMLInputElement & HTMLDetailsElement)[]} */ ([...(root?.querySelectorAll("button,input,summary,details") ?? [])]));
      drawn.forEach((old, at) => {
        const own = live[at];
        if (own?.textContent !== old.textContent) return;
        if (old.open) own.open = true;
        if (old.value) Object.assign(own, { value: old.value }).dispatchEvent(new Event("input", { bubbles: true }));
        if (old === focused) own.focus({ preventScroll: true });
        if (old === this.#clicked) own.click();
      });
      this.#clicked = undefined;
    }

    /** @param {boolean} clicked Whether it answers the reader's click, and so may scroll the page. */
    async #update(clicked = false) {
      const turn = ++this.#turn;
      const current = () => turn === this.#turn && this.isConnected;
      // Attributes that are set together make one update.
      await 0;
      if (!current() || !(this.#near || this.getAttribute("loading") === "eager")) return;
      // Words such as "Loading…" are not HLSL.
      if (!(this.#hasFiles() || /[;{]/.test(this.textContent) || this.hasAttribute("editable"))) return this.#replace();
      try {
        const [sources, small] = await Promise.all([(this.#sources ??= this.#read()), builds.full ?? start(this.#hasFiles() ? "core" : "full")]);
        const settings = { sources, clicked, editor, host: this, link: this.#link, ...Object.fromEntries(ROUTE.map((name) => [name, this.getAttribute(name)])) };
        const wasm = small.needsFullBuild(settings) ? await start("full") : small;
        if (!current()) return;
        const root = /** @type {HTMLDivElement} */ (this.#root.cloneNode());
        this.#root.replaceWith(root);
        this.#root = root;
        if (this.#failures > 2) throw new Error("It fails on this shader.");
        active = this;
        const focused = this.#drawn()?.activeElement;
        this.#replace(
          new wasm.Lens(root, settings, (link, needsFullBuild) => {
            this.#link = link;
            if (needsFullBuild) this.#update(true);
          }),
        );
        // The view is drawn in a microtask.
        await new Promise((done) => setTimeout(done));
        if (current() && this.#announced !== sources) {
          this.#takeOver(focused);
          this.#announced = sources;
          this.dispatchEvent(new Event("load"));
        }
      } catch (error) {
        if (!current()) return;
        const { message } = /** @type {Error} */ (error);
        this.#sources = undefined;
        this.#replace();
        this.#message.textContent = `dxlens: ${message}`;
        // Without WebAssembly the children are the picture, and need no apology.
        this.#message.hidden = typeof WebAssembly === "undefined" && !!this.innerHTML.trim();
        this.dispatchEvent(new ErrorEvent("error", { message, error }));
      }
    }
  }

  for (const name of ATTRIBUTES) {
    Object.defineProperty(DxLens.prototype, name, {
      get() {
        return name === "editable" ? this.hasAttribute(name) : this.getAttribute(name);
      },
      set(value) {
        if ((value ?? false) === false) this.removeAttribute(name);
        else this.setAttribute(name, value);
      },
    });
  }

  customElements.define("dx-lens", DxLens);
}
