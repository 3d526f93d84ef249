// A row for each source class, and the decisions that are made of a source as a whole.

const [EQUAL, NARROWER, BROADER, OVERLAP] = [0, 1, 2, 6];

/** @param {number} source @returns {number[]} its candidates: the result's, the spare and the added ones */
function candidatesOf(source) {
  return (pairsOf[0].get(source) || []).filter(pair =>
    !isNothing(pair) && (pair < WRITTEN_PAIRS || review.state(pair) !== "open"));
}

/** @param {number} source @returns {number[]} its accepted pairs, of which one may say that nothing fits */
function answersOf(source) {
  return (pairsOf[0].get(source) || []).filter(pair => review.state(pair) === "accepted");
}

/** @param {number} source @returns {number[]} the open pairs that the result states of it */
function proposalsOf(source) {
  return candidatesOf(source).filter(pair => review.state(pair) === "open" && review.isProposed(pair));
}

/** @param {number} source @returns {number} the pair that stands for it in its row, or -1 */
function leadOf(source) {
  const proposals = proposalsOf(source).sort((a, b) => pairs[a].relation - pairs[b].relation);
  const open = candidatesOf(source).filter(pair => review.state(pair) === "open");
  return [...answersOf(source), ...proposals, ...open, -1][0];
}

class Sources {
  constructor() {
    /** @type {List} */
    this.list = new List("source-list", source => this.row(source));
    this.verdicts = new Map(page.sources.map(({ entity, verdict }) => [entity, verdict]));
    /** @type {number[][]} */
    this.children = sides[0].entities.map(() => []);
    sides[0].entities.forEach(({ parent }, entity) => parent === undefined || this.children[parent].push(entity));
    this.order = this.byUrgency();
    this.selected = -1;
    /** The candidate that the side panel describes. */
    this.marked = -1;
    this.finder = new Finder((target, keepsOthers) => {
      const isNamesake = sides[1].entities[target].name.toLowerCase() === this.entity().name.toLowerCase();
      this.choose(review.pairOf(this.selected, target, isNamesake ? EQUAL : NARROWER), keepsOthers, true);
    });
    for (const id of ["search", "verdict"]) byId(id).addEventListener("input", () => this.filter());
    byId("accept-sure").addEventListener("click", () => this.acceptAll(this.sure()));
    this.filter();
  }

  /** @returns {Entity} the selected source */
  entity() {
    return sides[0].entities[this.selected];
  }

  /** @returns {number[]} first the sources whose decision teaches the most: doubtful ones with many relatives */
  byUrgency() {
    const { entities } = sides[0];
    const below = entities.map(() => 0);
    const downwards = [...entities.keys()].filter(entity => entities[entity].parent === undefined);
    for (const entity of downwards) for (const child of this.children[entity]) downwards.push(child);
    for (const entity of downwards.reverse()) {
      const { parent } = entities[entity];
      if (parent !== undefined) below[parent] += below[entity] + 1;
    }
    const urgencies = new Map(page.sources.map(({ entity, verdict }) => {
      const [lead, { parent }] = [leadOf(entity), entities[entity]];
      const confidence = lead < 0 ? 0 : pairs[lead].confidence || 0;
      const siblings = parent === undefined ? 0 : this.children[parent].length - 1;
      const influence = 1 + Math.log1p(below[entity]) + Math.log1p(siblings) / 3;
      const tier = answersOf(entity).length ? 3 : ["check", "none", "sure"].indexOf(verdict);
      return [entity, influence * (1 - confidence) - 100 * tier];
    }));
    return [...urgencies].sort((a, b) => b[1] - a[1]).map(([entity]) => entity);
  }

  filter() {
    const [matches, wanted] = [matcher(field("search").value), field("verdict").value];
    this.list.frame.scrollTop = 0;
    this.list.show(this.order.filter(source => {
      const lead = leadOf(source);
      return ["", this.verdicts.get(source), answersOf(source).length ? "decided" : "open"].includes(wanted)
        && matches(sides[0].entities[source], ...(lead < 0 ? [] : [endOf(lead, 1)]));
    }));
    this.select([...this.list.items.slice(0, 1), -1][0]);
  }

  /** @param {number} source */
  select(source) {
    this.selected = source;
    this.marked = source < 0 ? -1 : leadOf(source);
    this.finder.clear();
    this.list.reveal(Math.max(0, this.list.items.indexOf(source)));
    review.onSelect();
  }

  /** @param {number} steps */
  move(steps) {
    const { items } = this.list;
    if (items.length) this.select(items[Math.max(0, Math.min(items.length - 1, items.indexOf(this.selected) + steps))]);
  }

  nextOpen() {
    const { items } = this.list;
    const found = items.slice(items.indexOf(this.selected) + 1).concat(items).find(source => !answersOf(source).length);
    if (found !== undefined) this.select(found);
  }

  /** @param {number} step */
  markNext(step) {
    const candidates = candidatesOf(this.selected);
    const total = candidates.length;
    if (total) this.mark(candidates[(candidates.indexOf(this.marked) + step + total) % total]);
  }

  /** @param {number} pair */
  mark(pair) {
    this.marked = pair;
    review.onSelect();
  }

  /**
   * Accepts a pair in place of the source's others: one that the result proposed as its place is rejected.
   * @param {number | undefined} pair
   * @param {boolean} keepsOthers
   * @param {boolean} stays whether the source stays selected, so that its relation can be changed
   */
  choose(pair, keepsOthers = false, stays = false) {
    if (pair === undefined || pair < 0) return;
    const source = pairs[pair].ends[0];
    /** @param {number} other */
    const isPlace = other => [EQUAL, NARROWER].includes(review.relation(other)) || page.command === "map";
    const rivals = [...answersOf(source), ...proposalsOf(source)].filter(other =>
      other !== pair && (isNothing(other) || (!keepsOthers && (isNothing(pair) || (isPlace(pair) && isPlace(other))))));
    review.decide([pair, ...rivals], other =>
      other === pair ? review.relation(pair) : review.isProposed(other) && !isNothing(pair) ? REJECTED : OPEN);
    if (stays || keepsOthers) this.mark(pair);
    else this.move(1);
  }

  /** Accepts the marked candidate, or that nothing fits if that is what the row says. */
  accept() {
    const isUntouched = this.marked === leadOf(this.selected) && !answersOf(this.selected).length;
    if (isUntouched && this.saysNothing(this.selected)) this.nothingFits();
    else this.choose(this.marked);
  }

  /** @param {number} source @returns {boolean} */
  saysNothing(source) {
    const [answer] = answersOf(source);
    if (answer !== undefined) return isNothing(answer);
    return this.verdicts.get(source) === "none" && !proposalsOf(source).length;
  }

  nothingFits() {
    if (this.selected >= 0) this.choose(review.pairOf(this.selected, Number(page.nothing), EQUAL));
  }

  reject() {
    if (this.marked < 0 || isNothing(this.marked)) return;
    review.decide([this.marked], () => REJECTED);
    this.select(this.selected);
  }

  reopen() {
    review.decide(pairsOf[0].get(this.selected) || [], () => OPEN);
    this.select(this.selected);
  }

  /** @param {number} [relation] by default the one after the marked candidate's */
  retype(relation) {
    const [pair, cycle] = [this.marked, [EQUAL, NARROWER, BROADER, OVERLAP]];
    if (pair < 0 || isNothing(pair)) return;
    const next = relation === undefined ? cycle[(cycle.indexOf(review.relation(pair)) + 1) % cycle.length] : relation;
    if (review.state(pair) !== "accepted") this.choose(pair, false, true);
    review.decide([pair], () => next);
  }

  /** @returns {number[]} the undecided sources with a proposal, from the selected one or a leaf's parent down */
  branch() {
    if (this.selected < 0) return [];
    const members = [this.branchTop()];
    for (const member of members) for (const child of this.children[member]) members.push(child);
    return members.filter(source => !answersOf(source).length && proposalsOf(source).length);
  }

  /** @returns {number} */
  branchTop() {
    const { parent } = this.entity();
    return this.children[this.selected].length || parent === undefined ? this.selected : parent;
  }

  /** @returns {number[]} the undecided sources in the list whose verdict is `sure` */
  sure() {
    return this.list.items.filter(source =>
      this.verdicts.get(source) === "sure" && !answersOf(source).length && proposalsOf(source).length);
  }

  /** @param {number[]} sources */
  acceptAll(sources) {
    review.decide(sources.flatMap(proposalsOf), pair => pairs[pair].relation);
  }

  /** @returns {number} */
  decided() {
    return page.sources.filter(({ entity }) => answersOf(entity).length).length;
  }

  reveal() {
    this.list.draw();
  }

  draw() {
    this.list.draw();
    const sure = this.sure().length;
    const shown = count(this.list.items.length);
    byId("sources-shown").textContent = `${shown} of ${counted(this.order.length, "row")} shown`;
    byId("accept-sure").textContent = `Accept ${count(sure)} sure`;
    field("accept-sure").disabled = !sure;
    byId("source-list").setAttribute("aria-activedescendant", `source-${this.selected}`);
    drawCandidates(this);
  }

  /** @param {number} source @returns {HTMLElement} */
  row(source) {
    const [lead, isDecided] = [leadOf(source), answersOf(source).length > 0];
    const isEmpty = lead < 0 || this.saysNothing(source);
    const confidence = isEmpty ? null : pairs[lead].confidence;
    const word = isDecided ? "decided" : this.verdicts.get(source) || "";
    const row = element("div", `row columns ${isEmpty || review.stands(lead) ? "" : "unstated"}`,
      element("span", "end", named(0, sides[0].entities[source])),
      element("span", "relation", isEmpty ? "" : badge(review.relation(lead))),
      element("span", "end", isEmpty ? element("i", "muted", "nothing fits") : named(1, endOf(lead, 1))),
      element("span", "confidence", ...(confidence === null ? [] : [meter(confidence), confidence.toFixed(2)])),
      element("span", "decision", element("span", `verdict ${word}`, word)));
    row.id = `source-${source}`;
    row.setAttribute("role", "option");
    row.setAttribute("aria-selected", String(source === this.selected));
    row.addEventListener("click", () => this.select(source));
    return row;
  }
}
