//! Comparing strategies on many instances. It needs the feature `experiment`.
//!
//! ```
//! use fewest::analysis::experiment::{Experiment, Plot, scramble};
//! use fewest::{Bfs, Budget, IdaStar};
//!
//! let knight = fewest::unweighted(
//!     (0_i32, 0_i32),
//!     |&(x, y)| [(1, 2), (2, 1), (-1, 2), (-2, 1)].map(|(a, b)| [(x + a, y + b), (x - a, y - b)]).concat(),
//!     |&at| at == (0, 0),
//! );
//! let starts = (0..20).map(|seed| scramble(&knight, (0, 0), 5, seed));
//! let results = Experiment::on_starts(&knight, starts)
//!     .budget(Budget::new().nodes(100_000))
//!     .strategy(Bfs)
//!     .strategy(IdaStar)
//!     .run();
//!
//! let summary = results.summary();
//! println!("{summary}");
//! assert!(summary.tallies.iter().all(|tally| tally.solved == 20) && summary.disputed.is_empty());
//! assert!(results.plot(Plot::ALL).starts_with("<svg"));
//! ```
//!
//! [`Experiment`] is only the loop. A loop of your own can make a [`Run`] of any report, write it
//! with [`Csv`], and collect the runs into [`Results`].

mod csv;
mod plot;
mod results;
mod runner;
mod scramble;
mod summary;
mod summary_text;

pub use self::csv::Csv;
pub use super::run::{Ending, Label, Run};
pub use plot::Plot;
pub use results::Results;
pub use runner::{CsvError, Experiment, Status, Trial};
pub use scramble::scramble;
pub use summary::{CostRatio, Figures, Summary, Tally, UnfitBaseline};
