//! One sheet of an Excel or OpenDocument workbook, as rows of tab-separated text.

use std::io::Cursor;

use calamine::{Data, Reader, SheetType, SheetVisible, Sheets};

/// The first bytes of a zip archive, such as .xlsx and .ods, and of a compound file, such as .xls.
pub const MAGICS: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];
/// In bytes, of the file and of a sheet's text.
pub const LARGEST: usize = 128 << 20;
const LARGEST_UNPACKED: u128 = 1 << 30;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

/// The text of a sheet so far. Each row of the sheet is one line, so that messages can name it.
#[derive(Default)]
struct Lines {
    text: String,
    row: u32,
    column: u32,
    is_table: bool,
    first_column: Option<u32>,
}

impl Lines {
    fn add(&mut self, (row, column): (u32, u32), cell: &str) -> Result<(), String> {
        let cell = cell.replace(char::is_control, " ");
        if cell.trim().is_empty() {
            return Ok(());
        }
        let rows = row.checked_sub(self.row).ok_or("its rows are out of order")?;
        let columns = if rows == 0 { column.saturating_sub(self.column) } else { column };
        if self.text.len() + rows as usize + columns as usize + cell.len() > LARGEST {
            return Err("a sheet is larger than the limit of 128 MiB".into());
        }
        self.text.extend(std::iter::repeat_n('\n', rows as usize).chain(std::iter::repeat_n('\t', columns as usize)));
        self.text += &if cell.contains('"') { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell };
        (self.row, self.column) = (row, column);
        self.is_table |= *self.first_column.get_or_insert(column) != column;
        Ok(())
    }
}

/// A cell as its sheet shows it, as far as that matters to a code: 111 in the format `0000` is `0111`.
fn shown(cell: Data, format: &str) -> String {
    let (whole, fraction) = format.split_once('.').unwrap_or((format, ""));
    let is_digits = !whole.is_empty() && whole.chars().chain(fraction.chars()).all(|c| c == '0');
    match cell {
        Data::Float(number) if is_digits => {
            let padded = format!("{number:0width$.decimals$}", width = format.len(), decimals = fraction.len());
            if padded.parse() == Ok(number) { padded } else { number.to_string() }
        }
        Data::DateTime(time) if time.is_datetime() => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")
            }
        },
        cell => cell.to_string(),
    }
}

fn lines(workbook: &mut Workbook, sheet: &str) -> Result<Lines, Box<dyn std::error::Error>> {
    let mut lines = Lines::default();
    if let Sheets::Xlsx(workbook) = workbook {
        let mut cells = workbook.worksheet_cells_reader(sheet)?;
        while let Some((cell, style)) = cells.next_cell_with_style_id()? {
            let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
            let format = format.map_or("", |format| &format.format_code);
            lines.add(cell.get_position(), &shown(cell.get_value().clone().into(), format))?;
        }
    } else {
        let range = workbook.worksheet_range(sheet)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, cell) in range.used_cells() {
            lines.add((top + row as u32, left + column as u32), &shown(cell.clone(), ""))?;
        }
    }
    Ok(lines)
}

/// The text of the sheet that is named, or else of the only one that holds anything, or of the only one with several
/// columns. `file` is what messages call the workbook.
pub fn text(bytes: &[u8], sheet: Option<&str>, file: &str) -> Result<String, String> {
    let unpacked = zip::ZipArchive::new(Cursor::new(bytes)).ok().and_then(|archive| archive.decompressed_size());
    if bytes.len() > LARGEST || unpacked > Some(LARGEST_UNPACKED) {
        return Err("a workbook may have 128 MiB, and 1 GiB unpacked".into());
    }
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes))
        .map_err(|_| "this archive is no workbook, or is damaged or has a password; unzip it, or save it again")?;
    let all: Vec<_> = workbook.sheets_metadata().iter().filter(|it| it.typ == SheetType::WorkSheet).cloned().collect();
    let listed =
        |names: &mut dyn Iterator<Item = &String>| Vec::from_iter(names.map(|name| format!("`{name}`"))).join(", ");
    let mut sheets = Vec::new();
    for candidate in &all {
        let is_named = |name: &str| name.to_lowercase() == candidate.name.to_lowercase();
        if sheet.map_or(candidate.visible == SheetVisible::Visible, is_named) {
            let found = lines(&mut workbook, &candidate.name);
            sheets.push((&candidate.name, found.map_err(|error| format!("sheet `{}`: {error}", candidate.name))?));
        }
    }
    if let (Some(sheet), []) = (sheet, &sheets[..]) {
        return Err(format!("no sheet is called `{sheet}`; there are {}", listed(&mut all.iter().map(|it| &it.name))));
    }
    sheets.retain(|(_, lines)| !lines.text.is_empty());
    let names = listed(&mut sheets.iter().map(|sheet| sheet.0));
    match (sheets.len(), &Vec::from_iter((0..sheets.len()).filter(|&sheet| sheets[sheet].1.is_table))[..]) {
        (..=1, _) => Ok(sheets.pop().map(|(_, lines)| lines.text).unwrap_or_default()),
        (_, &[only]) => {
            log::warn!(
                "{file}: of the sheets {names}, `{}` is read; add #SHEET to the name for another",
                sheets[only].0
            );
            Ok(sheets.swap_remove(only).1.text)
        }
        _ => Err(format!("it has the sheets {names}; name one, as in \"{file}#{}\"", sheets[0].0)),
    }
}
