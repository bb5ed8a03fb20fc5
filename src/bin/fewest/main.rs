//! The `fewest` command. `docs/command.md` is its manual.

mod answer;
mod args;
mod batch;
mod cache;
mod compare;
mod context;
mod error;
mod explore;
mod games;
mod input;
mod machine;
mod output;
mod panels;
mod progress;
mod rules;
mod solve;
mod task;
#[path = "../../run/threads.rs"]
mod threads;
mod tile_solver;
mod tiles;
mod view;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::args::{Args, Command, Job};
use crate::error::{Error, Status};
use crate::task::Task;

fn main() -> ExitCode {
    let status = run(Args::parse().command).unwrap_or_else(|error| {
        output::error(&error);
        Status::BadInput
    });
    ExitCode::from(status as u8)
}

fn run(command: Command) -> Result<Status, Error> {
    let (task, Job { game, options }) = match command {
        Command::Solve { task, job } => (Task::Solve(task), job),
        Command::Compare { job } => (Task::Compare, job),
        Command::Explore { task, job } => (Task::Explore(task), job),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "fewest", &mut script);
            output::print(&String::from_utf8_lossy(&script))?;
            return Ok(Status::Done);
        }
    };
    games::play(game, &task, options)
}
