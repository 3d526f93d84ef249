/// Lays rows out in columns: the first to the left, the others to the right.
pub fn table(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate();
        let cells = cells.map(
            |(column, (cell, &width))| {
                if column == 0 { format!("{cell:<width$}") } else { format!("  {cell:>width$}") }
            },
        );
        format!("{}\n", String::from_iter(cells).trim_end())
    };
    rows.iter().map(line).collect()
}

/// A row of a title and further cells.
pub fn row(title: impl ToString, cells: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    std::iter::once(title.to_string()).chain(cells.into_iter().map(|cell| cell.to_string())).collect()
}
