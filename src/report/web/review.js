// The reviewer's decisions. Each is OPEN, REJECTED, or the relation that the pair is accepted with.
const OPEN = -2;
const REJECTED = -1;

/** @typedef {"open" | "accepted" | "rejected"} State */

/** What the input alignment says of each pair. */
const givenDecisions = pairs.map(({ accepted, relation }) =>
  accepted === undefined ? OPEN : accepted ? relation : REJECTED);

/** The browser keeps the decisions, a character each, and the added pairs under the fingerprint of the page's data. */
const STORE = `relata-review-1:${document.body.dataset.fingerprint}`;
const ZERO = "2".charCodeAt(0);

class Review {
  constructor() {
    this.decisions = givenDecisions.slice();
    this.saved = this.encoded();
    this.selected = -1;
    /** @type {[pair: number, before: number][][]} */
    this.history = [];
    this.isKept = true;
    this.onChange = () => {};
    this.onSelect = () => {};
    this.restore();
    // Otherwise a second tab would overwrite what the first has decided since.
    addEventListener("storage", event => {
      if (event.key === null || !event.key.startsWith(STORE)) return;
      this.restore();
      this.onChange();
    });
    addEventListener("beforeunload", event => {
      if (this.isUnsaved()) event.preventDefault();
    });
  }

  /** @param {number} pair @returns {State} */
  state(pair) {
    const decision = this.decisions[pair];
    return decision === OPEN ? "open" : decision === REJECTED ? "rejected" : "accepted";
  }

  /** @param {number} pair @returns {number} its relation, after any retyping */
  relation(pair) {
    return this.decisions[pair] >= 0 ? this.decisions[pair] : pairs[pair].relation;
  }

  /** @param {number} pair @returns {boolean} whether it is found or accepted, and not rejected */
  stands(pair) {
    return this.state(pair) === "accepted" || (this.state(pair) === "open" && this.isProposed(pair));
  }

  /** @param {number} pair @returns {boolean} whether the result states it */
  isProposed(pair) {
    return pairs[pair].confidence !== null && !pairs[pair].spare;
  }

  /** @param {number} pair @returns {boolean} whether the views of pairs have it, as they have no undecided candidate */
  isListed(pair) {
    return !isNothing(pair) && (!pairs[pair].spare || this.state(pair) !== "open");
  }

  /**
   * @param {number} source @param {number} target @param {number} relation
   * @returns {number} their pair, added if it is new
   */
  pairOf(source, target, relation) {
    const known = (pairsOf[0].get(source) || []).find(pair => pairs[pair].ends[1] === target);
    if (known !== undefined) return known;
    enter(pairs.push({ ends: [source, target], relation, confidence: null, spare: true }) - 1);
    givenDecisions.push(OPEN);
    return this.decisions.push(OPEN) - 1;
  }

  /** @param {number} pair */
  select(pair) {
    this.selected = pair;
    this.onSelect();
  }

  /**
   * One step for undo.
   * @param {number[]} chosen
   * @param {(pair: number) => number} decision
   */
  decide(chosen, decision) {
    const changed = chosen.filter(pair => this.decisions[pair] !== decision(pair));
    if (changed.length) this.history.push(changed.map(pair => [pair, this.decisions[pair]]));
    for (const pair of changed) this.decisions[pair] = decision(pair);
    this.keep();
  }

  undo() {
    const step = this.history.pop() || [];
    for (const [pair, before] of step) this.decisions[pair] = before;
    if (step.length) this.selected = step[0][0];
    this.keep();
  }

  markSaved() {
    this.saved = this.encoded();
    this.keep();
  }

  /** @returns {boolean} */
  isUnsaved() {
    return this.encoded() !== this.saved.padEnd(pairs.length, String.fromCharCode(ZERO + OPEN));
  }

  /** @returns {string} */
  encoded() {
    return this.decisions.map(decision => String.fromCharCode(ZERO + decision)).join("");
  }

  keep() {
    try {
      const added = pairs.slice(WRITTEN_PAIRS).map(({ ends, relation }) => [...ends, relation]);
      localStorage.setItem(`${STORE}:added`, JSON.stringify(added));
      localStorage.setItem(STORE, this.encoded());
      localStorage.setItem(`${STORE}:saved`, this.saved);
      this.isKept = true;
    } catch {
      this.isKept = false;
    }
    this.onChange();
  }

  restore() {
    try {
      const kept = localStorage.getItem(STORE);
      /** @type {number[][]} */
      const added = JSON.parse(localStorage.getItem(`${STORE}:added`) || "[]");
      for (const [source, target, relation] of added) this.pairOf(source, target, relation);
      if (kept === null || kept.length !== pairs.length) return;
      this.decisions = pairs.map((_, pair) => kept.charCodeAt(pair) - ZERO);
      this.saved = localStorage.getItem(`${STORE}:saved`) || this.saved;
    } catch {
      this.isKept = false;
    }
  }
}

const review = new Review();
