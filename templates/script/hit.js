// Shows one hit of the search, with the words that were asked for marked in it.
import { make } from "./dom.js";
import { isScenario } from "./entries.js";
import { fold, isStopWord, stem } from "./words.js";

/** @typedef {import("./entries.js").Entry} Entry */

const LONGEST_SNIPPET = 160;
const LETTERS_BEFORE_A_MATCH = 50;
/** A long scenario is looked through only this far for something to quote. */
const MOST_TEXTS_READ = 40;
const MOST_LETTERS_READ = 2000;
/** Splitting a text by this puts its words at the odd positions. */
const WORD = /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{M}\p{N}]+)/u;

/**
 * @param {import("./rank.js").Hit} hit
 * @param {import("./rank.js").Ranker} ranker
 * @param {Set<string>} terms
 */
export function hitRow({ entry, rule }, { strings, books }, terms) {
  // A story's own address is in its book's list, but the feature's page has the answer.
  const shown = rule ?? entry;
  const href = rule?.kind === "Rule" ? rule.href : entry.href;
  const link = make("a", { href: document.body.dataset.root + href });
  link.append(make("b", shown.language, ...marked(shown.title, terms)));
  if (shown.result) link.append(make("span", { className: "status " + shown.result }, shown.result));

  const where = make("small", {}, shown.kind);
  if (shown.kind !== "Book") where.append(` in ${books[shown.book].title}`);
  for (const holder of [shown.feature, isScenario(shown) && shown.rule]) {
    if (holder && holder !== shown) where.append(" › ", make("bdi", holder.language, holder.title));
  }

  // A scenario's first step says little about it, so only a text that matches is quoted.
  const opening = isScenario(entry) ? "" : (strings[entry.prose[0]] ?? "");
  let quotes = quotesOf(entry, shown, strings);
  let quote = bestMatch([...quotes.keys()], terms);
  if (!quote) {
    quotes = playedBy(entry.examples, strings);
    quote = bestMatch([...quotes.keys()], terms) ?? opening;
  }
  link.append(where, make("small", quotes.get(quote) ?? entry.language, ...marked(quote, terms)));
  return make("li", {}, link);
}

/**
 * @param {Entry} entry
 * @param {Entry} shown the entry itself, or the rule that stands for it
 * @param {string[]} strings
 * @returns {Map<string, Entry["language"]>} what the hit could quote, the most telling first
 */
function quotesOf(entry, shown, strings) {
  const quotes = new Map();
  const own = [...entry.prose, ...shown.prose, ...entry.steps, ...entry.captions];
  for (const id of own.slice(0, MOST_TEXTS_READ)) quotes.set(strings[id], entry.language);
  for (const example of shown.examples.slice(0, MOST_TEXTS_READ)) quotes.set(example.title, example.language);
  return quotes;
}

/**
 * @param {Entry[]} examples
 * @param {string[]} strings
 * @returns {Map<string, Entry["language"]>} their first steps and captions
 */
function playedBy(examples, strings) {
  const quotes = new Map();
  for (const { steps, captions, language } of examples) {
    if (quotes.size >= MOST_TEXTS_READ) break;
    for (const id of [...steps, ...captions].slice(0, MOST_TEXTS_READ)) quotes.set(strings[id], language);
  }
  return quotes;
}

/**
 * @param {string} word as it is written
 * @returns {string} empty for a word that is never marked
 */
function termOf(word) {
  const folded = fold(word);
  return isStopWord(folded) ? "" : stem(folded);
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
 * @returns {string} the text from a little before the first match in its best sentence, in whole words
 */
function snippetOf(text, terms) {
  if (text.length <= LONGEST_SNIPPET) return text;

  const sentence = bestMatch(text.split(/(?<=[.?!] )/), terms) ?? text;
  const pieces = sentence.split(WORD);
  const firstMatch = Math.max(0, pieces.findIndex((piece) => terms.has(termOf(piece))));
  const offset = text.indexOf(sentence) + pieces.slice(0, firstMatch).join("").length;
  const start = Math.max(0, offset - LETTERS_BEFORE_A_MATCH);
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
