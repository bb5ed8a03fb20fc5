//! What else the user could try, when a search is slow or stopped.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::request::{Request, Task};
use crate::strategy::Name;

pub const TOO_DEEP: &str = "--limit keeps a depth-first search from going so deep";
/// Every puzzle here has goals and predecessors. A jump line makes a table of them when asked.
pub const NO_WAY_BACK: &str = "bidirectional needs the moves into each state, \
                               and the system refused the memory for a table of them";
pub const ONLY_TIES_LEFT: &str = "--any-optimal accepts any shortest solution, such as this one";
const EQUALLY_LONG: &str = "with jumps only, all solutions are equally long, \
                            and --any-optimal finds one far sooner than the canonical one";
const ANYTIME: &str = "--strategy anytime finds a solution early, and shortens it as time allows";
const ANYTIME_OR_ANY: &str = "--strategy anytime finds a solution early, and shortens it as time \
                              allows; --any-optimal ends it at the first that is proved shortest";
const SMALLER: &str = "each further move takes several times as long: more --max-memory lets the table \
                       reach further, and --moves or --omit makes the puzzle smaller";
const PERIMETER: &str = "--strategy perimeter, the default, is far quicker on a twisty puzzle";

/// A run gets one piece of this advice at most.
pub struct Advice {
    /// What suits the task, and how long a search runs before it is said.
    suited: Option<(&'static str, Duration)>,
    is_given: AtomicBool,
}

impl Advice {
    pub fn new(request: &Request) -> Self {
        let suited = match (&request.task, request.manner().any_optimal) {
            (Task::Compare(_) | Task::Explore(_), _) => None,
            _ if request.strategy() == Name::Perimeter => Some((SMALLER, 10)),
            _ if request.is_twisty() => Some((PERIMETER, 10)).filter(|_| !request.is_traced()),
            _ if request.is_listing() => None,
            _ if request.strategy() == Name::Backtrack => Some((ANYTIME, 10)),
            (_, false) if request.is_solitaire() => Some((EQUALLY_LONG, 2)),
            _ if request.strategy() == Name::ANYTIME => None,
            (_, false) => Some((ANYTIME_OR_ANY, 10)),
            (_, true) => Some((ANYTIME, 10)),
        };
        let suited = suited.map(|(text, seconds)| (text, Duration::from_secs(seconds)));
        Self { suited, is_given: AtomicBool::new(false) }
    }

    pub fn after(&self, searched: Duration) -> Option<&'static str> {
        self.once(self.suited.filter(|&(_, patience)| searched > patience)?.0)
    }

    pub fn when_stopped(&self) -> Option<&'static str> {
        self.after(Duration::MAX)
    }

    /// `text`, unless advice has been given.
    pub fn once(&self, text: &'static str) -> Option<&'static str> {
        (!self.is_given.swap(true, Ordering::Relaxed)).then_some(text)
    }
}
