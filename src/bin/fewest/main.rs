//! The `fewest` command. `docs/command.md` is its manual.
//!
//! The arguments become a [`Request`]. A module of [`games`] reads its puzzles, and one of [`tasks`]
//! works on each, under a [`context`] that holds the limits. A search gives an *answer*, which is
//! printed as a *verdict*. All input is checked before the first search begins.
//!
//! Read `games/jump.rs` first, and then `tasks/mod.rs`.

mod advice;
mod args;
mod context;
mod error;
mod games;
mod input;
mod machine;
mod output;
mod request;
mod signals;
mod strategy;
mod tasks;
#[path = "../../run/threads.rs"]
mod threads;
mod view;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::args::{Args, Command, Job};
use crate::error::{Error, Status};
use crate::request::{Request, Task};

fn main() -> ExitCode {
    let status = run(Args::parse().command).unwrap_or_else(|error| {
        output::error(&error);
        Status::BadInput
    });
    signals::die_if_interrupted();
    ExitCode::from(status as u8)
}

fn run(command: Command) -> Result<Status, Error> {
    let (task, Job { game, options }) = match command {
        Command::Solve { task, job } => (Task::Solve(task), job),
        Command::Compare { task, job } => (Task::Compare(task), job),
        Command::Explore { task, job } => (Task::Explore(task), job),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "fewest", &mut script);
            output::print(&String::from_utf8_lossy(&script))?;
            return Ok(Status::Done);
        }
    };
    let request = Request { task, game, options };
    request.check()?;
    games::play(&request)
}
