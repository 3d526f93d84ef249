//! Dates as a spreadsheet saves them again.

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// A date as `2024-12-31`, unless it is none or its day and month could be either way round.
pub fn standard(text: &str) -> Option<String> {
    let day = text.trim_end_matches(" 00:00:00").trim_end_matches("T00:00:00").to_lowercase();
    let parts: Vec<_> = day.split(['-', '/', '.', ',', ' ']).filter(|part| !part.is_empty()).collect();
    let named = |part: &str| MONTHS.iter().position(|month| part.starts_with(month)).map(|position| position + 1);
    let [first, second, third] =
        <[&str; 3]>::try_from(parts.clone()).ok()?.map(|part| named(part).or_else(|| part.parse().ok()));
    let (year, month, day) = match (first?, second?, third?) {
        (year @ 1000.., month, day) => (year, month, day),
        (month, day, year) if named(parts[0]).is_some() => (year, month, day),
        (first, month, year) if first > 12 || first == month || named(parts[1]).is_some() || day.contains('.') => {
            (year, month, first)
        }
        (month, day @ 13.., year) => (year, month, day),
        _ => return None,
    };
    let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let days = [31, 28 + usize::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
    ((1000..10_000).contains(&year) && (1..=*days.get(month.checked_sub(1)?)?).contains(&day))
        .then(|| format!("{year}-{month:02}-{day:02}"))
}

#[cfg(test)]
mod tests {
    use super::standard;

    #[test]
    fn only_a_date_with_one_reading_is_converted() {
        for text in [
            "2024-03-15",
            "2024/3/15",
            "15.03.2024",
            "15/03/2024",
            "3/15/2024",
            "15-Mar-2024",
            "March 15, 2024",
            "2024-03-15 00:00:00",
        ] {
            assert_eq!(standard(text).as_deref(), Some("2024-03-15"), "{text}");
        }
        for text in ["02/01/2024", "15/03/24", "2023-02-29", "45366", "last May"] {
            assert_eq!(standard(text), None, "{text}");
        }
    }
}
