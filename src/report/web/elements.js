// Making elements. Text only ever goes in as text nodes, so no label can become markup.

/** @param {string} id @returns {HTMLElement} */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id @returns {HTMLInputElement} */
function field(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/** @param {string} tag @param {string} className @param {...(Node | string)} children @returns {HTMLElement} */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** @param {string} className @param {() => void} action @param {...(Node | string)} children @returns {HTMLElement} */
function button(className, action, ...children) {
  const made = element("button", className, ...children);
  made.addEventListener("click", event => {
    event.stopPropagation();
    action();
  });
  return made;
}

/** @param {number} relation @returns {string} the class that gives it its colour */
function tint(relation) {
  return `relation-${Math.min(relation, 7)}`;
}

/** @param {number} relation @returns {HTMLElement} */
function badge(relation) {
  const { symbol, words } = relations[relation];
  const made = element("span", `badge ${tint(relation)}`, symbol);
  made.title = words || symbol;
  return made;
}

/** @param {number} side @param {Entity} entity @returns {HTMLElement} its name, and what tells namesakes apart */
function named(side, entity) {
  const parent = parentOf(side, entity);
  const context = parent ? parent.name : isAlignment || entity.iri === entity.name ? "" : entity.iri;
  const made = element("span", "named", element("bdi", "", entity.name), element("small", "", context));
  made.title = entity.iri;
  return made;
}

/** @param {number} share from 0 to 1 @param {string} className @returns {HTMLElement} */
function meter(share, className = "") {
  const filled = element("i", className);
  filled.style.width = percent(share);
  return element("span", "meter", filled);
}

/** @param {number} share @returns {string} */
function percent(share) {
  return `${100 * Math.max(0, Math.min(1, share || 0))}%`;
}

const count = new Intl.NumberFormat("en").format;

/** @param {number} number @param {string} noun @returns {string} */
function counted(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}
