// Reads a query: the things that it asks for, what else each may be called, and the books that it names.
import { isFiller, isLightWord, isStopWord, isTypoOf, phraseOf, stem, wordsOf } from "./words.js";

/**
 * @typedef {object} Reading one way to take some words of a query
 * @property {string} phrase
 * @property {number} worth
 * @property {string} [folder] it holds best in the books under this one
 *
 * @typedef {object} Wish one thing that a query asks for
 * @property {Reading[]} readings
 * @property {number} weight
 * @property {string} [bookName] the name of a book that it is a part of
 */

/** What a match is worth, by how it was found. The very word that was typed is worth 1. */
const WORTH = { term: 0.9, otherName: 0.7, synonym: 0.5, loose: 0.6, typo: 0.85, start: 0.6, outOfPhrase: 0.6 };
/** What a wish weighs, by the kind of its words. An ordinary word weighs 1. */
const WEIGHTS = { light: 0.5, pair: 0.2, bookName: 0.1 };
const MOST_WORDS = 24;
const LONGEST_PHRASE = 4;
const MOST_COMPLETIONS = 6;

export class QueryReader {
  /** @type {Map<string, Reading[]>} what else each phrase is called */
  synonyms = new Map();

  /**
   * @param {import("./terms.js").TermIndex} terms
   * @param {import("./entries.js").Index} index
   */
  constructor(terms, { books, thesaurus }) {
    this.terms = terms;
    this.bookNames = books.map(namesOfBook);
    for (const line of thesaurus) {
      const [names, looser] = line.split(":").map((list) => list.split(","));
      this.addSynonyms(names, names, WORTH.synonym);
      this.addSynonyms(looser, names, WORTH.loose);
    }
    for (const { glossary, folder } of books) {
      for (const names of glossary) {
        this.addSynonyms(names, [names[0]], WORTH.term, folder);
        this.addSynonyms(names, names, WORTH.otherName, folder);
      }
    }
  }

  /**
   * @param {string[]} names as a reader may type them
   * @param {string[]} targets what each of them leads to
   * @param {number} worth
   * @param {string} [folder]
   */
  addSynonyms(names, targets, worth, folder) {
    const readings = targets.map((target) => ({ phrase: phraseOf(wordsOf(target)), worth, folder }));
    for (const words of names.map(wordsOf)) {
      for (const word of words) {
        this.terms.addTerm(stem(word));
        // Slips are mended to a glossary's words, but not to the thesaurus's, or "below" would be "blow".
        if (folder !== undefined) this.terms.words.add(word);
      }
      const phrase = phraseOf(words);
      this.synonyms.set(phrase, [...readings, ...(this.synonyms.get(phrase) ?? [])]);
    }
  }

  /**
   * @param {string} query
   * @returns {{wishes: Wish[], namings: number[]}} `namings` is how well it names each book
   */
  read(query) {
    const typed = wordsOf(query).slice(0, MOST_WORDS);
    const words = typed.map((word) => this.corrected(word));
    const wishes = this.wishesOf(words, typed);

    const namings = this.bookNames.map(() => 0);
    for (let length = 1; length <= LONGEST_PHRASE; length++) {
      for (let end = length; end <= words.length; end++) {
        const phrase = phraseOf(words.slice(end - length, end));
        const own = wishes.slice(end - length, end);
        addReadings(own, phrase, this.synonyms.get(phrase));

        for (const [book, names] of this.bookNames.entries()) {
          const naming = names.get(phrase);
          if (!naming) continue;
          namings[book] += naming;
          for (const wish of own) wish.bookName = phrase;
        }
      }
    }

    for (const wish of wishes) if (wish.bookName) wish.weight = WEIGHTS.bookName;
    wishes.push(...pairsOf(words.filter((word, index) => !isFiller(word) && !wishes[index].bookName)));
    for (const wish of wishes) {
      wish.readings = wish.readings.filter((reading) => this.terms.textsWith(reading.phrase).length > 0);
    }
    return { wishes: wishes.filter((wish) => wish.readings.length > 0 || wish.bookName), namings };
  }

  /**
   * @param {string[]} words
   * @param {string[]} typed the same words, before their slips were mended
   * @returns {Wish[]} one for each word. That of a word such as "the" has no readings.
   */
  wishesOf(words, typed) {
    return words.map((word, index) => {
      const readings = [];
      if (!isStopWord(word) || words.every(isStopWord)) {
        readings.push({ phrase: stem(word), worth: word === typed[index] ? 1 : WORTH.typo });
        readings.push(...this.completions(word, index === words.length - 1));
      }
      return { readings, weight: isLightWord(word) ? WEIGHTS.light : 1 };
    });
  }

  /** @param {string} start */
  wordsStarting(start) {
    return [...this.terms.words].filter((word) => word.startsWith(start));
  }

  /**
   * The last word may not be finished, and a word that does not occur may start one that does.
   * @param {string} word
   * @param {boolean} isLast
   * @returns {Reading[]}
   */
  completions(word, isLast) {
    const isKnown = this.terms.holders.has(stem(word));
    if (/^\d+$/.test(word) || (isKnown && !isLast)) return [];

    const longer = [...new Set(this.wordsStarting(word).map(stem))].slice(0, MOST_COMPLETIONS);
    return longer.map((phrase) => ({ phrase, worth: isKnown ? WORTH.start / 2 : WORTH.start }));
  }

  /**
   * @param {string} word
   * @returns {string} the likeliest word that occurs, if this one does not
   */
  corrected(word) {
    const { terms } = this;
    const isFine = word.length < 4 || /\d/.test(word) || isStopWord(word) || terms.holders.has(stem(word));
    if (isFine || isLightWord(word) || this.wordsStarting(word).length > 0) return word;

    for (const slips of word.length > 7 ? [1, 2] : [1]) {
      const near = [...terms.words].filter((known) => isLikelySlip(word, known) && isTypoOf(word, known, slips));
      near.sort((a, b) => terms.textsWith(stem(b)).length - terms.textsWith(stem(a)).length);
      if (near.length > 0) return near[0];
    }

    // "reorder" and "cardholder" are made of words that may occur.
    const parts = [word.replace(/^(re|un)/, "")];
    for (let length = word.length - 3; length > 3; length--) parts.push(word.slice(0, length));
    return parts.find((part) => part.length > 3 && !isStopWord(part) && terms.holders.has(stem(part))) ?? word;
  }
}

/**
 * Words that stand side by side in an entry, as they do in the query, say more than they do apart.
 * @param {string[]} words
 * @returns {Wish[]}
 */
function pairsOf(words) {
  const pairs = [];
  for (let end = 2; end <= words.length; end++) {
    const pair = words.slice(end - 2, end);
    if (!pair.every(isStopWord)) pairs.push({ readings: [{ phrase: phraseOf(pair), worth: 1 }], weight: WEIGHTS.pair });
  }
  return pairs;
}

/**
 * Another name for a phrase answers for each of its words.
 * @param {Wish[]} wishes those of the phrase's words
 * @param {string} phrase
 * @param {Reading[]} [synonyms]
 */
function addReadings(wishes, phrase, synonyms) {
  if (!synonyms) return;
  const telling = wishes.filter((wish) => wish.readings.length > 0);

  for (const wish of telling.length > 0 ? telling : [wishes[0]]) {
    // In "call off", the word "call" does not have its usual sense.
    if (wishes.length > 1) {
      wish.readings = wish.readings.map((reading) => ({ ...reading, worth: reading.worth * WORTH.outOfPhrase }));
      wish.readings.push({ phrase, worth: 1 });
      wish.weight = 1;
    }
    if (telling.length === 0) wish.weight = WEIGHTS.light;
    wish.readings.push(...synonyms);
  }
}

/**
 * A book goes by its folder, by each part of a title such as "Loans: the basics", and by what its
 * glossary calls those. Its folder's name is the surest, since titles may share a part.
 * @param {import("./entries.js").Book} book
 * @returns {Map<string, number>} how well each phrase names it
 */
function namesOfBook({ title, folder, glossary }) {
  const names = new Map();
  if (!folder) return names;

  for (const words of title.split(":").map(wordsOf)) {
    while (isStopWord(words[0])) words.shift();
    while (isStopWord(words[words.length - 1])) words.pop();
    names.set(phraseOf(words), 1);
  }
  names.set(phraseOf(wordsOf(folder.split("/").at(-2) ?? "")), 1.1);

  for (const [term, ...others] of glossary) {
    const naming = names.get(phraseOf(wordsOf(term)));
    if (!naming) continue;
    for (const other of others) names.set(phraseOf(wordsOf(other)), naming);
  }
  return names;
}

/**
 * A short word with one letter changed is most often another word, as "told" is to "toll".
 * @param {string} typed
 * @param {string} known
 */
function isLikelySlip(typed, known) {
  if (typed.length > 5) return true;
  if (typed[0] !== known[0]) return false;
  return typed.length !== 4 || known.length !== 4 || [...typed].sort().join() === [...known].sort().join();
}
