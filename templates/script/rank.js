// Ranks the entries of the search index against a query.

/**
 * Kind, title, address, where it stands, result, tags and texts. Numbers point into `strings`.
 * @typedef {[string, string, string, number, string, number[], number[]]} Entry
 * @typedef {{strings: string[], entries: Entry[]}} Index
 * @typedef {{entry: Entry, score: number, snippet: string}} Hit
 */

/** @type {Record<string, number>} */
const KIND_BONUS = { Story: 4, Rule: 3, Feature: 2 };

/**
 * @param {string} text
 * @returns {string} the text without case or accents
 */
export function fold(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").replace(/’/g, "'").toLowerCase();
}

/**
 * @param {string} text folded
 * @param {string} word
 * @returns {number} 3 for a whole word, 2 for the start of one, 1 for a part, else 0
 */
function fit(text, word) {
  let best = 0;
  for (let at = text.indexOf(word); at >= 0 && best < 3; at = text.indexOf(word, at + 1)) {
    const starts = !/[a-z\d]/.test(text[at - 1] ?? "");
    const ends = !/[a-z\d]/.test(text[at + word.length] ?? "");
    best = Math.max(best, starts ? (ends ? 3 : 2) : 1);
  }
  return best;
}

/**
 * @param {Index} index
 * @returns {(words: string[], tag: string, result: string) => Hit[]} every word must be found
 */
export function ranker({ strings, entries }) {
  const folded = strings.map(fold);
  const titles = entries.map((entry) => fold(entry[1]));
  return (words, tag, result) => {
    const fits = words.map((word) => folded.map((text) => fit(text, word)));
    const phrase = words.join(" ");
    const storyTag = "@story-" + phrase.replace(/^@?story[ -]/, "");
    /** @type {Hit[]} */
    const hits = [];
    entries.forEach((entry, position) => {
      const [kind, , , place, status, tags, texts] = entry;
      if (result && status !== result) return;
      if (tag && !tags.some((id) => strings[id] === tag)) return;
      if ((tag || result) && !phrase && kind !== "Scenario") return;
      let score = KIND_BONUS[kind] ?? 0;
      for (const [nth, word] of words.entries()) {
        /** @type {(ids: number[]) => number} */
        const best = (ids) => ids.reduce((most, id) => Math.max(most, fits[nth][id]), 0);
        const worth = Math.max(4 * fit(titles[position], word), 3 * best(tags), best(texts), best([place]) / 2);
        if (!worth) return;
        score += worth;
      }
      if (words.length > 1 && titles[position].includes(phrase)) score += 6;
      if (tags.some((id) => folded[id] === storyTag)) score += 20;
      if (status === "failed") score += 1;
      /** @type {(id: number) => number} */
      const found = (id) => fits.filter((row) => row[id]).length;
      // A scenario's first step says little about it, so only a text that matches is quoted.
      const quoted = texts.reduce((best, id) => (found(id) > found(best) ? id : best), kind === "Scenario" ? -1 : texts[0]);
      hits.push({ entry, score, snippet: strings[quoted] ?? "" });
    });
    return hits.sort((a, b) => b.score - a.score);
  };
}
