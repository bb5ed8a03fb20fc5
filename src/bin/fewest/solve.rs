//! `fewest solve`.

use std::fmt::Display;
use std::time::Duration;

use console::style;
use fewest::{ParallelIdaStar, Solution, StrategyKind};

use crate::answer::Answer;
use crate::context::Context;
use crate::output::{Verdict, counted};
use crate::panels::side_by_side;
use crate::view::{Playable, View};

pub fn search<P: Playable>(
    puzzle: &P,
    strategy: StrategyKind,
    time: Option<Duration>,
    context: &Context,
) -> Answer<P::State, P::Move> {
    let search = context.search(puzzle, time);
    Answer::from(&match strategy {
        // BFS would not see a proof by parity, and search on until its memory ran out.
        _ if puzzle.lower_bound(&puzzle.start()).is_none() => search.run(StrategyKind::AStar),
        StrategyKind::IdaStar if context.threads > 1 => {
            search.run(ParallelIdaStar::default().threads(context.threads))
        }
        _ => search.run(strategy),
    })
}

pub fn verdict<S, M: Display>(
    answer: &Answer<S, M>,
    view: &impl View<S>,
    context: &Context,
) -> Verdict {
    if context.options.json {
        return Verdict::json(answer.status(), &answer.json(view));
    }
    let (headline, solution) = (answer.headline(context.options.limit), answer.solution());
    let text = if context.is_batch {
        let moves = solution.iter().flat_map(|solution| solution.moves());
        let moves = String::from_iter(moves.map(|mv| format!(" {mv}")));
        format!("{headline}{}{moves}\n", if moves.is_empty() { "" } else { ":" })
    } else {
        let boards = solution.map(|solution| side_by_side(&panels(solution, view)));
        let expanded = counted(answer.stats.expanded, "state");
        let work = style(format!("Expanded {expanded} in {:.1?}.", answer.stats.elapsed)).dim();
        format!("{}{} {work}\n", boards.unwrap_or_default(), style(headline + ".").bold())
    };
    Verdict::new(answer.status(), text)
}

fn panels<S, M: Display>(solution: &Solution<S, M>, view: &impl View<S>) -> Vec<Vec<String>> {
    let panel = |caption: String, state, before| {
        [vec![style(caption).cyan().to_string()], view.draw(state, before)].concat()
    };
    let states = solution.states();
    let steps = (1..).zip(solution.moves()).zip(states.windows(2));
    let steps =
        steps.map(|((count, mv), pair)| panel(format!("{count}. {mv}"), &pair[1], &pair[0]));
    [panel("start".into(), &states[0], &states[0])].into_iter().chain(steps).collect()
}
