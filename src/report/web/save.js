// The decisions as a file. Open pairs are left out, since whatever is saved will be trusted.

/** @param {string[]} fields @returns {string} */
function line(fields) {
  const cells = fields.map(text => {
    // A spreadsheet would run a cell that begins like a formula.
    const plain = /^\s*[=+\-@]/.test(text) ? `'${text}` : text;
    return /["\t\r\n]/.test(plain) ? `"${plain.replace(/"/g, '""')}"` : plain;
  });
  return `${cells.join("\t")}\n`;
}

/** @param {State[]} states @returns {number[]} */
function pairsThatAre(...states) {
  return [...pairs.keys()].filter(pair => states.includes(review.state(pair)));
}

/** @returns {string} SSSOM, with each rejection as a negated row */
function savedAlignment() {
  const header = [
    "subject_id", "subject_label", "predicate_id", "predicate_modifier", "object_id", "object_label",
    "mapping_justification", "subject_type", "object_type", "confidence",
  ];
  const further = page.columns.filter(column => !header.includes(column));
  const rows = pairsThatAre("accepted", "rejected").flatMap(pair => {
    const [subject, object] = SIDES.map(side => endOf(pair, side));
    const { confidence } = pairs[pair];
    // The input alignment need not have come from a person.
    const isGiven = review.decisions[pair] === givenDecisions[pair];
    // A row that still holds keeps its author, date and comment.
    const stands = isGiven || (givenDecisions[pair] === OPEN && review.decisions[pair] === pairs[pair].relation);
    return ((stands && pairs[pair].rows) || [{}]).map(row => [
      subject.curie || "",
      subject.kind ? subject.name : "",
      relations[review.relation(pair)].predicate,
      review.state(pair) === "rejected" ? "Not" : "",
      object.curie || "",
      object.kind ? object.name : "",
      isGiven ? row.mapping_justification || "semapv:UnspecifiedMatching" : "semapv:ManualMappingCuration",
      subject.kind || "",
      object.kind || "",
      String(isGiven && confidence !== null ? Math.max(0, Math.min(1, confidence)) : 1),
      ...further.map(column => row[column] || ""),
    ]);
  });
  const named = (page.metadata || "").replace(/^#mapping_set_id:.*$/m, `$&${document.body.dataset.fingerprint}`);
  const table = [[...header, ...further], ...rows].map(line).join("");
  // The page has a prefix for every class, and the file needs only those that it uses.
  const used = new Set((named.replace(/^# {2}.*$/gm, "") + table).match(/[\w.]+(?=:)/g));
  return named.replace(/^# {2}"?([\w.]+)"?: .*\n/gm, (entry, prefix) => used.has(prefix) ? entry : "") + table;
}

/** @returns {string} */
function savedSynonyms() {
  const rows = pairsThatAre("accepted").map(pair => {
    const names = line(SIDES.map(side => endOf(pair, side).iri)).slice(0, -1);
    return `${names}\t${pairs[pair].confidence}\t${line([relations[review.relation(pair)].predicate])}`;
  });
  return line(["first", "second", "score", "kind"]) + rows.join("");
}

function save() {
  const link = document.createElement("a");
  const text = isAlignment ? savedAlignment() : savedSynonyms();
  link.href = URL.createObjectURL(new Blob([text], { type: "text/tab-separated-values" }));
  link.download = isAlignment ? "review.sssom.tsv" : "synonyms.tsv";
  link.click();
  review.markSaved();
  const use = `your decisions. Give it to relata ${page.command} --input-alignment`;
  byId("notice").textContent = `${link.download} holds ${isAlignment ? use : "the accepted pairs"}.`;
}
