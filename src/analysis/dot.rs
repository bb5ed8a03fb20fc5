//! Drawing a space with Graphviz.

use std::borrow::Borrow;
use std::fmt::{self, Display, Write};

use super::SolvedSpace;
use super::text::is_unprintable;
use crate::model::Puzzle;

pub(super) const MARKED: &str = ", color=\"#d9480f\", penwidth=2.5";
const HEADER: &str = "digraph space {
  rankdir=LR;
  node [shape=box, style=rounded, fontname=monospace];
  edge [fontname=monospace];
";

/// Graphviz cannot lay out a label of some four thousand lines.
const MAX_LINES: usize = 2000;
/// Graphviz reads no string over 16,384 bytes, but joins several. A character takes up to 9.
const CHARACTERS_PER_STRING: usize = 1024;

impl<P: Puzzle, Held: Borrow<P>> SolvedSpace<'_, P, Held> {
    /// The space in Graphviz's DOT language, for up to a few hundred states.
    ///
    /// The canonical solution is drawn bold and in colour, goals have a double border, and dead
    /// ends are grey. Labels may hold any text, line breaks included; one of over 2,000 lines is
    /// cut short.
    ///
    /// ```
    /// let line = fewest::puzzles::jump::JumpLine::new([1, 2, 4, 1, 1, 1, 7]);
    /// let space = fewest::Search::new(&line).solve_space()?;
    /// let dot = space.to_dot(|index| index.to_string(), |mv| mv.to_string());
    /// assert!(dot.starts_with("digraph"));
    /// # Ok::<(), fewest::Stopped>(())
    /// ```
    pub fn to_dot(
        &self,
        state_label: impl Fn(&P::State) -> String,
        move_label: impl Fn(&P::Move) -> String,
    ) -> String {
        let puzzle = self.puzzle();
        let mut on_solution = vec![false; self.states.len()];
        let mut at = self.best_start.map(|id| self.states[id].clone());
        // Following stored states keeps the marks joined up where a class has several members.
        while let Some(id) = at.and_then(|state| self.states.id_of(puzzle, &state)) {
            on_solution[id as usize] = true;
            at = self.hint(&self.states[id]).ok().flatten().map(|(_, next)| next);
        }

        let mut dot = String::from(HEADER);
        for (id, state) in self.states().iter().enumerate() {
            let mark = if on_solution[id] { MARKED } else { "" };
            let style = match self.distances[id] {
                None => ", color=gray, fontcolor=gray40",
                Some(_) if puzzle.is_goal(state) => ", peripheries=2",
                Some(_) => "",
            };
            let _ = writeln!(dot, "  {id} [label={}{style}{mark}];", Quoted(&state_label(state)));
            let mut unmarked = self.distances[id].filter(|_| on_solution[id]);
            for (mv, next) in puzzle.successors(state) {
                let Some(to) = self.states.id_of(puzzle, &next) else { continue };
                let there = self.distance_by(state, &mv, &next);
                let mark = unmarked.take_if(|here| Some(*here) == there).map_or("", |_| MARKED);
                let _ = writeln!(dot, "  {id} -> {to} [label={}{mark}];", Quoted(&move_label(&mv)));
            }
        }
        dot + "}\n"
    }
}

/// Text as a DOT string. Graphviz reads both backslash escapes and HTML entities in one.
pub(super) struct Quoted<'t>(pub &'t str);

impl Display for Quoted<'_> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        let mut lines = 1;
        for (index, character) in self.0.replace("\r\n", "\n").chars().enumerate() {
            if index > 0 && index % CHARACTERS_PER_STRING == 0 {
                f.write_str("\" + \"")?;
            }
            lines += usize::from(character == '\n');
            match character {
                _ if lines > MAX_LINES => return f.write_str("…\""),
                '"' | '\\' => write!(f, "\\{character}")?,
                '&' => f.write_str("&amp;")?,
                '\n' => f.write_str("\\n")?,
                _ if is_unprintable(character) => write!(f, "\\{}", character.escape_default())?,
                _ => f.write_char(character)?,
            }
        }
        f.write_char('"')
    }
}
