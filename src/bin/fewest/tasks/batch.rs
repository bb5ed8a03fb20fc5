//! Runs many puzzles on several threads, and prints them in order.

use std::collections::HashMap;
use std::sync::Mutex;

use crate::context::Context;
use crate::error::{Error, Status};
use crate::output::{Reader, Verdict, heading};
use crate::request::Task;
use crate::strategy::Name;
use crate::threads;

type Played = Result<Verdict, Error>;

/// Calls `play` with each of the `count` puzzles.
pub fn run<T>(
    puzzles: impl Iterator<Item = T> + Send,
    count: usize,
    context: &Context,
    play: impl Fn(T, &Context) -> Played + Sync,
) -> Result<Status, Error> {
    // A comparison needs the cores to itself, a census all the memory, and a perimeter both. A list
    // is printed as it is found.
    let request = context.request;
    let is_shared_out = matches!(request.task, Task::Solve(_))
        && request.strategy() != Name::Perimeter
        && !request.is_listing();
    let workers = if is_shared_out { context.threads.min(count) } else { 1 };
    let queue = Mutex::new(Queue::default());
    let lock = || threads::lock(&queue);
    let show_count = || {
        let queue = lock();
        context.progress.count(queue.printed + queue.waiting.len(), count);
    };
    let _ = threads::for_each(
        puzzles.enumerate(),
        workers,
        || Ok(()),
        |(index, puzzle), _| {
            let played = play(puzzle, &context.share(index + 1, workers, &show_count));
            let mut queue = lock();
            // Puzzles end in any order, and are printed in that of the input.
            queue.waiting.insert(index, played);
            if queue.ending.is_none() {
                queue.ending = match queue.print_ready(context) {
                    Ok(Reader::Present) => return Ok(()),
                    ending => Some(ending),
                };
                // Nobody wants the rest.
                context.cancel.cancel();
            }
            Err(())
        },
    );
    let mut queue = lock();
    queue.ending.take().transpose().map(|_| queue.status)
}

/// Verdicts on their way out.
#[derive(Default)]
struct Queue {
    waiting: HashMap<usize, Played>,
    printed: usize,
    status: Status,
    /// Why printing ended early, if it did.
    ending: Option<Result<Reader, Error>>,
}

impl Queue {
    /// Prints the verdicts whose turn has come.
    fn print_ready(&mut self, context: &Context) -> Result<Reader, Error> {
        while let Some(played) = self.waiting.remove(&self.printed) {
            let mut verdict = played?;
            self.printed += 1;
            let number = self.printed;
            verdict.note = verdict.note.map(|note| format!("puzzle {number}: {note}"));
            if verdict.text.lines().count() > 1 {
                verdict.text.insert_str(0, &heading(number, verdict.name.as_deref()));
            } else if let Some(name) = verdict.name.as_ref().filter(|_| !verdict.text.is_empty()) {
                verdict.text = format!("{name}: {}", verdict.text);
            }
            self.status = self.status.max(verdict.status);
            if context.progress.suspend(|| verdict.print())? == Reader::Gone {
                return Ok(Reader::Gone);
            }
        }
        Ok(Reader::Present)
    }
}
