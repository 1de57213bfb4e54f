//! Pictures of a trajectory and its residual.

use std::fmt::Write;

use maud::{Markup, html};

use super::short;
use crate::derivatives::Scheme;
use crate::equation::Equation;
use crate::kernel::grid::Axis;
use crate::linalg::largest;
use crate::objects::{Backend, FieldBatch};
use crate::residual::{EquationResidual, ResidualEvaluator};
use crate::{Result, Trajectory};

/// The most cells along a side of a picture.
const MAX_CELLS: usize = 160;
/// The colours on each side of the middle one.
const SHADES: usize = 24;

pub(super) fn section(field: &FieldBatch, equation: &Equation) -> Result<Markup> {
    let trajectory = field.trajectory(0)?;
    let mut residual = Vec::new();
    // The highest accuracy that the grid has room for, so that the picture shows the data and not the stencil.
    let accuracy = [6, 4, 2].into_iter().find(|&accuracy| {
        let scheme = Scheme {
            backend: Some(Backend::Finite),
            accuracy: Some(accuracy),
        };
        let evaluator = EquationResidual::new(equation.clone(), scheme);
        evaluator
            .plan(field)
            .and_then(|plan| plan.evaluate(&trajectory, &mut residual))
            .is_ok()
    });
    let view = View::of(&trajectory);
    Ok(html! {
        h2 { "The data" }
        p { "The first trajectory" (view.position) ". Grey samples are missing." }
        .figures {
            @for (name, plane) in trajectory.fields.iter().zip(&trajectory.planes) {
                (view.figure(plane, false, &format!("The field {name}")))
            }
            @if let Some(accuracy) = accuracy {
                @for (plane, k) in residual.chunks(trajectory.grid.points()).zip(1..) {
                    (view.figure(plane, true, &format!("Residual of equation {k}, by stencils of order {accuracy}")))
                }
            }
        }
    })
}

/// A plane through a grid: its last two axes, or x and y of three in space.
struct View {
    /// Across, then up: the name, the axis and the distance between its samples.
    sides: [(&'static str, Axis, usize); 2],
    offset: usize,
    /// Where the other axes are held, in words.
    position: String,
}

impl View {
    fn of(trajectory: &Trajectory) -> Self {
        let axes = trajectory.grid.axes();
        let side = |index: usize| {
            let stride: usize = axes[index + 1..].iter().map(|axis| axis.len).product();
            (trajectory.axes[index], axes[index], stride)
        };
        let space = usize::from(trajectory.axes[0] == "t" && axes.len() > 1);
        let up = if axes.len() - space > 1 { space + 1 } else { 0 };
        let flat = ("", Axis::bounded(1, 0.0, 1.0), 0);
        let mut view = Self {
            sides: [side(space), if up == space { flat } else { side(up) }],
            offset: 0,
            position: String::new(),
        };
        for (name, axis, stride) in (0..axes.len())
            .filter(|&index| index != space && index != up)
            .map(side)
        {
            view.offset += axis.len / 2 * stride;
            view.position += &format!(", at {name} = {}", short(axis.coordinate(axis.len / 2)));
        }
        view
    }

    /// `signed` puts zero at the middle colour.
    fn figure(&self, plane: &[f64], signed: bool, caption: &str) -> Markup {
        let offsets = self.sides.map(|(_, axis, stride)| {
            let cells = axis.len.min(MAX_CELLS);
            Vec::from_iter((0..cells).map(|cell| (2 * cell + 1) * axis.len / (2 * cells) * stride))
        });
        let row = |up: &usize| {
            Vec::from_iter(
                offsets[0]
                    .iter()
                    .map(|across| plane[self.offset + up + across]),
            )
        };
        let rows: Vec<Vec<f64>> = offsets[1].iter().rev().map(row).collect();
        let present = || {
            rows.iter()
                .flatten()
                .copied()
                .filter(|value| value.is_finite())
        };
        let (low, high) = match (
            present().min_by(f64::total_cmp),
            present().max_by(f64::total_cmp),
        ) {
            (Some(low), Some(high)) if signed => (-largest([-low, high]), largest([-low, high])),
            (Some(low), Some(high)) => (low, high),
            _ => (0.0, 0.0),
        };
        let [(across_name, across, _), (up_name, up, _)] = self.sides;
        let ends = |axis: Axis| [0, axis.len - 1].map(|index| short(axis.coordinate(index)));
        let bar = Vec::from_iter((0..=2 * SHADES).rev().map(|shade| vec![shade as f64]));
        html! {
            figure {
                svg viewBox="0 0 420 270" role="img" aria-label=(caption) {
                    (cells(&rows, low, high, [52, 10, 290, 218]))
                    (cells(&bar, 0.0, (2 * SHADES) as f64, [350, 10, 10, 218]))
                    text x="364" y="20" { (short(high)) }
                    text x="364" y="228" { (short(low)) }
                    text x="52" y="243" { (ends(across)[0]) }
                    text x="342" y="243" text-anchor="end" { (ends(across)[1]) }
                    text x="197" y="250" text-anchor="middle" { (across_name) }
                    @if !up_name.is_empty() {
                        text x="47" y="228" text-anchor="end" { (ends(up)[0]) }
                        text x="47" y="20" text-anchor="end" { (ends(up)[1]) }
                        text x="38" y="122" text-anchor="end" { (up_name) }
                    }
                }
                figcaption { (caption) }
            }
        }
    }
}

/// One path a colour, made of the runs of that colour along the rows.
fn cells(rows: &[Vec<f64>], low: f64, high: f64, [x, y, width, height]: [u16; 4]) -> Markup {
    let shade = |value: &f64| {
        let share = if high > low {
            (value - low) / (high - low)
        } else {
            0.5
        };
        value
            .is_finite()
            .then(|| ((share * (2 * SHADES) as f64).round() as usize).min(2 * SHADES))
    };
    let mut paths = vec![String::new(); 2 * SHADES + 1];
    for (down, row) in rows.iter().enumerate() {
        let mut across = 0;
        for run in row.chunk_by(|a, b| shade(a) == shade(b)) {
            if let Some(shade) = shade(&run[0]) {
                let _ = write!(paths[shade], "M{across} {down}.5h{}", run.len());
            }
            across += run.len();
        }
    }
    html! {
        rect.missing x=(x) y=(y) width=(width) height=(height) {}
        svg.cells x=(x) y=(y) width=(width) height=(height) preserveAspectRatio="none" viewBox={ "0 0 " (rows[0].len()) " " (rows.len()) } {
            @for (shade, path) in paths.iter().enumerate().filter(|(_, path)| !path.is_empty()) {
                path stroke=(colour(shade)) d=(path) {}
            }
        }
        rect.frame x=(x) y=(y) width=(width) height=(height) {}
    }
}

/// From blue through white to red.
fn colour(shade: usize) -> String {
    let end = if shade < SHADES {
        [28, 84, 160]
    } else {
        [176, 36, 44]
    };
    let [red, green, blue] =
        end.map(|level: usize| 250 - (250 - level) * shade.abs_diff(SHADES) / SHADES);
    format!("#{red:02x}{green:02x}{blue:02x}")
}
