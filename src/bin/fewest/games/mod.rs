//! Reads the puzzles of each kind, and hands them to the task.

mod aid;
mod folder;
mod jump;
mod pegs;
mod perimeter;
mod tiles;
mod twisty;

use crate::args::Explore;
use crate::args::games::Game;
use crate::error::{Error, Status};
use crate::output;
use crate::request::{Request, Task};

pub fn play(request: &Request) -> Result<Status, Error> {
    if matches!(request.task, Task::Explore(Explore { symmetry: true, .. }))
        && !matches!(request.game, Game::Pegs(_))
    {
        output::note("only peg boards have symmetries, so every state counts");
    }
    match &request.game {
        Game::Jump(args) => jump::play(args, request),
        Game::Pegs(args) => pegs::play(args, request),
        Game::Tiles(args) => tiles::play(args, request),
        Game::Twisty(args) => twisty::play(args, request),
    }
}
