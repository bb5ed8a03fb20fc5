//! Finds a level among the titles, remarks and other levels of a file.

pub const SYMBOLS: &str = "#@+$*. -_pPbB";
const FLOOR: [char; 3] = [' ', '-', '_'];
const PLAYERS: [char; 2] = ['@', '+'];
const BOXES: [char; 2] = ['$', '*'];

/// The usual sign for `symbol`, since some files write the player and the boxes as letters.
pub fn sign(symbol: char) -> char {
    match symbol {
        'p' => '@',
        'P' => '+',
        'b' => '$',
        'B' => '*',
        other => other,
    }
}

/// A line without its comment, and its number from 1.
pub type Line<'t> = (usize, &'t str);

/// The lines of each level.
pub fn levels(text: &str) -> Vec<Vec<Line<'_>>> {
    let ending = if text.contains('\n') { '\n' } else { '\r' };
    let lines = text.split(ending).map(|line| line.split(';').next().unwrap_or(line));
    // Joined files have a byte-order mark in the middle, and DOS ends a file with Ctrl-Z.
    let lines = lines.map(|line| line.trim_matches(['\u{FEFF}', '\x1A']).trim_end());
    let mut lines = (1..).zip(lines).peekable();
    let mut levels = Vec::new();
    while lines.peek().is_some() {
        let block = lines.by_ref().take_while(|(_, line)| is_row(line) || is_rule(line));
        levels.extend(part(&Vec::from_iter(block)).into_iter().filter(|lines| is_level(lines)));
    }
    levels
}

/// A rule may be a row of a level, or may part two. So may the end of a line of run lengths.
/// They part levels where there is a player on each side.
fn part<'t>(block: &[Line<'t>]) -> Vec<Vec<Line<'t>>> {
    let may_end = |(_, line): &Line| is_rule(line) || line.contains('|') && !line.ends_with('|');
    let (mut levels, mut has_player) = (vec![Vec::new()], false);
    for piece in block.split_inclusive(may_end) {
        if has(piece, &PLAYERS) && std::mem::replace(&mut has_player, true) {
            levels.push(Vec::new());
        }
        let last = levels.len() - 1;
        levels[last].extend(piece.iter().filter(|(_, line)| !is_rule(line)));
    }
    levels
}

/// A level with a mistake in it still counts, so that the others keep their numbers. A banner
/// drawn with `#` does not.
fn is_level(lines: &[Line]) -> bool {
    let has_room = lines.iter().flat_map(|(_, line)| line.split('|')).count() >= 3;
    if has(lines, &PLAYERS) {
        has_room || has(lines, &BOXES)
    } else {
        has_room && has(lines, &['$']) && has(lines, &['.'])
    }
}

fn has(lines: &[Line], symbols: &[char]) -> bool {
    lines.iter().any(|(_, line)| line.contains(|symbol| symbols.contains(&sign(symbol))))
}

/// A row with a wrong character is still a row, so that it gets an error. `Level #1` and `#2.`
/// are not.
fn is_row(line: &str) -> bool {
    // Beside other letters, or outside walls, a `p` or a `b` is part of a title.
    let is_wordy = line.contains(|symbol| sign(symbol).is_alphabetic()) || !is_walled(line);
    let sign = |symbol: char| if is_wordy && symbol.is_alphabetic() { '?' } else { sign(symbol) };
    let marks = line.chars().filter(|&symbol| !symbol.is_whitespace() && !is_counting(symbol));
    let symbols = marks.clone().filter(|&symbol| SYMBOLS.contains(sign(symbol)));
    let is_numbering = line.contains(|symbol: char| symbol.is_ascii_digit())
        && !line.contains(|symbol| "@+$|".contains(sign(symbol)))
        && (!is_walled(line) || line.ends_with(|symbol: char| symbol.is_ascii_digit()));
    line.contains('#') && 2 * symbols.count() > marks.count() && !is_numbering
}

fn is_walled(row: &str) -> bool {
    let row = row.trim_matches(|symbol| FLOOR.contains(&symbol) || is_counting(symbol));
    let is_solid = |symbol| matches!(sign(symbol), '#' | '*');
    row.starts_with(is_solid) && row.ends_with(is_solid)
}

/// A row with no wall, such as `-------` or `7-`. The player is never in one.
fn is_rule(line: &str) -> bool {
    let is_drawn = |symbol| FLOOR.contains(&symbol) || sign(symbol) == '*';
    line.trim_end_matches('|').ends_with(is_drawn)
        && line.chars().all(|symbol| is_drawn(symbol) || is_counting(symbol))
}

/// Whether `symbol` belongs to the notation of run lengths.
fn is_counting(symbol: char) -> bool {
    symbol.is_ascii_digit() || "()|".contains(symbol)
}
