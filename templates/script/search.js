// The search box and its filters.
import { all, make } from "./dom.js";
import { keep, kept } from "./place.js";
import { ranker } from "./rank.js";
import { fold, isStopWord, stem } from "./words.js";

const PAGE_OF_HITS = 40;
const LONGEST_SNIPPET = 160;
const WORD = /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{M}\p{N}]+)/u;

/** @type {Map<string, string>} the hits of a page repeat the same few words */
const knownTerms = new Map();

/**
 * @param {string} word as it is written
 * @returns {string} empty for a word that is never marked
 */
function termOf(word) {
  const term = knownTerms.get(word) ?? (isStopWord(fold(word)) ? "" : stem(fold(word)));
  knownTerms.set(word, term);
  return term;
}

/** @returns {Promise<import("./terms.js").Index>} */
async function loadIndex() {
  if (!Reflect.has(self, "rulebookIndex")) {
    const src = document.body.dataset.root + "_rulebook/search.js";
    await new Promise((onload, onerror) => document.head.append(make("script", { src, onload, onerror })));
  }
  return Reflect.get(self, "rulebookIndex");
}

/**
 * @param {string} text
 * @param {Set<string>} terms
 * @returns {{pieces: string[], found: number[]}} its words and what lies between, and which of those match
 */
function matches(text, terms) {
  const pieces = text.split(WORD);
  return { pieces, found: [...pieces.keys()].filter((nth) => nth % 2 && terms.has(termOf(pieces[nth]))) };
}

/**
 * @param {string} text
 * @param {Set<string>} terms
 * @returns {(Node | string)[]} the text from near its first match, with the words marked
 */
function marked(text, terms) {
  const first = matches(text, terms);
  const start = text.length > LONGEST_SNIPPET ? Math.max(0, first.pieces.slice(0, first.found[0] ?? 0).join("").length - 50) : 0;
  let part = text.slice(start, start + LONGEST_SNIPPET);
  if (start) part = part.replace(/^(\S{0,20} )?/, "…");
  if (text.length > start + LONGEST_SNIPPET) part = part.replace(/( \S{0,20})?$/, "…");
  const { pieces, found } = matches(part, terms);
  return pieces.map((piece, nth) => (found.includes(nth) ? make("mark", {}, piece) : piece));
}

/**
 * @param {import("./terms.js").Entry} entry
 * @param {import("./terms.js").Index} index
 * @param {Set<string>} terms
 */
function hitRow([kind, title, href, book, state, , place, prose, steps, captions], { strings, books }, terms) {
  const link = make("a", { href: document.body.dataset.root + href }, make("b", {}, ...marked(title, terms)));
  if (state) link.append(make("span", { className: "status " + state }, state));
  const where = [books[book].title, ...place.slice(0, 1).map((id) => strings[id])].join(" › ");
  // A scenario's first step says little about it, so only a text that matches is quoted.
  let [snippet, most] = [kind === "Scenario" ? "" : (strings[prose[0]] ?? ""), 0];
  for (const text of [...prose, ...steps, ...captions].slice(0, 40).map((id) => strings[id])) {
    const { pieces, found } = matches(text.slice(0, 2000), terms);
    const count = new Set(found.map((nth) => termOf(pieces[nth]))).size;
    if (count > most) [snippet, most] = [text, count];
  }
  link.append(make("small", {}, kind === "Book" ? kind : `${kind} in ${where}`), make("small", {}, ...marked(snippet, terms)));
  return make("li", {}, link);
}

/** @param {HTMLElement} form */
export function setUpSearch(form) {
  const [input, tag, result] = /** @type {HTMLInputElement[]} */ (all(form, "input, select"));
  const [panel, status, list] = all(form, ".results, [role=status], ol");
  /** @type {Promise<{index: import("./terms.js").Index, rank: ReturnType<typeof ranker>} | undefined> | undefined} */
  let loading;
  const ready = () =>
    (loading ??= loadIndex()
      .then((index) => {
        const tags = new Set(index.entries.flatMap((entry) => entry[5].map((id) => index.strings[id])));
        const sorted = [...tags].sort(new Intl.Collator("en", { numeric: true }).compare);
        tag.append(...sorted.map((name) => make("option", {}, name)));
        return { index, rank: ranker(index) };
      })
      .catch(() => (loading = undefined)));

  async function show(most = PAGE_OF_HITS) {
    const search = await ready();
    panel.hidden = !(input.value.trim() || tag.value || result.value);
    if (!search) return void (status.textContent = "The search index, _rulebook/search.js, could not be loaded. Reload the page, or build the site again.");
    const { hits, terms } = search.rank(input.value, tag.value, result.value);
    status.textContent = hits.length ? `${hits.length} found` : "Nothing found. Try other words, or clear the filters.";
    const rows = hits.slice(0, panel.hidden ? 0 : most).map(({ entry }) => hitRow(entry, search.index, terms));
    const more = () => show(most * 4).then(() => all(list, "a")[most]?.focus());
    if (hits.length > most) rows.push(make("li", {}, make("button", { type: "button", onclick: more }, "Show more")));
    list.replaceChildren(...rows);
  }

  /** Back brings the query again, with its hits. */
  async function restore() {
    const [query, chosenTag, chosenResult] = kept().search ?? [];
    if (query === undefined) return;
    input.value = query;
    await ready();
    [tag.value, result.value] = [chosenTag, chosenResult];
    show();
  }

  list.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a")) keep({ search: [input.value, tag.value, result.value] });
  });
  addEventListener("pageshow", restore);
  addEventListener("popstate", restore);
  form.hidden = false;
  form.addEventListener("pointerenter", ready);
  form.addEventListener("focusin", ready);
  form.oninput = input.onclick = () => show();
  form.onsubmit = (event) => {
    event.preventDefault();
    show().then(() => all(list, "a")[0]?.click());
  };
  form.onkeydown = (event) => {
    const stops = [input, ...all(list, "a, button")];
    const at = stops.indexOf(/** @type {HTMLElement} */ (event.target));
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") {
      event.preventDefault();
      input.focus();
      panel.hidden = true;
      keep({ search: undefined });
    } else if (step && at >= 0) {
      event.preventDefault();
      stops[at + step]?.focus();
    }
  };
  addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.isConnected && (!form.contains(target) || target.closest("a"))) panel.hidden = true;
  });
  addEventListener("focusin", ({ target }) => {
    if (target instanceof Node && !form.contains(target)) panel.hidden = true;
  });
  addEventListener("keydown", (event) => {
    if (event.key === "/" && !(event.target instanceof Element && event.target.matches("[type=search], [type=text], textarea"))) {
      event.preventDefault();
      input.focus();
    }
  });
}
