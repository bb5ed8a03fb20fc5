//! Solves scrambles with one table, which is loaded once that is worth the time, and stored if it
//! was costly.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytesize::ByteSize;
use fewest::puzzles::twisty::{Solver, Twisty};

use super::aid::{Aid, Allowance};
use super::folder::{Folder, loading_time};
use crate::context::Context;
use crate::output;
use crate::tasks::answer::Answer;
use crate::tasks::list;
use crate::threads::lock;

/// Storing a table may add about a tenth to the time that a run has searched for.
const COSTLY_SECONDS_PER_BYTE: f64 = 10e-9;
/// A run this quick is not worth leaving a file behind for.
const MIN_COSTLY: Duration = Duration::from_secs(1);

/// Scrambles in a row share a table, until their file changes the metric or the pieces to ignore.
#[derive(Default)]
pub struct Perimeters(Mutex<Runs>);

#[derive(Default)]
struct Runs {
    /// The identity of each table that is still to come, and how many scrambles it will serve.
    expected: VecDeque<(String, usize)>,
    /// The table in use, and how many more it will serve.
    current: Option<(SharedPerimeter, usize)>,
}

impl Perimeters {
    /// Puzzles must be solved in the order that they are expected in.
    pub fn expect(&self, puzzle: &Twisty) {
        let (expected, identity) = (&mut lock(&self.0).expected, puzzle.identity());
        match expected.back_mut().filter(|(last, _)| *last == identity) {
            Some((_, length)) => *length += 1,
            None => expected.push_back((identity, 1)),
        }
    }

    pub fn solve<'v>(&self, puzzle: &'v Twisty, context: &mut Context) -> Answer<'v> {
        let Runs { expected, current } = &mut *lock(&self.0);
        if let Some((spent, _)) = current.take_if(|(_, left)| *left == 0) {
            context.wait_for(|context| spent.store(context));
        }
        let (shared, left) = current.get_or_insert_with(|| {
            let length = expected.pop_front().map_or(1, |(_, length)| length);
            (context.wait_for(|it| SharedPerimeter::new(puzzle, length, it.threads)), length)
        });
        *left -= 1;
        shared.solve(puzzle, context)
    }

    /// Stores the last table, if that is worth it.
    pub fn store(&self, context: &Context) {
        lock(&self.0).current.iter().for_each(|(shared, _)| shared.store(context));
    }
}

struct SharedPerimeter {
    solver: Aid<Arc<Solver>>,
    scrambles: usize,
    folder: Folder,
    file_name: String,
    /// The size of the stored table, unless it is missing or has proved unfit.
    stored_bytes: Mutex<Option<u64>>,
    searched: Mutex<Duration>,
}

impl SharedPerimeter {
    fn new(puzzle: &Twisty, scrambles: usize, threads: usize) -> Self {
        let (folder, file_name) = (Folder::open(), puzzle.identity() + ".perimeter");
        let stored =
            folder.find(&file_name).and_then(|path| path.metadata().ok()).map(|file| file.len());
        let empty = Solver::new(puzzle).threads(threads).expecting(scrambles);
        let solver = Aid::new(empty.into(), stored.map(loading_time).map(Allowance::time));
        Self {
            solver,
            scrambles,
            folder,
            file_name,
            stored_bytes: stored.into(),
            searched: Mutex::default(),
        }
    }

    fn solve<'v>(&self, puzzle: &'v Twisty, context: &mut Context) -> Answer<'v> {
        let load = |_, context: &Context| self.load(puzzle, context).into();
        let answer =
            self.solver.search(Allowance::default(), context, load, |solver, allowed, context| {
                let search = context.search(puzzle, allowed.budget(context));
                let Some(list) = &context.list else {
                    return Answer::new(search.run(&**solver), puzzle);
                };
                let slack = lock(list).restart();
                let print = |solution: &_| list::print(solution, puzzle, list, context);
                Answer::new(search.run(solver.listing(slack, print)), puzzle)
            });
        *lock(&self.searched) += answer.stats.elapsed;
        answer
    }

    fn load(&self, puzzle: &Twisty, context: &Context) -> Solver {
        let solver = Solver::new(puzzle).threads(context.threads).expecting(self.scrambles);
        // The rest of the memory is for the search.
        let loaded =
            self.folder.find(&self.file_name).map(|path| solver.load(path, context.memory / 8 * 7));
        if let Some(Err(error)) = loaded {
            context.progress.suspend(|| output::note(format!("{error}; rebuilding it")));
            *lock(&self.stored_bytes) = None;
        }
        solver
    }

    /// Stores the table, if it was costly and is larger than the one that is stored.
    fn store(&self, context: &Context) {
        let solver = self.solver.at_hand();
        let bytes = solver.saved_bytes() as u64;
        let costly = Duration::from_secs_f64(bytes as f64 * COSTLY_SECONDS_PER_BYTE);
        if bytes <= lock(&self.stored_bytes).unwrap_or(0)
            || *lock(&self.searched) < costly.max(MIN_COSTLY)
            || context.cancel.is_cancelled()
        {
            return;
        }
        let stored = self.folder.store(&self.file_name, |path| solver.save(path));
        context.progress.suspend(|| match stored {
            Ok(path) => output::note(format!(
                "{} keeps a table of {} for the next run",
                path.display(),
                ByteSize(bytes)
            )),
            Err(problem) => output::warning(format!("the table cannot be cached: {problem}")),
        });
    }
}
