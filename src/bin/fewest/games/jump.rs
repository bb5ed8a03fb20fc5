//! Jump lines.

use fewest::puzzles::ParseError;
use fewest::puzzles::jump::JumpLine;

use crate::args::games::Jump;
use crate::context::Context;
use crate::error::{Error, Status};
use crate::input::{self, Input};
use crate::output::Verdict;
use crate::request::Request;
use crate::tasks::{self, list, solve};

pub fn play(args: &Jump, request: &Request) -> Result<Status, Error> {
    let Some(path) = &args.file else {
        return tasks::run_on_one(&from_arguments(&args.numbers)?, request, run);
    };
    let input = Input::read(path, input::MAX_LINE_BYTES)?;
    let explain = |error| input.error(error, None);
    if request.is_batch() {
        let lines = JumpLine::batch(&input.text).map(|line| line.map_err(explain));
        return tasks::run_on_batch(&input, lines, request, run);
    }
    let line: JumpLine = input.text.parse().map_err(explain)?;
    // The search can use the memory.
    drop(input);
    tasks::run_on_one(&line, request, run)
}

/// A line has no lower bound, and all its states fit in memory, so it is listed best first.
fn run(line: &JumpLine, context: &Context) -> Result<Verdict, Error> {
    let Some(list) = &context.list else { return tasks::run(line, line, context) };
    let mut only_the_best = context.clone();
    only_the_best.list = None;
    let budget = context.budget(context.time_left());
    let mut answer = solve::search(line, line, budget, None, &only_the_best);
    list::best_first(line, line, &mut answer, list, context);
    solve::verdict(answer, context)
}

fn from_arguments(arguments: &[String]) -> Result<JumpLine, Error> {
    // No argument may vanish: on one line there are no titles, and these would be comments.
    let is_lost = |argument: &String| {
        argument.trim().is_empty() || argument.contains('#') || argument.contains("//")
    };
    if let Some(index) = arguments.iter().position(is_lost) {
        return Err(Error::NotANumber { place: index + 1, argument: arguments[index].clone() });
    }
    let arguments = Vec::from_iter(arguments.iter().map(|word| word.replace(['\n', '\r'], " ")));
    arguments.join(" ").parse().map_err(|source: ParseError| {
        let mut end = 0;
        let before = arguments.iter().take_while(|argument| {
            end += argument.chars().count() + 1;
            end < source.column
        });
        let hint = input::is_one_file(&arguments).then_some("--file reads the list from a file");
        Error::Argument { name: format!("argument {}", before.count() + 1), source, hint }
    })
}
