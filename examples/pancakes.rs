//! A census of every stack of 11 pancakes, in three bits a stack.
//!
//! A move flips the top of the stack. The puzzle numbers its stacks both ways, with `dense_index`
//! and `unrank`, so the census stores none of them. With `--features parallel` it uses every core.

use fewest::patterns::Ranking;
use fewest::{DenseIndex, Layering, Puzzle, Search};

const PANCAKES: usize = 11;

/// The size of each pancake, from the top down.
type Stack = [u8; PANCAKES];

struct Pancakes(Ranking);

impl Puzzle for Pancakes {
    type State = Stack;
    /// How many pancakes are flipped.
    type Move = usize;

    fn start(&self) -> Stack {
        std::array::from_fn(|place| place as u8)
    }

    fn successors(&self, stack: &Stack) -> impl IntoIterator<Item = (usize, Stack)> {
        (2..=PANCAKES).map(|count| {
            let mut flipped = *stack;
            flipped[..count].reverse();
            (count, flipped)
        })
    }

    fn is_goal(&self, stack: &Stack) -> bool {
        stack.is_sorted()
    }

    fn dense_index(&self, stack: &Stack) -> Option<DenseIndex> {
        Some(DenseIndex { index: self.0.rank(stack), count: self.0.count() })
    }

    fn unrank(&self, index: usize) -> Option<Stack> {
        self.0.unrank(index)
    }

    fn layering(&self) -> Layering {
        Layering::Reversible
    }
}

fn main() {
    let pancakes = Pancakes(Ranking::new(PANCAKES, PANCAKES).expect("11! fits a usize"));
    #[cfg(feature = "parallel")]
    let census = Search::new(&pancakes).parallel_census(0);
    #[cfg(not(feature = "parallel"))]
    let census = Search::new(&pancakes).census();

    println!("flips     stacks");
    for (flips, stacks) in census.layers().iter().enumerate() {
        println!("{flips:5} {stacks:10}");
    }
    let (stacks, farthest) = (census.state_count(), census.layers().len() - 1);
    println!("{stacks} stacks, the farthest {farthest} flips away.");
    let stats = census.stats();
    println!("It took {:.1?} and {} MiB.", stats.elapsed, stats.peak_memory.div_ceil(1 << 20));
}
