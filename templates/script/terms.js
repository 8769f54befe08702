// Finds how much each entry of the search index has to do with some terms or phrases.
import { phraseOf, stem, wordsOf } from "./words.js";

/** @typedef {import("./entries.js").Entry} Entry */

/** How sure we are that an entry is about a term, if the term is in this part of its own text. */
const FIELDS = { title: 0.8, tags: 0.5, prose: 0.85, steps: 0.33, captions: 0.25 };
/** The most that an entry can gain from its examples together, and from its context. */
const GAINS = { examples: 0.65, context: 0.45 };
/** A text of this many words counts half, as it may only mention the term. */
const LONG_TEXT = 35;

export class TermIndex {
  /** @type {Map<string, number[]>} for each term, the positions of the texts that hold it */
  holders = new Map();
  /** @type {Set<string>} each word as it is written, for mending slips */
  words = new Set();
  /** @type {{terms: string, weight: number, uses: {entry: Entry, weight: number}[]}[]} */
  texts = [];

  /**
   * @param {string[]} strings
   * @param {Entry[]} entries
   */
  constructor(strings, entries) {
    this.entries = entries;
    for (const text of strings) this.addText(text);
    for (const entry of entries) {
      this.addText(entry.title).uses.push({ entry, weight: FIELDS.title });
      for (const field of /** @type {const} */ (["tags", "prose", "steps", "captions"])) {
        const use = { entry, weight: FIELDS[field] };
        for (const text of entry[field]) this.texts[text].uses.push(use);
      }
    }
  }

  /** @param {string} text */
  addText(text) {
    const position = this.texts.length;
    const words = wordsOf(text);
    for (const word of words) {
      this.words.add(word);
      const holders = this.addTerm(stem(word));
      if (holders.at(-1) !== position) holders.push(position);
    }
    this.texts.push({ terms: ` ${phraseOf(words)} `, weight: LONG_TEXT / (LONG_TEXT + words.length), uses: [] });
    return this.texts[position];
  }

  /**
   * @param {string} term
   * @returns {number[]} the positions of the texts that hold it
   */
  addTerm(term) {
    let holders = this.holders.get(term);
    if (!holders) {
      holders = [];
      this.holders.set(term, holders);
    }
    return holders;
  }

  /**
   * @param {string} phrase one term, or several with spaces between them
   * @returns {number[]} the positions of the texts that hold it
   */
  textsWith(phrase) {
    const lists = phrase.split(" ").map((term) => this.holders.get(term) ?? []);
    if (lists.length === 1) return lists[0];

    lists.sort((a, b) => a.length - b.length);
    return lists[0].filter((text) => this.texts[text].terms.includes(` ${phrase} `));
  }

  /**
   * @param {{phrase: string, worths: number[]}[]} matches what each phrase is worth in each book
   * @returns {Float32Array} how much each entry has to do with any of them, from 0 to 1
   */
  fits(matches) {
    const own = new Float32Array(this.entries.length);
    if (matches.length === 0) return own;

    for (const { phrase, worths } of matches) {
      for (const position of this.textsWith(phrase)) {
        const text = this.texts[position];
        for (const { entry, weight } of text.uses) {
          own[entry.position] = Math.max(own[entry.position], weight * text.weight * worths[entry.book]);
        }
      }
    }
    return this.withRelatives(own);
  }

  /**
   * A question's words are often scattered: one in a story, one in its example, and one in that
   * feature's prose. So each entry gains from its examples and its context, and the matches add up.
   * @param {Float32Array} own
   */
  withRelatives(own) {
    const fits = new Float32Array(own.length);
    for (const { position, examples, context } of this.entries) {
      let inExamples = 0;
      for (const example of examples) inExamples += own[example.position];
      let inContext = 0;
      for (const other of context) inContext = Math.max(inContext, own[other.position]);

      // Each further match adds less, and among many examples it takes a few more to count as much.
      const share = inExamples && inExamples / (inExamples + Math.cbrt(examples.length));
      // Each of the three takes away its part of the doubt.
      fits[position] = 1 - (1 - own[position]) * (1 - GAINS.examples * share) * (1 - GAINS.context * inContext);
    }
    return fits;
  }
}
