// Ranks the entries of the search index by how well they answer a query.
import { termFinder } from "./terms.js";
import { fold, stem, wordsOf } from "./words.js";

/**
 * @typedef {import("./terms.js").Entry} Entry
 * @typedef {{entry: Entry, position: number, score: number}} Hit
 */

/** @type {Record<string, number>} a rule is a better answer than one example of it */
const KINDS = { Story: 1.15, Rule: 1.12, Feature: 1.2, Scenario: 1, Book: 0.9, Page: 0.7, Exploration: 0.6 };
/** What a word of a book's title counts for in that book's own page, and in all that it holds. */
const NAMED = { book: 1.5, inBook: 0.7 };
/** Each further hit on one page counts for this much less, so that the first few lead to different pages. */
const SAME_PAGE = 0.7;

/** @param {import("./terms.js").Index} index */
export function ranker(index) {
  const { strings, entries, books } = index;
  const { read, weights } = termFinder(index);
  const bookTerms = books.map((book) => new Set(wordsOf(`${book.title} ${book.folder}`).map(stem)));
  const tagIds = [...strings.keys()].filter((id) => strings[id].startsWith("@"));
  const bookOf = Uint32Array.from(entries, (entry) => entry[3]);
  const pageOf = pageNumbers(index);
  /** @type {Map<string, Float32Array>} */
  const known = new Map();
  /** @type {(term: string) => Float32Array} */
  const weightsOf = (term) => {
    if (known.size > 200) known.clear();
    return known.get(term) ?? /** @type {Float32Array} */ (known.set(term, weights(term)).get(term));
  };

  /**
   * @param {import("./terms.js").Asked} asked
   * @returns {{fits: Float32Array, rarity: number}} how well each entry has one thing that was asked for
   */
  function measure({ readings, weight }) {
    const fits = new Float32Array(entries.length);
    for (const { terms, worth, folder } of readings) {
      if (!terms.length) continue;
      const row = terms.map(weightsOf).reduce((least, other) => least.map((own, position) => Math.min(own, other[position])));
      const applies = books.map((book) => book.folder.startsWith(folder));
      const namesBook = bookTerms.map((own) => terms.every((term) => own.has(term)));
      for (let position = 0; position < fits.length; position++) {
        const book = bookOf[position];
        let least = row[position];
        if (namesBook[book]) least = entries[position][0] === "Book" ? NAMED.book : NAMED.inBook + least * 0.6;
        if (least && applies[book]) fits[position] = Math.max(fits[position], worth * least);
      }
    }
    const spread = fits.reduce((sum, fit) => sum + Math.min(fit, 1), 0);
    return { fits, rarity: spread ? weight * Math.log(6 + entries.length / (spread + 3)) : 0 };
  }

  /**
   * @param {string} query
   * @param {string} tag
   * @param {string} result
   * @returns {{hits: Hit[], terms: Set<string>}} the best first, and the terms that were looked for
   */
  return (query, tag, result) => {
    const asked = read(query);
    const measured = asked.map(measure);
    const whole = measured.reduce((sum, { rarity }) => sum + rarity, 0);
    const phrase = fold(query).trim();
    const named = ["@story-" + phrase.replace(/^@?story[ -]/, ""), phrase].filter((name) => name.startsWith("@"));
    const namedTags = new Set(tagIds.filter((id) => named.includes(fold(strings[id]))));
    const [sums, covered] = [new Float64Array(entries.length), new Float64Array(entries.length)];
    for (const { fits, rarity } of measured) {
      for (let position = 0; position < fits.length; position++) {
        sums[position] += fits[position] * rarity;
        if (fits[position]) covered[position] += rarity;
      }
    }
    /** @type {Hit[]} */
    const hits = [];
    entries.forEach((entry, position) => {
      if (phrase && !sums[position]) return;
      const { 0: kind, 1: title, 4: status, 5: tags } = entry;
      if ((result && status !== result) || (tag && !tags.some((id) => strings[id] === tag))) return;
      if (!phrase) return void (["Scenario", "Exploration"].includes(kind) && hits.push({ entry, position, score: 0 }));
      // A short title that has the words is about them, and a long one may only mention them.
      let score = sums[position] * Math.sqrt(covered[position] / whole) * KINDS[kind] * (1 + 6 / (title.length + 12));
      if (tags.some((id) => namedTags.has(id))) score += 100;
      hits.push({ entry, position, score: score * (status === "failed" ? 1.05 : 1) });
    });
    const best = hits.reduce((most, hit) => Math.max(most, hit.score % 100), 0);
    const kept = hits.filter((hit) => hit.score >= best / 12).sort((a, b) => b.score - a.score);
    const seen = new Uint32Array(entries.length);
    for (const hit of kept) hit.score *= SAME_PAGE ** Math.min(seen[pageOf[hit.position]]++, 3);
    return { hits: kept.sort((a, b) => b.score - a.score), terms: new Set(asked.flatMap(({ readings }) => readings).flatMap((reading) => reading.terms)) };
  };
}

/**
 * @param {import("./terms.js").Index} index
 * @returns {number[]} for each entry, a number that it shares with the others on its page
 */
function pageNumbers({ strings, entries }) {
  /** @type {Map<string, number>} */
  const numbers = new Map();
  return entries.map(({ 0: kind, 1: title, 2: href, 3: book, 6: place }, position) => {
    const page = `${book} ${kind === "Feature" ? title : (strings[place[0]] ?? href)}`;
    if (!numbers.has(page)) numbers.set(page, position);
    return numbers.get(page) ?? position;
  });
}
