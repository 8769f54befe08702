// Shows one hit of the search, with the words that were asked for marked in it.
import { make } from "./dom.js";
import { fold, isStopWord, stem } from "./words.js";

const LONGEST_SNIPPET = 160;
const LETTERS_BEFORE_A_MATCH = 50;
/** A long scenario is looked through only this far for something to quote. */
const MOST_TEXTS_READ = 40;
const MOST_LETTERS_READ = 2000;
/** Splitting a text by this puts its words at the odd positions. */
const WORD = /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{M}\p{N}]+)/u;

/** @type {Map<string, string>} the hits of a page repeat the same few words */
const termsOfWords = new Map();

/**
 * @param {number} position that of its entry in the index
 * @param {import("./terms.js").Index} index
 * @param {Set<string>} terms
 */
export function hitRow(position, { strings, entries, books, languages }, terms) {
  const [kind, title, href, book, result, , place, prose, steps, captions] = entries[position];
  let feature = position;
  while (place.length > 0 && entries[feature][0] !== "Feature") feature--;
  const language = languages[feature] ?? {};

  const link = make("a", { href: document.body.dataset.root + href });
  link.append(make("b", language, ...marked(title, terms)));
  if (result) link.append(make("span", { className: "status " + result }, result));

  const where = make("small", {}, kind === "Book" ? kind : `${kind} in ${books[book].title}`);
  if (place.length > 0) where.append(" › ", make("bdi", language, strings[place[0]]));
  link.append(where);

  // A scenario's first step says little about it, so only a text that matches is quoted.
  const opening = kind === "Scenario" ? "" : (strings[prose[0]] ?? "");
  const texts = [...prose, ...steps, ...captions].slice(0, MOST_TEXTS_READ).map((id) => strings[id]);
  link.append(make("small", language, ...marked(bestMatch(texts, terms) ?? opening, terms)));
  return make("li", {}, link);
}

/**
 * @param {string} word as it is written
 * @returns {string} empty for a word that is never marked
 */
function termOf(word) {
  let term = termsOfWords.get(word);
  if (term === undefined) {
    term = isStopWord(fold(word)) ? "" : stem(fold(word));
    termsOfWords.set(word, term);
  }
  return term;
}

/**
 * @param {string[]} texts
 * @param {Set<string>} terms
 * @returns {string | undefined} the first of the texts that have the most of these terms
 */
function bestMatch(texts, terms) {
  let best;
  let mostFound = 0;
  for (const text of texts) {
    const ownTerms = text.slice(0, MOST_LETTERS_READ).split(WORD).map(termOf);
    const found = new Set(ownTerms.filter((term) => terms.has(term))).size;
    if (found > mostFound) {
      best = text;
      mostFound = found;
    }
  }
  return best;
}

/**
 * @param {string} text
 * @param {Set<string>} terms
 * @returns {string} the text from a little before its first match, in whole words
 */
function snippetOf(text, terms) {
  if (text.length <= LONGEST_SNIPPET) return text;

  const pieces = text.split(WORD);
  const firstMatch = Math.max(0, pieces.findIndex((piece) => terms.has(termOf(piece))));
  const start = Math.max(0, pieces.slice(0, firstMatch).join("").length - LETTERS_BEFORE_A_MATCH);
  const end = start + LONGEST_SNIPPET;

  let snippet = text.slice(start, end);
  if (start > 0) snippet = snippet.replace(/^(\S{0,20} )?/, "…");
  if (end < text.length) snippet = snippet.replace(/( \S{0,20})?$/, "…");
  return snippet;
}

/**
 * @param {string} text
 * @param {Set<string>} terms
 * @returns {(Node | string)[]}
 */
function marked(text, terms) {
  const pieces = snippetOf(text, terms).split(WORD);
  return pieces.map((piece) => (terms.has(termOf(piece)) ? make("mark", {}, piece) : piece));
}
