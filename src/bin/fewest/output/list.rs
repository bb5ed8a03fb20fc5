//! The solutions that `--count` and `--slack` ask for, each printed as it is found.

use std::io::{self, Write};
use std::ops::{ControlFlow, RangeInclusive};

use fewest::Cost;
use serde::Serialize;
use serde_json::json;

use super::{Reader, counted, heading, stream};
use crate::error::Error;

/// The list of one puzzle.
pub struct List {
    /// How many are wanted at most.
    count: u64,
    slack: Cost,
    is_json: bool,
    /// What is to be printed before the first solution.
    heading: Option<String>,
    /// How many the current search has given, and how many have been printed.
    given: u64,
    printed: u64,
    costs: Option<RangeInclusive<Cost>>,
    failure: Option<Error>,
}

impl List {
    /// In a batch, the puzzle has a `number`, and perhaps a `name`.
    pub fn new(
        count: Option<u64>,
        slack: Cost,
        is_json: bool,
        number: Option<usize>,
        name: Option<&str>,
    ) -> Self {
        let heading = match name {
            Some(name) if is_json => format!(r#"{{"name":{},"solutions":["#, json!(name)),
            None if is_json => r#"{"solutions":["#.into(),
            _ => number.map(|number| heading(number, name)).unwrap_or_default(),
        };
        let (given, printed, costs, failure) = Default::default();
        let (count, heading) = (count.unwrap_or(u64::MAX), Some(heading));
        Self { count, slack, is_json, heading, given, printed, costs, failure }
    }

    /// Readies it for a search, and gives that its slack. A search that begins again gives the same
    /// solutions again, which are not printed twice.
    pub fn restart(&mut self) -> Cost {
        self.given = 0;
        self.slack
    }

    /// It breaks off at the first solution too many, which shows that the list is not complete.
    pub fn add(&mut self, cost: Cost, moves: Vec<String>) -> ControlFlow<()> {
        self.given += 1;
        if self.given <= self.printed {
            return ControlFlow::Continue(());
        } else if self.is_full() {
            return ControlFlow::Break(());
        }
        let written = stream(|out| {
            self.begin(out)?;
            if self.is_json {
                let comma = if self.printed == 0 { "" } else { "," };
                write!(out, "{comma}{}", json!({ "cost": cost, "moves": moves }))
            } else {
                let gap = if moves.is_empty() { "" } else { "  " };
                writeln!(out, "{}{gap}({})", moves.join(" "), counted(cost, "move"))
            }
        });
        self.printed += 1;
        self.costs = Some(self.costs.as_ref().map_or(cost, |costs| *costs.start())..=cost);
        match written {
            Ok(Reader::Present) => ControlFlow::Continue(()),
            failed => {
                self.failure = failed.err();
                ControlFlow::Break(())
            }
        }
    }

    fn begin(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.heading.take().map_or(Ok(()), |heading| out.write_all(heading.as_bytes()))
    }

    pub fn is_full(&self) -> bool {
        self.printed == self.count
    }

    /// Closes the JSON object that the heading opened, with the fields of `answer`.
    pub fn close_json(
        out: &mut dyn Write,
        is_complete: bool,
        answer: impl Serialize,
    ) -> io::Result<()> {
        let object = serde_json::to_string(&answer)?;
        writeln!(out, r#"],"complete":{is_complete},{}"#, object.trim_start_matches('{'))
    }

    /// Ends the printing. Gives what has been listed, such as `20 solutions of 11 moves`, if anything.
    pub fn finish(&mut self) -> Result<Option<String>, Error> {
        self.failure.take().map_or_else(|| stream(|out| self.begin(out)), Err)?;
        Ok(self.costs.clone().map(|costs| {
            let (least, most) = costs.into_inner();
            let from = if least < most { format!("{least} to ") } else { String::new() };
            format!("{} of {from}{}", counted(self.printed, "solution"), counted(most, "move"))
        }))
    }
}
