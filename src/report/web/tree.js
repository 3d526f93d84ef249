/** A smaller hierarchy starts unfolded, and a larger one as far as this many rows allow. */
const MOST_ROWS_AT_FIRST = 200;
/** Deeper rows are indented no further. */
const DEEPEST_INDENT = 14;

/** One side's hierarchy, with branches that fold. It may be of any depth, so nothing here recurses. */
class Tree {
  /** @param {number} side @param {(pair: number) => void} go @param {() => void} afterDraw */
  constructor(side, go, afterDraw) {
    this.side = side;
    this.go = go;
    this.entities = sides[side].entities;
    this.list = new List(`tree-${side}`, entity => this.row(entity), afterDraw);
    this.depths = this.entities.map(() => 0);
    this.hasChildren = this.entities.map(() => false);
    /**
     * The entities, each parent before its descendants.
     * @type {number[]}
     */
    this.order = [];
    this.arrange();
    const depth = this.firstDepth();
    this.isUnfolded = this.depths.map(own => own < depth);
    /** The row of each entity, or of the folded branch that hides it. */
    this.rowOf = this.entities.map(() => 0);
    this.lay();

    /** @param {boolean} isUnfolded */
    const setAll = isUnfolded => () => {
      this.isUnfolded.fill(isUnfolded);
      this.lay();
    };
    byId(`tree-title-${side}`).append(element("bdi", "", sides[side].name),
      button("plain", setAll(true), "Unfold all"), button("plain", setAll(false), "Fold all"));
  }

  arrange() {
    /** @type {number[][]} */
    const children = this.entities.map(() => []);
    /** @type {number[]} */
    const pending = [];
    const isProperty = this.entities.map(({ kind = "" }) => Number(kind.endsWith("property")));
    const backwards = [...this.entities.keys()].sort((a, b) =>
      isProperty[b] - isProperty[a] || byName(this.entities[b].name, this.entities[a].name));
    for (const entity of backwards.filter(entity => !this.side || entity !== page.nothing)) {
      const { parent } = this.entities[entity];
      (parent === undefined ? pending : children[parent]).push(entity);
    }
    for (let entity = pending.pop(); entity !== undefined; entity = pending.pop()) {
      this.order.push(entity);
      this.hasChildren[entity] = children[entity].length > 0;
      for (const child of children[entity]) {
        this.depths[child] = this.depths[entity] + 1;
        pending.push(child);
      }
    }
  }

  /** @returns {number} the least depth that starts folded */
  firstDepth() {
    const firstHidden = Uint32Array.from(this.depths).sort()[MOST_ROWS_AT_FIRST];
    return firstHidden === undefined ? Infinity : firstHidden - 1;
  }

  lay() {
    const shown = [];
    let hiddenBelow = Infinity;
    for (const entity of this.order) {
      if (this.depths[entity] <= hiddenBelow) {
        shown.push(entity);
        hiddenBelow = this.isUnfolded[entity] ? Infinity : this.depths[entity];
      }
      this.rowOf[entity] = shown.length - 1;
    }
    this.list.show(shown);
  }

  /** @param {number} entity */
  reveal(entity) {
    for (let above = this.entities[entity].parent; above !== undefined; above = this.entities[above].parent) {
      this.isUnfolded[above] = true;
    }
    this.lay();
    this.list.reveal(this.rowOf[entity], true);
  }

  /** @param {number} index @returns {HTMLElement} */
  row(index) {
    const entity = this.entities[index];
    const own = (pairsOf[this.side].get(index) || []).filter(pair => review.isListed(pair));
    const fold = () => {
      this.isUnfolded[index] = !this.isUnfolded[index];
      this.lay();
    };
    const handle = this.hasChildren[index]
      ? button("handle", fold, this.isUnfolded[index] ? "▾" : "▸")
      : element("span", "handle");
    const isMatched = own.some(pair => review.stands(pair));
    const row = element("div", `row node ${isMatched ? "matched" : ""}`, handle, element("bdi", "", entity.name));
    if (entity.kind && entity.kind.endsWith("property")) row.append(element("small", "", "property"));
    row.style.setProperty("--indent", `${6 + 14 * Math.min(this.depths[index], DEEPEST_INDENT)}px`);
    row.title = entity.iri;
    row.setAttribute("role", "treeitem");
    row.setAttribute("aria-level", String(this.depths[index] + 1));
    row.setAttribute("aria-selected", String(own.includes(review.selected)));
    if (this.hasChildren[index]) row.setAttribute("aria-expanded", String(this.isUnfolded[index]));
    // Each further click goes on to the entity's next pair.
    row.addEventListener("click", () =>
      own.length ? this.go(own[(own.indexOf(review.selected) + 1) % own.length]) : fold());
    return row;
  }
}
