//! The table as an Excel workbook.

use rust_xlsxwriter::{
    ConditionalFormatCell, ConditionalFormatCellRule, DataValidation, DocProperties, ExcelDateTime, Format,
    FormatAlign, FormatBorder, Workbook, XlsxError,
};

use super::{Field, Row};

/// Below the header.
pub const MOST_ROWS: usize = 1_048_575;
/// In bytes, which are never fewer than the characters that Excel allows in a cell.
const LONGEST_CELL: usize = 32_767;
/// Each word of the verdict column, with its background and its ink. A reviewer may write the last two.
const VERDICTS: [(&str, u32, u32); 5] = [
    ("sure", 0xC6EFCE, 0x006100),
    ("check", 0xFFEB9C, 0x7F5200),
    ("none", 0xFFC7CE, 0x9C0006),
    ("yes", 0x63BE7B, 0x003300),
    ("no", 0xD9D9D9, 0x404040),
];

/// Every text is written as a string, which no spreadsheet runs, and in cells that keep what is typed as text.
pub fn write<'a>(titles: &[String], rows: impl Iterator<Item = Row<'a>>) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    // The same mapping gives the same bytes.
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
    let sheet = workbook.add_worksheet().set_name("Mapping")?;
    let heading = Format::new().set_bold().set_font_color(0xFFFFFF).set_background_color(0x2B4A86);
    sheet.write_row_with_format(0, 0, titles, &heading)?;
    // A line opens each source's rows, and its further candidates are grey.
    let lines = [
        Format::new().set_border_top(FormatBorder::Thin).set_border_top_color(0xBFBFBF),
        Format::new().set_font_color(0x767676),
    ];
    let formats = lines.map(|line| {
        let (text, centred) = (line.clone().set_num_format("@"), line.set_align(FormatAlign::Center));
        let verdicts = VERDICTS.map(|(_, paper, ink)| centred.clone().set_background_color(paper).set_font_color(ink));
        (text, centred.clone().set_num_format("@"), centred.clone().set_num_format("0.000"), centred, verdicts)
    });
    let (mut last, mut widths) = (0, Vec::from_iter(titles.iter().map(|title| title.chars().count() + 4)));
    for (line, row) in (1..).zip(rows) {
        let (text, symbol, fraction, whole, verdicts) = &formats[usize::from(row[Field::Rank as usize] != "1")];
        for ((column, cell), width) in (0..).zip(&row).zip(&mut widths) {
            let is = |field: Field| column == field as u16;
            let verdict = VERDICTS.iter().position(|verdict| verdict.0 == cell).filter(|_| is(Field::Verdict));
            match cell.parse::<f64>() {
                Ok(number) if is(Field::Rank) => sheet.write_number_with_format(line, column, number, whole),
                Ok(number) if is(Field::Confidence) => sheet.write_number_with_format(line, column, number, fraction),
                _ => {
                    let format = verdict.map_or(if is(Field::Relation) { symbol } else { text }, |it| &verdicts[it]);
                    sheet.write_string_with_format(
                        line,
                        column,
                        &cell[..cell.floor_char_boundary(LONGEST_CELL)],
                        format,
                    )
                }
            }?;
            *width = (*width).max(cell.chars().count() + 1);
        }
        last = line;
    }
    for (column, width) in (0..).zip(widths) {
        let is_id = [Field::SourceId, Field::TargetId].iter().any(|&field| column == field as u16);
        sheet.set_column_width(column, width.min(if is_id { 14 } else { 48 }) as f64)?;
    }
    let (verdict, last) = (Field::Verdict as u16, last.max(1));
    for (word, paper, ink) in VERDICTS {
        let colours = Format::new().set_background_color(paper).set_font_color(ink);
        let rule = ConditionalFormatCell::new().set_rule(ConditionalFormatCellRule::EqualTo(word)).set_format(colours);
        sheet.add_conditional_format(1, verdict, last, verdict, &rule)?;
    }
    let choices = DataValidation::new()
        .allow_list_strings(&VERDICTS.map(|verdict| verdict.0))?
        .set_input_message("Put yes beside the right target, no beside a wrong one, or none if nothing fits.")?;
    sheet.add_data_validation(1, verdict, last, verdict, &choices)?;
    sheet.set_freeze_panes(1, Field::SourcePath as u16)?.autofilter(0, 0, last, titles.len() as u16 - 1)?;
    workbook.save_to_buffer()
}
