//! Any puzzle as one type. It is slower, which a trace hides, and spares compiling every strategy
//! a second time for each puzzle.

use std::any::Any;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use fewest::{Cost, DenseIndex, Layering, Puzzle};
use serde_json::Value;

use crate::view::{Playable, View};

/// A state or a move of some puzzle.
#[derive(Clone)]
pub struct Item(Arc<dyn Contents>);

trait Contents: Any + Send + Sync {
    fn equals(&self, other: &Item) -> bool;
    fn hash_into(&self, hasher: &mut dyn Hasher);
}

impl<T: Any + Send + Sync + Eq + Hash> Contents for T {
    fn equals(&self, other: &Item) -> bool {
        self == other.get::<T>()
    }

    fn hash_into(&self, mut hasher: &mut dyn Hasher) {
        self.hash(&mut hasher);
    }
}

impl Item {
    fn new(contents: impl Contents) -> Self {
        Self(Arc::new(contents))
    }

    fn get<T: Any>(&self) -> &T {
        (&*self.0 as &dyn Any).downcast_ref().expect("an item stays with its puzzle")
    }
}

impl PartialEq for Item {
    fn eq(&self, other: &Self) -> bool {
        (*self.0).equals(other)
    }
}

impl Eq for Item {}

impl Hash for Item {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (*self.0).hash_into(hasher);
    }
}

/// [`Puzzle`], as far as the command's puzzles use it, in a form that can be a trait object.
pub trait AnyPuzzle: Sync {
    fn first(&self) -> Item;
    fn after(&self, state: &Item) -> Vec<(Item, Item)>;
    fn before(&self, state: &Item) -> Option<Vec<(Item, Item)>>;
    fn is_end(&self, state: &Item) -> bool;
    fn ends(&self) -> Option<Vec<Item>>;
    fn bound(&self, state: &Item) -> Option<Cost>;
    fn hunch(&self, state: &Item) -> Option<Cost>;
    fn index(&self, state: &Item) -> Option<DenseIndex>;
    fn image(&self, state: &Item) -> Option<Item>;
    fn layers(&self) -> Layering;
    fn has_rule(&self) -> bool;
    fn rule(&self, run: u32, mv: &Item) -> Option<u32>;
    fn bytes(&self, state: &Item) -> usize;
}

fn steps(steps: impl IntoIterator<Item = (impl Contents, impl Contents)>) -> Vec<(Item, Item)> {
    steps.into_iter().map(|(mv, state)| (Item::new(mv), Item::new(state))).collect()
}

impl<P: Playable> AnyPuzzle for P {
    fn first(&self) -> Item {
        Item::new(self.start())
    }
    fn after(&self, state: &Item) -> Vec<(Item, Item)> {
        steps(self.successors(state.get()))
    }
    fn before(&self, state: &Item) -> Option<Vec<(Item, Item)>> {
        self.predecessors(state.get()).map(steps)
    }
    fn is_end(&self, state: &Item) -> bool {
        self.is_goal(state.get())
    }
    fn ends(&self) -> Option<Vec<Item>> {
        Some(self.goals()?.into_iter().map(Item::new).collect())
    }
    fn bound(&self, state: &Item) -> Option<Cost> {
        self.lower_bound(state.get())
    }
    fn hunch(&self, state: &Item) -> Option<Cost> {
        self.guess(state.get())
    }
    fn index(&self, state: &Item) -> Option<DenseIndex> {
        self.dense_index(state.get())
    }
    fn image(&self, state: &Item) -> Option<Item> {
        self.representative(state.get()).map(Item::new)
    }
    fn layers(&self) -> Layering {
        self.layering()
    }
    fn has_rule(&self) -> bool {
        self.move_pruning().is_some()
    }
    fn rule(&self, run: u32, mv: &Item) -> Option<u32> {
        self.move_pruning()?(run, mv.get())
    }
    fn bytes(&self, state: &Item) -> usize {
        size_of::<([usize; 4], P::State)>() + self.heap_bytes(state.get())
    }
}

pub struct Erased<'p>(pub &'p dyn AnyPuzzle);

impl Puzzle for Erased<'_> {
    type State = Item;
    type Move = Item;

    fn start(&self) -> Item {
        self.0.first()
    }
    fn successors(&self, state: &Item) -> impl IntoIterator<Item = (Item, Item)> {
        self.0.after(state)
    }
    fn predecessors(&self, state: &Item) -> Option<impl IntoIterator<Item = (Item, Item)>> {
        self.0.before(state)
    }
    fn is_goal(&self, state: &Item) -> bool {
        self.0.is_end(state)
    }
    fn goals(&self) -> Option<impl IntoIterator<Item = Item>> {
        self.0.ends()
    }
    fn lower_bound(&self, state: &Item) -> Option<Cost> {
        self.0.bound(state)
    }
    fn guess(&self, state: &Item) -> Option<Cost> {
        self.0.hunch(state)
    }
    fn dense_index(&self, state: &Item) -> Option<DenseIndex> {
        self.0.index(state)
    }
    fn representative(&self, state: &Item) -> Option<Item> {
        self.0.image(state)
    }
    fn layering(&self) -> Layering {
        self.0.layers()
    }
    fn move_pruning(&self) -> Option<impl Fn(u32, &Item) -> Option<u32>> {
        self.0.has_rule().then_some(|run, mv: &Item| self.0.rule(run, mv))
    }
    fn heap_bytes(&self, state: &Item) -> usize {
        self.0.bytes(state)
    }
}

pub struct ErasedView<'v, S, M>(pub &'v dyn View<S, M>);

impl<S: Any, M: Any> View<Item, Item> for ErasedView<'_, S, M> {
    fn draw(&self, state: &Item, before: &Item) -> Vec<String> {
        self.0.draw(state.get(), before.get())
    }
    fn label(&self, state: &Item) -> String {
        self.0.label(state.get())
    }
    fn json(&self, state: &Item) -> Value {
        self.0.json(state.get())
    }
    fn name(&self, mv: &Item) -> String {
        self.0.name(mv.get())
    }
}
