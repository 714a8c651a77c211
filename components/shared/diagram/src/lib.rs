//! Places the boxes of a diagram in layers, and routes the arrows between them.

use dagre::graph::{Graph, GraphOptions};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel};
use serde::{Deserialize, Serialize};

const MOST_BOXES: usize = 40;
const MOST_ARROWS: usize = 120;
const BETWEEN_BOXES: f64 = 18.0;
const BETWEEN_LAYERS: f64 = 36.0;
const BETWEEN_ARROWS: f64 = 10.0;
const MARGIN: f64 = 6.0;

#[derive(Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Diagram {
    /// The width and the height of each.
    pub boxes: Vec<[u16; 2]>,
    /// The places in `boxes` of each one's start and end.
    pub arrows: Vec<[usize; 2]>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Layout {
    /// The middle of each box.
    pub boxes: Vec<[f64; 2]>,
    /// The points that each arrow goes through.
    pub arrows: Vec<Vec<[f64; 2]>>,
}

impl Diagram {
    /// Arrows point down where they can.
    pub fn lay_out(&self) -> Result<Layout, String> {
        self.check()?;
        let mut graph =
            Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: true });
        for (place, [width, height]) in self.boxes.iter().enumerate() {
            let label =
                NodeLabel { width: (*width).into(), height: (*height).into(), ..NodeLabel::default() };
            graph.set_node(place.to_string(), Some(label));
        }
        for [from, to] in &self.arrows {
            graph.set_edge(from.to_string(), to.to_string(), Some(EdgeLabel::default()), None);
        }
        let options = LayoutOptions {
            nodesep: BETWEEN_BOXES,
            ranksep: BETWEEN_LAYERS,
            edgesep: BETWEEN_ARROWS,
            marginx: MARGIN,
            marginy: MARGIN,
            // Where it makes no difference to the arrows, the boxes keep their order.
            tie_keep_first: true,
            ..LayoutOptions::default()
        };
        dagre::layout(&mut graph, Some(options));

        let middle = |place: usize| {
            let label = graph.node(&place.to_string())?;
            Some([label.x?, label.y?])
        };
        let route = |[from, to]: &[usize; 2]| {
            let label = graph.edge(&from.to_string(), &to.to_string(), None);
            label.iter().flat_map(|label| &label.points).map(|point| [point.x, point.y]).collect()
        };
        Ok(Layout {
            boxes: (0..self.boxes.len()).map(|place| middle(place).unwrap_or_default()).collect(),
            arrows: self.arrows.iter().map(route).collect(),
        })
    }

    fn check(&self) -> Result<(), String> {
        if !(1..=MOST_BOXES).contains(&self.boxes.len()) || self.arrows.len() > MOST_ARROWS {
            return Err(format!("give from 1 to {MOST_BOXES} boxes, and up to {MOST_ARROWS} arrows"));
        }
        if self.boxes.iter().flatten().any(|size| *size == 0) {
            return Err("give each box a width and a height of 1 or more".to_owned());
        }
        if self.arrows.iter().any(|[from, to]| from == to || *from.max(to) >= self.boxes.len()) {
            return Err("each arrow must join two different boxes, which count from 0".to_owned());
        }
        Ok(())
    }
}

#[test]
fn boxes_do_not_overlap_and_every_arrow_has_a_route() {
    let arrows = vec![[0, 1], [0, 2], [1, 3], [2, 3], [3, 0]];
    let layout = Diagram { boxes: vec![[100, 40]; 5], arrows }.lay_out().unwrap();
    for (place, [x, y]) in layout.boxes.iter().enumerate() {
        let is_clear =
            |[other_x, other_y]: &[f64; 2]| (x - other_x).abs() >= 100.0 || (y - other_y).abs() >= 40.0;
        assert!(layout.boxes[..place].iter().all(is_clear));
    }
    assert!(layout.arrows.iter().all(|points| points.len() >= 2));
    assert!(Diagram { boxes: vec![[1, 1]], arrows: vec![[0, 1]] }.lay_out().is_err());
}
