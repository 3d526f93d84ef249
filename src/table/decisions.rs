//! What a table that comes back from a reviewer has decided.

use std::path::Path;

use rustc_hash::FxHashMap;
use strum::{EnumCount, VariantArray};

use super::Field;
use crate::alignment::{Alignment, Correspondence, Predicate, Relation, parse_confidence};
use crate::files::Text;
use crate::files::escapes::unguarded;
use crate::matching::Verdict;
use crate::ontology::read::table::DELIMITERS;
use crate::ontology::read::table::rows::{self, Row};
use crate::ontology::{ClassId, Lookup, Ontology, Source};
use crate::{Error, Result};

/// How many rows may stand above the header.
const TITLE_ROWS: usize = 20;
const SIDES: [[Field; 3]; 2] = [
    [Field::SourceId, Field::SourceLabel, Field::SourcePath],
    [Field::TargetId, Field::TargetLabel, Field::TargetPath],
];

/// The position of each field, if the table has it.
type Columns = [Option<usize>; Field::COUNT];

/// What a row's verdict says.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Yes,
    No,
    Sure,
    Check,
    NothingFits,
    Blank,
}

/// One row, read.
struct Line {
    rank: f32,
    mark: Mark,
    /// Its cell, unless it names no target.
    cell: Option<Correspondence>,
    /// Whether the target's id, label and path do not all name one class, as they did when it was written.
    is_retargeted: bool,
}

struct Sides<'a> {
    ontologies: [&'a Ontology; 2],
    lookups: [Lookup; 2],
    columns: Columns,
}

pub(super) fn is_titled(cell: &str, title: &str) -> bool {
    cell.replace(' ', "_").eq_ignore_ascii_case(title)
}

/// The delimiter, the header's line and its columns, if a text opens as a table of a mapping.
fn header(start: &str) -> Option<(u8, usize, Columns)> {
    let mut rows = DELIMITERS
        .into_iter()
        .flat_map(|it| rows::split(start, it).flatten().take(TITLE_ROWS).map(move |row| (it, row)));
    rows.find_map(|(delimiter, row)| {
        let position = |field: usize| row.cells.iter().position(|cell| is_titled(cell, Field::VARIANTS[field].into()));
        let columns: Columns = std::array::from_fn(position);
        let is_named = |fields: &[Field; 3]| fields.iter().any(|&field| columns[field as usize].is_some());
        SIDES.iter().all(is_named).then_some((delimiter, row.line, columns))
    })
}

/// Reads an alignment in any format, or a table that `map` wrote and a reviewer may have edited.
///
/// Of such a table, a row with the verdict `yes` is confirmed and one with `no` rejected. Without a `yes`, a source's
/// first remaining row is confirmed if it is `sure` or was visibly edited, and `none` says that nothing fits.
pub fn read_decisions(path: &Path, source: &Source, target: &Ontology) -> Result<Alignment> {
    let (text, ontologies) = (Text::open(path)?, [&source.ontology, target]);
    let Some((delimiter, header, columns)) = header(text.ahead()) else {
        return Ok(Alignment::from_text(text, path)?.oriented(ontologies));
    };
    let aliases = source.rows.iter().map(|row| (&*row.id, row.class));
    let lookups = [Lookup::new(&source.ontology, aliases), Lookup::new(target, std::iter::empty())];
    let (sides, text) = (Sides { ontologies, lookups, columns }, text.into_string()?);
    let (mut by_source, mut strangers) = (FxHashMap::<ClassId, Vec<Line>>::default(), Vec::new());
    for row in rows::split(&text, delimiter).filter(|row| row.as_ref().map_or(true, |row| row.line > header)) {
        let row = row.map_err(|line| Error::content(path, Some(line), "a quote opens here and is never closed"))?;
        let fault = |message| Error::content(path, Some(row.line), message);
        match sides.class(&row, 0) {
            Ok(Some((class, _))) => by_source.entry(class).or_default().push(sides.line(&row, class).map_err(fault)?),
            Ok(None) => {}
            Err(message) => strangers.push(fault(message)),
        }
    }
    match &strangers[..] {
        [_, ..] if by_source.is_empty() => return Err(strangers.swap_remove(0)),
        [first, ..] => log::warn!("{first}; {} rows are left out for that reason", strangers.len()),
        [] => {}
    }
    let has_choices = by_source.values().any(|lines| lines.len() > 1);
    let decided = by_source.into_iter().map(|(class, lines)| decide(&source.ontology[class].iri, lines, has_choices));
    let decided: Vec<_> = decided.collect();
    let open = decided.iter().filter(|cells| cells.iter().all(|cell| cell.predicate.rejected().is_some())).count();
    log::info!("{}: {} sources are decided, and {open} are judged afresh", path.display(), decided.len() - open);
    Ok(decided.into_iter().flatten().collect())
}

/// The cells for one source. `has_choices` says that the table lists several candidates for other sources.
fn decide(source: &str, mut lines: Vec<Line>, has_choices: bool) -> Vec<Correspondence> {
    lines.sort_by(|a, b| a.rank.total_cmp(&b.rank));
    let certain = |cell: &Correspondence| Correspondence { confidence: 1.0, ..cell.clone() };
    let rejected = lines.iter().filter(|line| line.mark == Mark::No).flat_map(|line| &line.cell);
    let mut cells =
        Vec::from_iter(rejected.map(|cell| Correspondence { predicate: cell.predicate.negated(), ..certain(cell) }));
    let has_rejections = lines.iter().any(|line| line.mark == Mark::No);
    lines.retain(|line| line.mark != Mark::No);
    let Some(first) = lines.first() else { return cells };
    let is_mixed = lines.iter().any(|line| line.mark != first.mark);
    // Then the verdict that was edited is the first row's.
    let was_sure = 2 * lines.iter().filter(|line| line.mark == Mark::Sure).count() >= lines.len()
        && first.cell.as_ref().is_some_and(|cell| cell.confidence >= Verdict::LEAST_SURE);
    let chosen = |is_chosen: &dyn Fn(&Line) -> bool| {
        let found =
            Vec::from_iter(lines.iter().filter(|line| is_chosen(line)).flat_map(|line| &line.cell).map(certain));
        (!found.is_empty()).then_some(found)
    };
    let marked = chosen(&|line| line.mark == Mark::Yes)
        .or_else(|| chosen(&|line| line.is_retargeted))
        .or_else(|| chosen(&|line| line.mark == Mark::Sure && first.mark != Mark::Sure && !was_sure));
    // The rows above it, or all beside it, were deleted.
    let is_left =
        !has_rejections && (first.rank > 1.0 || has_choices && lines.len() == 1 && first.mark != Mark::NothingFits);
    let is_dismissed = is_mixed && first.mark != Mark::Sure && lines.iter().any(|line| line.mark == Mark::NothingFits);
    cells.extend(marked.unwrap_or_else(|| match (&first.cell, first.mark) {
        (None, Mark::Blank) => Vec::new(),
        (None, _) => vec![Correspondence::no_match(source, 1.0)],
        _ if is_dismissed => vec![Correspondence::no_match(source, 1.0)],
        (Some(cell), _) if is_left => vec![certain(cell)],
        (_, Mark::NothingFits) => vec![Correspondence::no_match(source, 1.0)],
        (Some(cell), Mark::Sure | Mark::Blank) if !has_rejections => vec![cell.clone()],
        _ => Vec::new(),
    }));
    cells
}

impl Sides<'_> {
    fn cell<'r>(&self, row: &'r Row, field: Field) -> &'r str {
        unguarded(row.cell(self.columns[field as usize]))
    }

    /// The class that a row names on one side, and whether its id, label and path disagree. Where two of them agree
    /// on a target and the third names another, that third is the one that was edited.
    fn class(&self, row: &Row, side: usize) -> Result<Option<(ClassId, bool)>, String> {
        let (texts, lookup) = (SIDES[side].map(|field| self.cell(row, field)), &self.lookups[side]);
        let found = [lookup.with_id(texts[0]), lookup.with_name(texts[1]), lookup.with_name(texts[2])];
        let votes = |class: &ClassId| found.iter().filter(|classes| classes.contains(class)).count();
        let Some(most) = found.iter().flatten().map(votes).max() else {
            let text = texts.iter().find(|text| !text.is_empty());
            return text.map_or(Ok(None), |text| Err(format!("the {} has no `{text}`", ["source", "target"][side])));
        };
        let agreed =
            crate::sets::as_set(found.iter().flatten().copied().filter(|class| votes(class) == most).collect());
        let dissent =
            (0..3).find(|&field| !texts[field].is_empty() && !found[field].iter().any(|class| agreed.contains(class)));
        // A spreadsheet takes the zeros off a code.
        let is_stripped = |field: usize| {
            let number = |text: &str| text.replace(',', ".").parse::<f64>().ok();
            field == 0 && number(texts[0]).is_some() && number(texts[0]) == number(self.ontologies[side].id(agreed[0]))
        };
        let edited = dissent.filter(|&field| side == 1 && !is_stripped(field));
        let (classes, text) = match edited {
            Some(field) => (&found[field], texts[field]),
            // With no two that agree, the id counts most, and then the label.
            None if most == 1 => {
                (0..3).map(|field| (&found[field], texts[field])).find(|it| !it.0.is_empty()).unwrap_or((&agreed, ""))
            }
            None => (&agreed, texts[1]),
        };
        let is_cleared = SIDES[side]
            .iter()
            .zip(texts)
            .any(|(&field, text)| self.columns[field as usize].is_some() && text.is_empty());
        match classes[..] {
            [class] => Ok(Some((class, edited.is_some() || most == 1 && (is_cleared || agreed.len() > 1)))),
            [] => Err(format!("the target has no `{text}`")),
            [first, second, ..] => {
                let [first, second] = [first, second].map(|class| self.ontologies[side].path(class));
                Err(format!("`{text}` may be `{first}` or `{second}`; give the id or the whole path"))
            }
        }
    }

    fn line(&self, row: &Row, source: ClassId) -> Result<Line, String> {
        let mark = match &*self.cell(row, Field::Verdict).to_lowercase() {
            "yes" | "y" | "ok" | "x" | "true" | "accept" | "accepted" | "confirmed" => Mark::Yes,
            "no" | "n" | "false" | "wrong" | "reject" | "rejected" => Mark::No,
            "sure" => Mark::Sure,
            "check" => Mark::Check,
            "none" | "nothing fits" | "no match" => Mark::NothingFits,
            "" => Mark::Blank,
            word => return Err(format!("the verdict `{word}` is not one of yes, no, none, sure and check")),
        };
        let predicate = match self.cell(row, Field::Relation) {
            "" => Predicate::Known(Relation::Narrower),
            symbol => Some(Predicate::parse(symbol))
                .filter(|predicate| predicate.known().is_some() || predicate.is_overlap() || !predicate.is_foreign())
                .ok_or_else(|| format!("the relation `{symbol}` is not one of = < > ~ PartOf HasA Related"))?,
        };
        let confidence = parse_confidence(self.cell(row, Field::Confidence)).unwrap_or(1.0).clamp(0.0, 1.0);
        let target = self.class(row, 1)?;
        let iris = |target: ClassId| [self.ontologies[0][source].iri.clone(), self.ontologies[1][target].iri.clone()];
        let cell = target
            .map(|(class, _)| iris(class))
            .map(|[source, target]| Correspondence::stating(source, target, predicate, confidence));
        let rank = self.cell(row, Field::Rank).parse().unwrap_or(1.0);
        Ok(Line { rank, mark, cell, is_retargeted: target.is_some_and(|target| target.1) })
    }
}
