//! Draws a search's tree with Graphviz, once its states and moves have become text.

use std::fmt::Write;

use super::{MOST_NODES, TreeNode};
use crate::analysis::dot::Quoted;
use crate::model::{Cost, Cut, Distance};

const HEADER: &str = "digraph search {
  ordering=out; nodesep=0.15; ranksep=0.25; fontname=sans;
  node [shape=box, style=rounded, fontname=monospace, fontsize=11, height=0.3, width=0.4];
  edge [fontname=monospace, fontsize=11, arrowsize=0.6];
";

/// With `thresholds`, each pass gets a box of its own. `marks` has more attributes for each node.
#[inline]
pub(super) fn to_dot(
    nodes: &[TreeNode<String, String>],
    marks: &[&str],
    thresholds: Option<&[Cost]>,
    is_cut_short: bool,
) -> String {
    let (mut dot, mut at) = (String::from(HEADER), 0);
    for pass in nodes.chunk_by(|a, b| thresholds.is_none() || a.pass == b.pass) {
        dot += &match pass[0].pass.checked_sub(1).zip(thresholds) {
            None => "  subgraph {\n".into(),
            Some((number, thresholds)) => {
                let caption = match thresholds[number] {
                    Cost::MAX => "no threshold".into(),
                    threshold => format!("threshold {threshold}"),
                };
                format!("  subgraph cluster_{number} {{ color=gray; label=\"{caption}\";\n")
            }
        };
        for node in pass {
            let (label, mark) = (node.label(), marks[at]);
            dot += &format!("    {at} [label={}{}{mark}];\n", Quoted(&label), node.style());
            if let Some((parent, mv)) = &node.parent {
                let label = format!(" {mv}");
                dot += &format!("    {parent} -> {at} [label={}{mark}];\n", Quoted(&label));
            }
            at += 1;
        }
        dot += "  }\n";
    }
    if is_cut_short {
        dot += &format!("  label=\"cut short after {MOST_NODES} nodes\";\n");
    }
    dot + "}\n"
}

impl TreeNode<String, String> {
    #[inline]
    fn label(&self) -> String {
        let mut label =
            self.number.map(|number| format!("#{number}\n")).unwrap_or_default() + &self.state;
        if let Some(Distance { cost, .. }) = self.distance {
            let bound = self.bound.map(|bound| format!(" h={bound}")).unwrap_or_default();
            let _ = write!(label, "\ng={cost}{bound}");
        }
        label += match self.cut {
            None => "",
            Some(Cut::OverLimit) => "\nover limit",
            Some(Cut::DeadEnd) => "\ndead end",
            Some(Cut::Duplicate) => "\nduplicate",
            Some(Cut::Cycle) => "\ncycle",
        };
        label
    }

    fn style(&self) -> &'static str {
        match self.cut {
            Some(_) => ", color=gray, fontcolor=gray40, style=\"rounded,dashed\"",
            None if self.is_goal => ", peripheries=2",
            None => "",
        }
    }
}
