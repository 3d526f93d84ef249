//! A hierarchy that only the codes show: `011` is under `01`.

use rustc_hash::FxHashSet;

/// Each code's parent, if the codes are nested. They are if they come in the order of a tree, and most extend another.
/// Numbers that merely count the rows do not.
pub fn parents<'a>(codes: &[&'a str]) -> Option<Vec<&'a str>> {
    codes.first()?;
    const LONGEST: usize = 32;
    let known: FxHashSet<_> = codes.iter().copied().filter(|code| code.len() <= LONGEST).collect();
    let parent = |code: &'a str| {
        let mut starts = code.char_indices().rev().map(|(end, _)| &code[..end]).filter(|start| start.len() <= LONGEST);
        starts.find(|start| !start.is_empty() && known.contains(start)).unwrap_or("")
    };
    let parents: Vec<_> = codes.iter().map(|code| parent(code)).collect();
    // In a tree's order, a class follows its parent or one of that parent's descendants.
    let follows = |row: usize| !parents[row].is_empty() && row > 0 && codes[row - 1].starts_with(parents[row]);
    let (nested, following) = (
        parents.iter().filter(|parent| !parent.is_empty()).count(),
        (0..codes.len()).filter(|&row| follows(row)).count(),
    );
    let is_first_child = |&row: &usize| row > 0 && codes[row - 1] == parents[row];
    let (branches, opened) =
        (FxHashSet::from_iter(&parents).len().saturating_sub(1), (0..codes.len()).filter(is_first_child).count());
    let numbers = codes.iter().map(|code| code.trim_start_matches(|c: char| !c.is_ascii_digit()).parse::<usize>().ok());
    let is_count =
        numbers.collect::<Option<Vec<_>>>().is_some_and(|numbers| numbers.iter().all(|&n| n <= 2 * codes.len()))
            && codes.len() > 9;
    let is_tree = 2 * nested >= codes.len() && 10 * following >= 9 * nested && 10 * opened >= 9 * branches;
    (is_tree && !is_count && known.len() == codes.len()).then_some(parents)
}
