//! What every contender is given, and gives back.

use std::time::Instant;

#[derive(Default)]
pub struct Options {
    /// One quick pass on small inputs, as `cargo test --benches` asks for.
    pub is_trial: bool,
    pub peg_file: Option<String>,
    pub words: Vec<String>,
    /// The one contender to run, as `2 * row + side`.
    pub child: Option<usize>,
}

impl Options {
    pub fn from_arguments() -> Self {
        let mut options = Self { is_trial: true, ..Self::default() };
        let mut arguments = std::env::args().skip(1);
        while let Some(argument) = arguments.next() {
            match argument.as_str() {
                "--bench" => options.is_trial = false,
                "--pegs" => options.peg_file = arguments.next(),
                "--child" => {
                    options.child = arguments.next().and_then(|number| number.parse().ok())
                }
                _ => options.words.push(argument),
            }
        }
        options
    }

    pub fn scaled(&self, size: u64) -> u64 {
        if self.is_trial { size / 1000 } else { size }
    }
}

/// The seconds that some work took, and a number that sums up its answers.
pub struct Timed {
    pub seconds: f64,
    pub answer: u64,
}

pub fn timed(work: impl FnOnce() -> u64) -> Timed {
    let started = Instant::now();
    let answer = work();
    Timed { seconds: started.elapsed().as_secs_f64(), answer }
}
