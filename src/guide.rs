//! The manual, from the `docs` folder.

#![allow(clippy::needless_doctest_main, reason = "each example is a whole program, to be pasted")]

/// Of two definitions of a link the first counts, so these replace those that name files.
macro_rules! page {
    ($name:ident, $text:expr) => {
        /// [recipes]: crate::guide::recipes
        /// [glossary]: crate::guide::glossary
        /// [writing-a-puzzle]: crate::guide::writing_a_puzzle
        /// [mistakes]: crate::guide::mistakes
        /// [from-pathfinding]: crate::guide::from_pathfinding
        /// [backtracking]: crate::guide::backtracking
        /// [strategies]: crate::guide::strategies
        /// [pattern-databases]: crate::guide::pattern_databases
        /// [analysis]: crate::analysis
        /// [experiments]: crate::analysis
        /// [games]: crate::guide::games
        /// [twisty]: crate::guide::twisty
        /// [command]: crate::guide::command
        /// [formats]: crate::guide::formats
        /// [performance]: crate::guide::performance
        ///
        #[doc = $text]
        pub mod $name {}
    };
}

page!(recipes, include_str!("../docs/recipes.md"));
page!(glossary, include_str!("../docs/glossary.md"));
page!(writing_a_puzzle, include_str!("../docs/writing-a-puzzle.md"));
page!(mistakes, include_str!("../docs/mistakes.md"));
page!(from_pathfinding, include_str!("../docs/from-pathfinding.md"));
page!(strategies, include_str!("../docs/strategies.md"));
page!(backtracking, include_str!("../docs/backtracking.md"));
page!(pattern_databases, include_str!("../docs/pattern-databases.md"));
// Rustdoc does not copy pictures, so this page's is hidden.
page!(
    games,
    concat!(include_str!("../docs/games.md"), "\n<style>.docblock img{display:none}</style>")
);
page!(twisty, include_str!("../docs/twisty.md"));
page!(command, include_str!("../docs/command.md"));
page!(formats, include_str!("../docs/formats.md"));
page!(performance, include_str!("../docs/performance.md"));

// These have pictures or link to source files, so only their code is taken, to be tested.
#[cfg(doctest)]
page!(readme, include_str!("../README.md"));
#[cfg(doctest)]
page!(analysis, include_str!("../docs/analysis.md"));
#[cfg(doctest)]
page!(design, include_str!("../docs/design.md"));
#[cfg(all(doctest, feature = "experiment"))]
page!(experiments, include_str!("../docs/experiments.md"));
