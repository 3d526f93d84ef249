/** @param {number} side @returns {number[]} the ontology's own entities that are in no standing pair */
function unmatchedOf(side) {
  const isMatched = new Uint8Array(sides[side].entities.length);
  pairs.forEach(({ ends }, pair) => {
    if (review.stands(pair) && !isNothing(pair)) isMatched[ends[side]] = 1;
  });
  return [...isMatched.keys()].filter(entity => !isMatched[entity] && sides[side].entities[entity].kind);
}

/** What has no partner, on each side. */
class Unmatched {
  constructor() {
    this.lists = SIDES.map(side => new List(`unmatched-${side}`, index => {
      const entity = sides[side].entities[index];
      return element("div", "row", named(side, entity), element("small", "kind", entity.kind || ""));
    }));
  }

  reveal() {}

  draw() {
    const matches = matcher(field("search").value);
    this.lists.forEach((list, side) => {
      const { name, entities } = sides[side];
      list.show(unmatchedOf(side).filter(entity => matches(entities[entity])));
      byId(`unmatched-title-${side}`).replaceChildren(
        element("bdi", "", name), element("span", "muted", `${count(list.items.length)} without a partner`));
    });
  }
}
