// What the program wrote into the page; page.rs describes the fields. The files of this folder are
// joined into one script, in the order that page.rs gives.
"use strict";

/**
 * @typedef {object} Entity
 * @property {string} iri
 * @property {string} name
 * @property {string} [kind]
 * @property {number} [parent]
 * @property {string} [curie]
 * @property {[string, string][]} [facts]
 * @property {string} [definition]
 * @property {string[]} [synonyms]
 * @property {string[]} [codes]
 * @property {boolean} [barred]
 *
 * @typedef {"right" | "mistyped" | "extra" | "missed" | "unscored"} Outcome
 *
 * @typedef {object} Pair
 * @property {[number, number]} ends
 * @property {number} relation
 * @property {number | null} confidence
 * @property {boolean} [spare]
 * @property {[number, number][]} [reasons]
 * @property {[string, string]} [names]
 * @property {[string, number][]} [counts]
 * @property {Record<string, string>[]} [rows]
 * @property {boolean} [accepted]
 * @property {Outcome} [outcome]
 * @property {number} [expected]
 *
 * @typedef {{precision: number, recall: number, f1: number, right: number, found: number, expected: number}} Score
 *
 * @typedef {object} Page
 * @property {{name: string, entities: Entity[]}[]} sides
 * @property {{symbol: string, words: string, predicate: string}[]} relations
 * @property {Pair[]} pairs
 * @property {string[]} phrases
 * @property {{entity: number, verdict: string}[]} sources
 * @property {number | null} nothing
 * @property {string} command
 * @property {string | null} metadata
 * @property {string[]} columns
 * @property {{exact: Score, by_relation: Record<string, Score>} | null} scores
 */

/** @type {Page} */
const page = JSON.parse(byId("data").textContent || "");
const { pairs, relations } = page;
const isAlignment = page.metadata !== null;
const sides = [page.sides[0], page.sides[page.sides.length - 1]];
const SIDES = [0, 1];
/** A reviewer chooses among this many of the first relations. */
const CHOICES = isAlignment ? 7 : 3;
const MEASURE = isAlignment ? "Confidence" : "Score";

/** @type {Record<Outcome, string>} */
const OUTCOMES = {
  right: "right",
  mistyped: "wrong relation",
  extra: "not in the reference",
  missed: "missed",
  unscored: "not scored",
};

/** The pairs after these were added by the reviewer. */
const WRITTEN_PAIRS = pairs.length;

/**
 * The pairs of each entity of each side.
 * @type {Map<number, number[]>[]}
 */
const pairsOf = SIDES.map(() => new Map());

/** @param {number} index */
function enter(index) {
  pairsOf.forEach((found, side) => {
    const others = found.get(pairs[index].ends[side]);
    if (others) others.push(index);
    else found.set(pairs[index].ends[side], [index]);
  });
}
pairs.forEach((_, index) => enter(index));

/** @param {number} pair @returns {boolean} whether it says that nothing fits its source */
function isNothing(pair) {
  return pairs[pair].ends[1] === page.nothing;
}

/** @param {Entity} entity @returns {string} all that a search looks at, in lower case */
function searchText({ name, iri, curie = "", synonyms = [], codes = [] }) {
  return [name, ...synonyms, ...codes, curie, iri].join("\n").toLowerCase();
}

/** @param {number} pair @param {number} side @returns {Entity} */
function endOf(pair, side) {
  return sides[side].entities[pairs[pair].ends[side]];
}

/** @param {number} side @param {Entity} entity @returns {Entity | undefined} */
function parentOf(side, entity) {
  return entity.parent === undefined ? undefined : sides[side].entities[entity.parent];
}

/** @param {string} query @returns {(...entities: Entity[]) => boolean} whether they have every word of the query */
function matcher(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return (...entities) =>
    words.every(word => entities.some(entity => searchText(entity).includes(word)));
}

const byName = new Intl.Collator("en", { numeric: true }).compare;
