// Reads the search index into entries that know what they belong with.

/**
 * The index as the site stores it. The numbers in an entry's lists are positions in `strings`.
 * @typedef {[kind: string, title: string, href: string, book: number, result: string, tags: number[],
 *   place: number[], prose: number[], steps: number[], captions: number[]]} StoredEntry
 * @typedef {{title: string, folder: string, glossary: string[][]}} Book
 * @typedef {{lang?: string, dir?: string}} Language
 * @typedef {object} Index
 * @property {string[]} strings
 * @property {StoredEntry[]} entries
 * @property {Book[]} books
 * @property {Record<number, Language>} languages by the position of a feature
 * @property {string[]} thesaurus some lines of `thesaurus.txt`
 */

/**
 * @typedef {object} Entry a book, story, feature, Rule, scenario or page that can be found
 * @property {number} position
 * @property {string} kind
 * @property {string} title
 * @property {string} href
 * @property {number} book
 * @property {string} result
 * @property {number[]} tags
 * @property {number[]} prose
 * @property {number[]} steps
 * @property {number[]} captions
 * @property {Language} [language]
 * @property {Entry} [feature] the feature that it is in, or that shows it
 * @property {Entry} [rule] the story, or else the Rule, that it is an example of
 * @property {Entry[]} examples the scenarios that show it
 * @property {Entry[]} context the stories, Rules and features that it shares a scenario with
 */

/**
 * @param {Index} index
 * @returns {Entry[]}
 */
export function readEntries(index) {
  /** @type {Entry[]} */
  const entries = [];
  const stories = new Map();
  let feature;
  let rule;

  // Stories come first, and then each feature with its Rules and scenarios in their order.
  for (const [kind, title, href, book, result, tags, place, prose, steps, captions] of index.entries) {
    const position = entries.length;
    /** @type {Entry} */
    const entry = { position, kind, title, href, book, result, tags, prose, steps, captions, examples: [], context: [] };
    entries.push(entry);

    if (kind === "Story") stories.set(`${book} ${tags[0]}`, entry);
    if (kind === "Feature") feature = entry;
    if (kind === "Rule") rule = entry;
    const isInFeature = entry === feature || place.length > 0;
    if (!feature || !isInFeature) continue;

    entry.feature = feature;
    entry.language = index.languages[feature.position];
    if (isScenario(entry)) {
      const holders = tags.flatMap((tag) => stories.get(`${book} ${tag}`) ?? []);
      if (rule && place.length > 1) holders.push(rule);
      entry.rule = holders[0];
      addExample(entry, [...holders, feature]);
    }
  }
  // Every search goes through these lists, which is much faster than going through sets.
  for (const entry of entries) entry.context = [...new Set(entry.context)];
  return entries;
}

/** @param {Entry} entry */
export function isScenario(entry) {
  return entry.kind === "Scenario" || entry.kind === "Exploration";
}

/**
 * @param {Entry} scenario
 * @param {Entry[]} holders its stories, its Rule and its feature
 */
function addExample(scenario, holders) {
  for (const holder of holders) {
    scenario.context.push(holder);
    holder.examples.push(scenario);
    holder.feature ??= scenario.feature;
    if (holder.kind === "Rule") holder.rule ??= scenario.rule;

    for (const other of holders) {
      if (other.kind !== holder.kind) holder.context.push(other);
    }
  }
}
