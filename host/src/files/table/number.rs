//! Numbers as people and spreadsheets spell them.

/// The decimal mark that a file's other cells show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mark {
    Unknown,
    Point,
    Comma,
    Both,
}

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cell {
    Number(f64),
    /// Nothing, or a word for nothing.
    Blank,
    /// `1,234` or `1.234`, where the mark could also separate thousands.
    Ambiguous,
    Text,
}

impl Cell {
    pub fn is_numeric(self) -> bool {
        matches!(self, Self::Number(_) | Self::Ambiguous)
    }
}

/// Reads a trimmed cell.
pub(super) fn parse(cell: &str, mark: Mark) -> Cell {
    match cell.parse() {
        Ok(_) if matches!(mark, Mark::Comma | Mark::Both) && is_grouped(cell, '.') => {
            Cell::Ambiguous
        }
        Ok(value) => Cell::Number(value),
        Err(_) => parse_unusual(cell, mark),
    }
}

#[cold]
fn parse_unusual(cell: &str, mark: Mark) -> Cell {
    const BLANKS: [&str; 8] = ["", "na", "n/a", "#n/a", "<na>", "null", "none", "missing"];
    if BLANKS.iter().any(|blank| blank.eq_ignore_ascii_case(cell)) {
        return Cell::Blank;
    }
    if is_grouped(cell, ',') {
        match mark {
            Mark::Unknown | Mark::Both => return Cell::Ambiguous,
            Mark::Point => return parse(&cell.replace(',', ""), mark),
            Mark::Comma => {}
        }
    }
    let mut plain = String::with_capacity(cell.len());
    let (whole, fraction) = split_at_mark(cell);
    let separator = [',', '.', ' ', '\u{a0}', '\u{202f}', '\'']
        .into_iter()
        .find(|&c| is_grouped(whole, c));
    let whole = whole.chars().filter(|&c| Some(c) != separator);
    for c in whole.chain(
        fraction
            .into_iter()
            .flat_map(|digits| ".".chars().chain(digits.chars())),
    ) {
        match c {
            '\u{2212}' => plain.push('-'),
            '∞' => plain.push_str("inf"),
            // Fortran's exponent.
            'd' | 'D' => plain.push('e'),
            _ => plain.push(c),
        }
    }
    plain.parse().map_or(Cell::Text, Cell::Number)
}

/// Splits at the decimal mark: the last point or comma, unless it repeats.
fn split_at_mark(cell: &str) -> (&str, Option<&str>) {
    match cell.rfind(['.', ',']) {
        Some(at) if !cell[..at].contains(&cell[at..=at]) => (&cell[..at], Some(&cell[at + 1..])),
        _ => (cell, None),
    }
}

/// Whether `text` is an integer with `separator` between its thousands.
fn is_grouped(text: &str, separator: char) -> bool {
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = text.trim_start_matches(['-', '+', '\u{2212}']);
    unsigned.split_once(separator).is_some_and(|(first, rest)| {
        (1..=3).contains(&first.len())
            && digits(first)
            && !first.starts_with('0')
            && rest
                .split(separator)
                .all(|group| group.len() == 3 && digits(group))
    })
}

/// The decimal mark of a file with these cells.
pub(super) fn find_mark<'a>(cells: impl Iterator<Item = &'a str>) -> Mark {
    let (mut point, mut comma) = (false, false);
    for cell in cells.filter(|cell| !is_grouped(cell, '.') && !is_grouped(cell, ',')) {
        if parse(cell, Mark::Unknown).is_numeric() {
            let mark = cell.chars().rfind(|c| ['.', ','].contains(c));
            point |= mark == Some('.');
            comma |= mark == Some(',');
        }
    }
    match (point, comma) {
        (true, false) => Mark::Point,
        (false, true) => Mark::Comma,
        (true, true) => Mark::Both,
        (false, false) => Mark::Unknown,
    }
}
