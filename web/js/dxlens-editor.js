// The editor of HLSL source: CodeMirror, told what to show by `web/src/editor/`. Only a page that edits loads it.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { StreamLanguage, bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import { searchKeymap } from "@codemirror/search";
import { Annotation, EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";

/** @typedef {import("@codemirror/state").Text} Text */
/** @typedef {{ line: number, column: number, endLine: number, endColumn: number }} Span Counts characters, from 1. */
/**
 * @typedef {object} Shown
 * @property {string} key Each text has its own, and keeps its cursor and its history under it.
 * @property {string} label
 * @property {string} text
 * @property {Span} [declaration] That of what is selected.
 * @property {Span} [fault]
 * @property {string} [message] What is wrong at the fault.
 */

const theme = EditorView.theme({
  "&": { height: "100%", maxHeight: "inherit", fontSize: "0.9em" },
  "&.cm-focused": { outline: "2px solid var(--accent)" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55", overflow: "auto" },
  ".cm-content.cm-content": { caretColor: "var(--text)" },
  ".cm-gutters.cm-gutters": { border: "0", background: "var(--surface)", color: "var(--quiet)" },
  ".cm-panels.cm-panels": { background: "var(--page)", color: "inherit" },
  ".cm-textfield.cm-textfield, .cm-button.cm-button": { background: "var(--surface)", color: "inherit", fontSize: "inherit" },
  ".cm-searchMatch.cm-searchMatch": { background: "light-dark(#ffe27a, #6b5510)" },
  ".declared": { borderRadius: "3px", background: "var(--tint)", outline: "1px solid var(--accent)" },
  ".fault": { textDecoration: "underline wavy var(--error)", textDecorationSkipInk: "none" },
  "[data-message]::after": {
    content: "attr(data-message)",
    display: "block",
    paddingLeft: "8px",
    borderLeft: "3px solid var(--error)",
    color: "var(--error)",
    whiteSpace: "normal",
    contain: "inline-size",
  },
  ...Object.fromEntries(["comment", "keyword", "type", "number", "string"].map((name) => [`.${name}`, { color: `var(--${name})` }])),
});

const colours = tagHighlighter([
  { tag: tags.comment, class: "comment" },
  { tag: [tags.keyword, tags.meta], class: "keyword" },
  { tag: tags.typeName, class: "type" },
  { tag: tags.number, class: "number" },
  { tag: tags.string, class: "string" },
]);

/** @param {(word: string) => string} classOf */
function language(classOf) {
  const is = (/** @type {string} */ name) => (/** @type {string} */ word) => classOf(word) === name;
  const directive = (/** @type {import("@codemirror/language").StringStream} */ stream) => (stream.match(/^\s*\w*/), "meta");
  // The mode takes functions too, which its types leave out.
  const words = /** @type {object} */ ({ keywords: is("keyword"), types: is("type") });
  return StreamLanguage.define(clike({ name: "hlsl", ...words, hooks: { "#": directive } }));
}

/** @type {import("@codemirror/state").StateEffectType<import("@codemirror/view").DecorationSet>} */
const setMarks = StateEffect.define();
const marks = StateField.define({
  create: () => Decoration.none,
  update: (old, { effects, changes }) => effects.find((effect) => effect.is(setMarks))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});
/** Marks a change that the reader did not make here. */
const told = Annotation.define();

/** @type {(text: Text, span: Span) => [number, number]} */
function rangeOf(text, span) {
  const offset = (/** @type {number} */ number, /** @type {number} */ column) => {
    if (number > text.lines) return text.length;
    const line = text.line(Math.max(number, 1));
    return line.from + [...line.text].slice(0, Math.max(column - 1, 0)).join("").length;
  };
  const from = offset(span.line, span.column);
  return [from, Math.max(from, offset(span.endLine, span.endColumn))];
}

/** @type {(text: Text, shown: Shown) => import("@codemirror/view").DecorationSet} */
function marksOf(text, { declaration, fault, message = "" }) {
  const all = [];
  for (const [span, name] of /** @type {const} */ ([[declaration, "declared"], [fault, "fault"]])) {
    const [from, to] = span ? rangeOf(text, span) : [0, 0];
    if (from < to) all.push(Decoration.mark({ class: name }).range(from, to));
  }
  // The style draws the message, so that it is never among the nodes that the browser edits.
  const line = Decoration.line({ attributes: { "data-message": message } });
  if (fault) all.push(line.range(text.lineAt(rangeOf(text, fault)[0]).from));
  return Decoration.set(all, true);
}

/**
 * @param {HTMLElement} host
 * @param {(text: string | undefined, line: number, column: number) => void} tell Gets the cursor, and the text if that has changed.
 * @param {(word: string) => string} classOf
 */
export function mount(host, tell, classOf) {
  // Only in a shadow root does CodeMirror adopt its styles, as a strict Content Security Policy needs.
  const root = host.attachShadow({ mode: "open" });
  const extensions = [
    [theme, language(classOf), syntaxHighlighting(colours), marks, lineNumbers(), highlightSpecialChars(), bracketMatching()],
    [history(), indentOnInput(), indentUnit.of("    "), keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap])],
    EditorView.domEventHandlers({
      // A dropped file is the page's to open.
      drop: (event) => !!event.dataTransfer?.files.length,
      // The browser's own insertion lays the page out several times. Over coloured text, Chromium would also write a
      // `style` attribute, which a strict policy reports.
      beforeinput({ inputType, data, cancelable }, view) {
        if (inputType !== "insertText" || !data || !cancelable || view.compositionStarted) return false;
        view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
        return true;
      },
    }),
    EditorView.updateListener.of(({ state, docChanged, selectionSet, transactions }) => {
      if (!(docChanged || selectionSet) || transactions.every((each) => each.annotation(told))) return;
      const line = state.doc.lineAt(state.selection.main.head);
      if (docChanged) current.text = state.doc.toString();
      tell(docChanged ? current.text : undefined, line.number, [...line.text.slice(0, state.selection.main.head - line.from)].length + 1);
    }),
  ];
  const view = new EditorView({ root, parent: root });
  /** @type {Map<string, EditorState>} */
  const others = new Map();
  /** @type {Partial<Shown>} */
  let current = {};

  /** Puts the cursor there. Unlike CodeMirror's own scrolling, this leaves the page alone. @param {Span} span */
  function go(span) {
    const [anchor] = rangeOf(view.state.doc, span);
    view.dispatch({ selection: { anchor }, annotations: told.of(true) });
    view.requestMeasure({
      read: () => ({ block: view.lineBlockAt(Math.min(anchor, view.state.doc.length)), top: view.scrollDOM.scrollTop, height: view.scrollDOM.clientHeight }),
      write({ block, top, height }) {
        if (block.top < top || block.bottom > top + height) view.scrollDOM.scrollTop = block.top - height / 3;
      },
    });
  }

  return {
    /** @param {Shown} shown */
    show(shown) {
      const [before, isOther] = [current, shown.key !== current.key];
      if (isOther) {
        if (before.key) others.set(before.key, view.state);
        const label = EditorView.contentAttributes.of({ "aria-label": shown.label, tabindex: "0" });
        view.setState(others.get(shown.key) ?? EditorState.create({ doc: shown.text, extensions: [extensions, label] }));
      }
      current = shown;
      const text = isOther || shown.text !== before.text ? view.state.toText(shown.text) : view.state.doc;
      const changes = text.eq(view.state.doc) ? [] : { from: 0, to: view.state.doc.length, insert: text };
      const marked = (/** @type {Partial<Shown>} */ { declaration, fault, message }) => JSON.stringify([declaration, fault, message]);
      if (!isOther && Array.isArray(changes) && marked(shown) === marked(before)) return;
      view.dispatch({ changes, effects: setMarks.of(marksOf(text, shown)), annotations: told.of(true) });
      const isNew = isOther || JSON.stringify(shown.declaration) !== JSON.stringify(before.declaration);
      const place = shown.declaration ?? (isOther ? shown.fault : undefined);
      if (place && isNew && !view.dom.matches(":focus-within")) go(place);
    },
    showFault() {
      if (current.fault) go(current.fault);
      view.focus();
    },
    destroy: () => view.destroy(),
  };
}
