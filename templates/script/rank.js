// Ranks the entries of the search index by how well they answer a query.
import { isScenario, readEntries } from "./entries.js";
import { QueryReader } from "./query.js";
import { TermIndex } from "./terms.js";
import { fold } from "./words.js";

/**
 * @typedef {import("./entries.js").Entry} Entry
 * @typedef {import("./query.js").Wish} Wish
 * @typedef {{query: string, tag: string, result: string, isEverywhere: boolean}} Request
 *
 * @typedef {object} Hit
 * @property {Entry} entry
 * @property {number} score
 * @property {Entry} [rule] for a feature, the Rule or story on its page that answers best
 */

/** @type {Record<string, number>} a rule is a better answer than one example of it */
const KINDS = { Rule: 1, Feature: 1, Scenario: 0.85, Story: 0.8, Book: 0.8, Page: 0.6, Exploration: 0.55 };
const SHARES = {
  /** What a hit counts if a better one has the same rule, and for each better one on its page. */
  sameRule: 0.6,
  samePage: 0.5,
  /** What a name from one book's glossary counts in the other books. */
  otherGlossary: 0.7,
  /** What a hit counts that only shares a name with the book that was asked for. */
  namesake: 0.75,
  /** A hit that scores less than this share of the best is dropped. */
  least: 0.02,
};
/** The powers to which the parts of a score are raised. A higher one lets its part decide more. */
const POWERS = { fit: 1.7, rarity: 0.8, fitInCover: 0.25, cover: 0.5, book: 1.2, rarityOfReading: 0.7 };

export class Ranker {
  /** @param {import("./entries.js").Index} index */
  constructor(index) {
    this.strings = index.strings;
    this.books = index.books;
    this.entries = readEntries(index);
    this.terms = new TermIndex(this.strings, this.entries);
    this.reader = new QueryReader(this.terms, index);
    this.tagIds = [...new Set(this.entries.flatMap((entry) => entry.tags))];
  }

  /**
   * @param {Request} request
   * @returns {{hits: Hit[], terms: Set<string>, books: string[]}} the hits with the best first, the
   *   terms that were looked for, and the titles of the books that the query was kept to
   */
  search({ query, tag, result, isEverywhere }) {
    const candidates = this.entries.filter((entry) => {
      return (!result || entry.result === result) && (!tag || entry.tags.some((id) => this.strings[id] === tag));
    });
    if (!query.trim()) {
      return { hits: candidates.filter(isScenario).map((entry) => ({ entry, score: 0 })), terms: new Set(), books: [] };
    }

    const { wishes, namings } = this.reader.read(query);
    if (isEverywhere) namings.fill(0);
    const bookWeights = this.bookWeights(namings);
    const scores = this.scores(wishes, this.scope(wishes, bookWeights));
    const namedTags = this.tagsNamedBy(query);

    const hits = [];
    const tagged = [];
    for (const entry of candidates) {
      const hit = { entry, score: scores[entry.position] * KINDS[entry.kind] };
      if (entry.tags.some((id) => namedTags.includes(id))) tagged.push(hit);
      else if (hit.score > 0) hits.push(hit);
    }

    const readings = wishes.flatMap((wish) => wish.readings);
    const named = bookWeights.includes(0) ? this.books.filter((_, book) => bookWeights[book] > 0) : [];
    return {
      hits: [...bestFirst(tagged), ...spreadOut(withRulesOfFeatures(bestFirst(hits)))],
      terms: new Set(readings.flatMap((reading) => reading.phrase.split(" "))),
      books: named.map((book) => book.title),
    };
  }

  /** @param {string} query it may be a tag, or the id of a story */
  tagsNamedBy(query) {
    const name = fold(query).trim();
    const names = [name, "@story-" + name.replace(/^@?story[ -]/, "")];
    return this.tagIds.filter((id) => names.includes(fold(this.strings[id])));
  }

  /**
   * A question that names a book stays in it, and in the books that it holds.
   * @param {number[]} namings
   * @returns {number[]}
   */
  bookWeights(namings) {
    const best = Math.max(...namings);
    const named = this.books.filter((_, book) => namings[book] === best);
    return this.books.map(({ folder }, book) => {
      if (named.some((outer) => folder.startsWith(outer.folder))) return 1;
      const isNamedAsOften = Math.floor(namings[book]) === Math.floor(best);
      return isNamedAsOften ? SHARES.namesake : 0;
    });
  }

  /**
   * A book's name may be an ordinary word, such as "orders". So the rules of other books that use it stay in.
   * @param {Wish[]} wishes
   * @param {number[]} bookWeights
   * @returns {number[]} what each entry counts, which is 0 if it is left out
   */
  scope(wishes, bookWeights) {
    const worths = this.books.map(() => 1);
    const names = wishes.flatMap((wish) => wish.bookName ?? []);
    const mentions = this.terms.fits(names.map((phrase) => ({ phrase, worths })));
    return this.entries.map(({ position, book, feature }) => {
      return bookWeights[book] || (feature && mentions[position] ? SHARES.namesake : 0);
    });
  }

  /**
   * @param {Wish[]} wishes
   * @param {number[]} scope
   */
  scores(wishes, scope) {
    const entries = this.entries.filter((entry) => scope[entry.position]);
    const sums = new Float32Array(scope.length);
    const covered = new Float32Array(scope.length);
    const bookSums = this.books.map(() => 0);

    for (const wish of wishes) {
      const fits = this.fitsOf(wish);
      let spread = 0;
      for (const { position } of entries) spread += fits[position];
      const weight = wish.weight * rarity(spread, entries.length) ** POWERS.rarity;

      const bestInBook = this.books.map(() => 0);
      for (const { position, kind, book } of entries) {
        const fit = wish.bookName && kind === "Book" ? 1 : fits[position];
        if (fit === 0) continue;
        // One sure match says more than two doubtful ones.
        sums[position] += weight * fit ** POWERS.fit;
        covered[position] += weight * fit ** POWERS.fitInCover;
        bestInBook[book] = Math.max(bestInBook[book], fit);
      }
      for (const [book, fit] of bestInBook.entries()) bookSums[book] += weight * fit;
    }

    // It is better to have something on every wish than much on a few, and to be in a book that has.
    const bookFactors = bookSums.map((sum) => sum ** POWERS.book);
    for (const { position, book } of entries) {
      sums[position] *= covered[position] ** POWERS.cover * bookFactors[book] * scope[position];
    }
    return sums;
  }

  /**
   * @param {Wish} wish
   * @returns {Float32Array} how well each entry grants it
   */
  fitsOf({ readings }) {
    const { terms, books } = this;
    const rarities = readings.map((reading) => rarity(terms.textsWith(reading.phrase).length, terms.texts.length));
    const matches = readings.map(({ phrase, worth, folder = "" }, index) => {
      // Of two words for one thing, the commoner is more likely to be there by chance.
      const own = worth * (rarities[index] / Math.max(...rarities)) ** POWERS.rarityOfReading;
      return { phrase, worths: books.map((book) => (book.folder.startsWith(folder) ? own : own * SHARES.otherGlossary)) };
    });
    return terms.fits(matches);
  }
}

/**
 * @param {number} count
 * @param {number} total
 */
function rarity(count, total) {
  return Math.log(2 + total / (count + 2));
}

/** @param {Hit[]} hits */
function bestFirst(hits) {
  return hits.sort((a, b) => b.score - a.score);
}

/**
 * A feature's title names a subject, but a rule's sentence answers the question. So a feature takes
 * over its best rule, if that is at least half as good a hit.
 * @param {Hit[]} hits the best first
 */
function withRulesOfFeatures(hits) {
  /** @type {Map<Entry | undefined, Hit>} */
  const features = new Map();
  const kept = [];
  for (const hit of hits) {
    if (hit.score < hits[0].score * SHARES.least) break;
    const { kind, feature } = hit.entry;
    if (kind === "Feature") features.set(feature, hit);

    const featureHit = kind === "Rule" || kind === "Story" ? features.get(feature) : undefined;
    if (featureHit && !featureHit.rule && hit.score >= featureHit.score / 2) featureHit.rule = hit.entry;
    else kept.push(hit);
  }
  return kept;
}

/**
 * Further hits on one rule or one page count for less, so that the first few are different answers.
 * @param {Hit[]} hits the best first
 */
function spreadOut(hits) {
  const seenRules = new Set();
  const hitsOnPage = new Map();
  for (const hit of hits) {
    const shown = hit.rule ?? hit.entry;
    const rule = shown.rule ?? shown;
    if (seenRules.has(rule)) hit.score *= SHARES.sameRule;
    seenRules.add(rule);

    const page = hit.entry.feature ?? hit.entry;
    const earlier = hitsOnPage.get(page) ?? 0;
    hit.score *= SHARES.samePage ** Math.min(earlier, 2);
    hitsOnPage.set(page, earlier + 1);
  }
  return bestFirst(hits);
}
