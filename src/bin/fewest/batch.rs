//! Runs many puzzles on several threads, and prints them in order.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use crate::context::Context;
use crate::error::{Error, Status};
use crate::output::{Reader, Verdict};

const TICK: Duration = Duration::from_millis(100);

type Played = Result<Verdict, Error>;

/// Calls `play` with each index below `count`.
pub fn run(
    count: usize,
    workers: usize,
    context: &Context,
    play: impl Fn(usize, &Context) -> Played + Sync,
) -> Result<Status, Error> {
    let (next, play) = (&AtomicUsize::new(0), &play);
    let (sender, receiver) = mpsc::channel();
    let status = std::thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, workers) {
            scope.spawn(move || {
                while let index = next.fetch_add(1, Ordering::Relaxed)
                    && index < count
                    && sender.send((index, play(index, &context.share(workers)))).is_ok()
                {
                }
            });
        }
        let status = print_in_order(receiver, count, context);
        // If printing ended early, nobody wants the rest.
        context.cancel.cancel();
        status
    });
    context.progress.finish();
    status
}

fn print_in_order(
    receiver: Receiver<(usize, Played)>,
    count: usize,
    context: &Context,
) -> Result<Status, Error> {
    let mut early: HashMap<usize, Played> = HashMap::new();
    let mut status = Status::Done;
    for index in 0..count {
        let mut verdict = loop {
            if let Some(played) = early.remove(&index) {
                break played?;
            }
            match receiver.recv_timeout(TICK) {
                Ok((index, played)) => _ = early.insert(index, played),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(Status::Stopped),
            }
            context.progress.count(index + early.len(), count);
        };
        verdict.note = verdict.note.map(|note| format!("puzzle {}: {note}", index + 1));
        if verdict.text.lines().count() > 1 {
            let gap = if index == 0 { "" } else { "\n" };
            verdict.text = format!("{gap}Puzzle {}\n{}", index + 1, verdict.text);
        }
        status = status.max(verdict.status);
        if context.progress.aside(|| verdict.print())? == Reader::Gone {
            break;
        }
    }
    Ok(status)
}
