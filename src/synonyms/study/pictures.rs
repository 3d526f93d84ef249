//! Curves and histograms as SVG.

use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use super::curve::Curve;
use crate::synonyms::graph::{Graph, PropertyId};
use crate::{Error, Result};

const FONT: &str = "sans-serif";
const BINS: usize = 50;
const NEAREST_NAMED: usize = 3;

type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
type Drawing<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

/// Precision over recall, a line for each named curve.
pub fn draw_curves(curves: &[(String, Curve)]) -> Result<String> {
    // The room to the right is for the legend.
    picture("Precision and recall", [("recall", 0.0, 1.0), ("precision", 0.0, 1.02)], 200, |chart| {
        let mut legend = Vec::new();
        for (number, (name, curve)) in curves.iter().enumerate() {
            let mut points: Vec<_> = curve.points().collect();
            points.dedup_by_key(|(recall, _)| *recall);
            let colour = Palette99::pick(if number < 2 { number } else { number + 1 }).to_rgba();
            chart.draw_series(LineSeries::new(points, colour.stroke_width(2)))?;
            legend.push((name.clone(), colour));
        }
        Ok((legend, (710, 60)))
    })
}

/// How a property's distances to the others are spread, with the nearest ones named.
pub fn draw_histogram(graph: &Graph, iri: &str, mut distances: Vec<(PropertyId, f32)>) -> Result<String> {
    distances.sort_by(|a, b| a.1.total_cmp(&b.1));
    let end = distances.last().map_or(0.0, |&(_, farthest)| f64::from(farthest)).max(1e-6) * 1.02;
    let (width, mut counts) = (end / BINS as f64, [0.0; BINS]);
    distances.iter().for_each(|&(_, distance)| counts[(f64::from(distance) / width) as usize] += 1.0);
    let top = counts.into_iter().fold(1.0, f64::max) * 1.25;
    picture(iri, [("distance", 0.0, end), ("properties", 0.0, top)], 20, |chart| {
        let bar = |(bin, count): (usize, f64)| [(bin as f64 * width, 0.0), ((bin as f64 + 0.9) * width, count)];
        let bars = counts.into_iter().enumerate().filter(|&(_, count)| count > 0.0);
        chart.draw_series(bars.map(|bin| Rectangle::new(bar(bin), RGBColor(150, 160, 175).filled())))?;
        let mut legend = Vec::new();
        for (&(id, distance), colour) in distances.iter().zip([0, 1, 3].map(Palette99::pick)).take(NEAREST_NAMED) {
            chart.draw_series([TriangleMarker::new((distance.into(), top * 0.04), 6, colour.filled())])?;
            legend.push((format!("{distance:.2}  {}", graph[id].iri), colour.to_rgba()));
        }
        Ok((legend, (90, 55)))
    })
}

/// Each axis is its title and its two ends. `plot` draws, and returns a legend with its place.
fn picture(
    title: &str,
    [x, y]: [(&str, f64, f64); 2],
    right_margin: u32,
    plot: impl FnOnce(&mut Chart) -> Drawing<(Vec<(String, RGBAColor)>, (i32, i32))>,
) -> Result<String> {
    // XML has no way to write these.
    let printable = |text: &str| text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    let mut svg = String::new();
    let draw = |svg: &mut String| -> Drawing {
        let page = SVGBackend::with_string(svg, (900, 520)).into_drawing_area();
        page.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&page)
            .caption(printable(title), (FONT, 20))
            .margin(12)
            .margin_right(right_margin)
            .x_label_area_size(45)
            .y_label_area_size(60)
            .build_cartesian_2d(x.1..x.2, y.1..y.2)?;
        chart.configure_mesh().max_light_lines(0).label_style((FONT, 16)).x_desc(x.0).y_desc(y.0).draw()?;
        let (legend, (left, top)) = plot(&mut chart)?;
        for ((name, colour), top) in legend.into_iter().zip((top..).step_by(20)) {
            page.draw(&Rectangle::new([(left, top), (left + 12, top + 12)], colour.filled()))?;
            page.draw(&Text::new(printable(&name), (left + 18, top), (FONT, 16)))?;
        }
        page.present()
    };
    draw(&mut svg).map_err(|error| Error::Invalid(format!("cannot draw the picture: {error}")))?;
    Ok(svg)
}
