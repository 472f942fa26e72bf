//! Writing a scene as SVG.

use std::fmt::{self, Display, Formatter};

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::scene::{Anchor, DASHES, Kind, Marks, Scene, Text};
use crate::style::Pen;
use crate::{Colour, Point, raster};

/// A scene, which displays as an SVG document.
pub struct Document<'a> {
    pub scene: &'a Scene,
    /// A layer with more vertices than this is embedded as an image.
    pub most_vertices: usize,
}

impl Display for Document<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [width, height] = self.scene.size;
        let size = format!(r#"width="{width}" height="{height}""#);
        writeln!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}" font-family="DejaVu Sans,Verdana,sans-serif" stroke-linecap="round" stroke-linejoin="round">"#
        )?;
        writeln!(f, r##"<rect {size} rx="6" fill="#fff"/>"##)?;
        for layer in &self.scene.layers {
            if layer.vertices.len() > self.most_vertices {
                let image = BASE64_STANDARD.encode(raster::layer(self.scene.size, layer));
                writeln!(f, r#"<image {size} href="data:image/png;base64,{image}"/>"#)?;
            } else {
                write_marks(f, layer)?;
            }
        }
        self.scene.texts.iter().try_for_each(|text| write_text(f, text))?;
        writeln!(f, "</svg>")
    }
}

/// Paths are in whole tenths of a pixel, which is both short and free of rounding drift.
fn write_marks(f: &mut Formatter<'_>, marks: &Marks) -> fmt::Result {
    writeln!(f, r#"<g transform="scale(.1)" fill="none">"#)?;
    let (mut marks, mut is_crisp) = (marks.iter().peekable(), false);
    while let Some((kind, pen, points)) = marks.next() {
        // Smoothed edges would leave pale seams between polygons that have no outline.
        if is_crisp != (kind == Kind::Polygon && pen.outline.is_none()) {
            is_crisp = !is_crisp;
            writeln!(
                f,
                "{}",
                if is_crisp { r#"<g shape-rendering="crispEdges">"# } else { "</g>" }
            )?;
        }
        write!(f, r#"<path d=""#)?;
        write_path(f, kind, points)?;
        // Overlapping polygons in one path could cancel, so only strokes share theirs.
        while let Some(next) =
            marks.next_if(|next| kind != Kind::Polygon && (next.0, next.1) == (kind, pen))
        {
            write_path(f, kind, next.2)?;
        }
        write!(f, "\"")?;
        write_pen(f, kind, pen)?;
        writeln!(f, "/>")?;
    }
    writeln!(f, "{}", if is_crisp { "</g></g>" } else { "</g>" })
}

fn write_path(f: &mut Formatter<'_>, kind: Kind, points: &[Point]) -> fmt::Result {
    let mut tenths: Vec<_> =
        points.iter().map(|point| point.map(|x| (10.0 * x).round() as i64)).collect();
    if kind == Kind::Points {
        tenths.dedup();
        return tenths.iter().try_for_each(|[x, y]| write!(f, "M{x} {y}h0"));
    }
    write!(f, "M{} {}", tenths[0][0], tenths[0][1])?;
    for (index, pair) in tenths.windows(2).enumerate() {
        let [right, down] = [0, 1].map(|k| pair[1][k] - pair[0][k]);
        write!(f, "{}{right} {down}", if index == 0 { 'l' } else { ' ' })?;
    }
    if kind == Kind::Polygon { write!(f, "z") } else { Ok(()) }
}

fn write_pen(f: &mut Formatter<'_>, kind: Kind, pen: Pen) -> fmt::Result {
    let stroke = if kind == Kind::Polygon {
        write_colour(f, "fill", pen.colour)?;
        pen.outline
    } else {
        Some(pen.colour)
    };
    let Some(stroke) = stroke else { return Ok(()) };
    write_colour(f, "stroke", stroke)?;
    write!(f, r#" stroke-width="{}""#, (10.0 * kind.size(pen)).round())?;
    if pen.dashed && kind != Kind::Points {
        write!(f, r#" stroke-dasharray="{} {}""#, 10.0 * DASHES[0], 10.0 * DASHES[1])?;
    }
    Ok(())
}

fn write_colour(f: &mut Formatter<'_>, attribute: &str, colour: Colour) -> fmt::Result {
    let [red, green, blue, opacity] = colour.0;
    write!(f, r##" {attribute}="#{red:02x}{green:02x}{blue:02x}""##)?;
    if !colour.is_opaque() {
        write!(f, r#" {attribute}-opacity="{:.2}""#, f64::from(opacity) / 255.0)?;
    }
    Ok(())
}

fn write_text(f: &mut Formatter<'_>, text: &Text) -> fmt::Result {
    let [x, y, size] = [text.at[0], text.at[1], text.size].map(|x| (10.0 * x).round() / 10.0);
    write!(f, r#"<text x="{x}" y="{y}" font-size="{size}""#)?;
    write_colour(f, "fill", text.colour)?;
    match text.anchor {
        Anchor::Start => {}
        Anchor::Middle => write!(f, r#" text-anchor="middle""#)?,
        Anchor::End => write!(f, r#" text-anchor="end""#)?,
    }
    if text.upright {
        write!(f, r#" transform="rotate(-90 {x} {y})""#)?;
    }
    if text.halo {
        write!(f, r##" stroke="#fff" stroke-width="{}" paint-order="stroke""##, Text::HALO_WIDTH)?;
    }
    let escaped = text.content.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    writeln!(f, ">{escaped}</text>")
}
