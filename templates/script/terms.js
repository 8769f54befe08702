// Which entries of the search index hold each term, and what a query's words may stand for.
import { EVERYDAY, isLightWord, isStopWord, isTypoOf, stem, wordsOf } from "./words.js";

/**
 * Kind, title, address, book, result, tags, place, prose, steps and captions. The lists point into `strings`.
 * @typedef {[string, string, string, number, string, number[], number[], number[], number[], number[]]} Entry
 * @typedef {{title: string, folder: string, glossary: string[][]}} Book
 * @typedef {{strings: string[], entries: Entry[], books: Book[], languages: Record<number, {lang: string, dir: string}>}} Index
 * @typedef {{terms: string[], worth: number, folder: string}} Reading one way to read some words, in the books under a folder
 * @typedef {{readings: Reading[], weight: number}} Asked one thing that a query asks for
 */

/** What a term counts for in an entry's tags, place, prose, steps and captions. In its title it counts 1. */
const FIELDS = [0.6, 0.55, 0.62, 0.28, 0.2];
/** The share that a scenario has in its story's terms, and a feature in those of the titles and prose on its page. */
const CONTEXT = { story: 0.5, feature: 0.5, least: 0.5 };
/** What a light word of the query counts for, unless it is part of a known phrase. */
const LIGHT = 0.55;
const WORTH = { glossary: 0.9, everyday: 0.7, typo: 0.85, start: 0.6 };

/** @param {Index} index */
export function termFinder({ strings, entries, books }) {
  /** @type {Map<string, number[]>} each word, with the texts that hold its term; titles are numbered after the strings */
  const words = new Map();
  /** @type {Map<string, number[]>} */
  const terms = new Map();
  /** @type {(text: string, number: number) => void} */
  const add = (text, number) => {
    for (const word of wordsOf(text)) {
      let holders = words.get(word);
      if (!holders) {
        holders = terms.get(stem(word)) ?? [];
        terms.set(stem(word), holders);
        words.set(word, holders);
      }
      if (number >= 0 && holders.at(-1) !== number) holders.push(number);
    }
  };
  strings.forEach(add);
  entries.forEach((entry, position) => add(entry[1], strings.length + position));

  const groups = [
    ...EVERYDAY.map((names) => ({ names, worth: WORTH.everyday, folder: "" })),
    ...books.flatMap(({ glossary, folder }) => glossary.map((names) => ({ names, worth: WORTH.glossary, folder }))),
  ];
  /** @type {Map<string, Reading[]>} what else each phrase is called */
  const phrases = new Map();
  for (const { names, worth, folder } of groups) {
    for (const name of names) {
      add(name, -1);
      const key = wordsOf(name).map(stem).join(" ");
      // A reader's word leads to the book's own term first, and to the other names for that a little less.
      const isOfUse = (/** @type {string} */ other) => other === names[0] || !wordsOf(other).some(isStopWord);
      const others = names.filter((other) => other !== name && isOfUse(other)).map((other) => ({
        terms: telling(wordsOf(other)).map(stem),
        worth: worth === WORTH.glossary && other !== names[0] ? WORTH.everyday : worth,
        folder,
      }));
      phrases.set(key, [...(phrases.get(key) ?? []), ...others]);
    }
  }

  const usersByField = FIELDS.map((_, field) => usersOf(entries, field));
  const withContext = contextOf(entries);

  /**
   * @param {string} term
   * @returns {Float32Array} how much it counts for in each entry
   */
  function weights(term) {
    const found = new Float32Array(entries.length);
    const holders = terms.get(term) ?? [];
    for (const number of holders) if (number >= strings.length) found[number - strings.length] = 1;
    usersByField.forEach((users, field) => {
      const isCounted = new Uint8Array(entries.length);
      for (const text of holders) {
        for (const position of users.get(text) ?? []) {
          // A second place adds a little.
          if (!isCounted[position]) found[position] += FIELDS[field] * (found[position] ? 0.25 : 1);
          isCounted[position] = 1;
        }
      }
    });
    return withContext(found);
  }

  /**
   * @param {string} word
   * @returns {string} the likeliest word that occurs, if this one does not
   */
  function corrected(word) {
    if (word.length < 4 || /\d/.test(word) || isStopWord(word) || terms.has(stem(word))) return word;
    const isStart = [...words.keys()].some((known) => known.startsWith(word));
    for (const slips of isStart ? [] : word.length > 7 ? [1, 2] : [1]) {
      const near = [...words].filter(([known]) => isLikelySlip(word, known) && isTypoOf(word, known, slips));
      if (near.length) return near.reduce((best, other) => (other[1].length > best[1].length ? other : best))[0];
    }
    // "rejoin" and "latecomer" are made of words that may occur.
    const parts = [word.replace(/^(re|un)/, ""), ...Array.from(word.slice(3), (_, less) => word.slice(0, -less - 3))];
    return parts.find((part) => part.length > 3 && !isStart && !isStopWord(part) && terms.has(stem(part))) ?? word;
  }

  /**
   * @param {string} query
   * @returns {Asked[]}
   */
  function read(query) {
    const typed = wordsOf(query).slice(0, 16);
    const meant = typed.map(corrected);
    const wanted = new Set(telling(meant));
    /** @type {Reading[][]} */
    const asked = meant.map((word, at) => (wanted.has(word) ? [{ terms: [stem(word)], worth: word === typed[at] ? 1 : WORTH.typo, folder: "" }] : []));
    const stress = meant.map((word) => (isLightWord(word) ? LIGHT : 1));
    meant.forEach((word, at) => {
      for (let length = 1; length <= 4 && at + length <= meant.length; length++) {
        const others = phrases.get(meant.slice(at, at + length).map(stem).join(" ")) ?? [];
        const span = asked.slice(at, at + length);
        // Another name for a phrase answers for each of its words.
        for (const readings of span.some((each) => each.length) ? span.filter((each) => each.length) : [span[0]]) readings.push(...others);
        if (others.length && length > 1) stress.fill(1, at, at + length);
      }
      // The last word may not be finished, and any word may be the start of a longer one.
      if (wanted.has(word) && !/^\d+$/.test(word) && (!terms.has(stem(word)) || (at === meant.length - 1 && word.length > 2))) {
        const longer = new Set([...words.keys()].filter((known) => known.startsWith(word)).map(stem));
        const worth = terms.has(stem(word)) ? WORTH.start / 2 : WORTH.start;
        asked[at].push(...[...longer].slice(0, 6).map((term) => ({ terms: [term], worth, folder: "" })));
      }
    });
    return asked.map((readings, at) => ({ readings, weight: stress[at] })).filter(({ readings }) => readings.length);
  }

  return { read, weights };
}

/**
 * @param {Entry[]} entries
 * @param {number} field its position in `FIELDS`
 * @returns {Map<number, number[]>} for each string, the entries that have it in that field
 */
function usersOf(entries, field) {
  /** @type {Map<number, number[]>} */
  const users = new Map();
  entries.forEach((entry, position) => {
    for (const text of /** @type {number[]} */ (entry[5 + field])) {
      if (!users.has(text)) users.set(text, []);
      users.get(text)?.push(position);
    }
  });
  return users;
}

/**
 * A short word with one letter changed is most often another word, as "told" is to "toll".
 * @param {string} typed
 * @param {string} known
 */
function isLikelySlip(typed, known) {
  const hasSameLetters = () => [...typed].sort().join() === [...known].sort().join();
  return typed.length > 5 || (typed[0] === known[0] && (typed.length > 4 || known.length !== 4 || hasSameLetters()));
}

/**
 * A question's words are often spread over a page: one in its title, one in a scenario, and one in that scenario's story.
 * @param {Entry[]} entries
 * @returns {(found: Float32Array) => Float32Array} adds what each entry gains from those that it belongs with
 */
function contextOf(entries) {
  /** @type {Map<string, number>} */
  const stories = new Map();
  let feature = -1;
  const relatives = entries.map(([kind, , , book, , tags], position) => {
    if (kind === "Story") stories.set(`${book} ${tags[0]}`, position);
    if (kind === "Feature" || kind === "Page") feature = kind === "Page" ? -1 : position;
    return { feature, stories: kind !== "Story" ? tags.flatMap((tag) => stories.get(`${book} ${tag}`) ?? []) : [] };
  });
  const features = new Set(relatives.map(({ feature }) => feature).filter((position) => position >= 0));
  return (found) => {
    const inherited = new Float32Array(found.length);
    for (let position = 0; position < found.length; position++) {
      const { feature, stories } = relatives[position];
      for (let nth = 0; nth < stories.length; nth++) found[position] = Math.max(found[position], found[stories[nth]] * CONTEXT.story);
      if (feature >= 0 && found[position] >= CONTEXT.least) inherited[feature] = Math.max(inherited[feature], found[position] * CONTEXT.feature);
    }
    for (const position of features) found[position] = Math.max(found[position], inherited[position]);
    return found;
  };
}

/**
 * @param {string[]} words
 * @returns {string[]} those that say something, or all if none does
 */
function telling(words) {
  return words.every(isStopWord) ? words : words.filter((word) => !isStopWord(word));
}
