//! Painting a scene as PNG.

use png::{ColorType, DeflateCompression, Encoder, Filter};
use tiny_skia::{
    Color, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, StrokeDash,
    Transform,
};

use crate::scene::{Anchor, DASHES, Kind, Marks, Scene, Text};
use crate::style::Pen;
use crate::{Colour, Point, font};

/// Pixels of the image to one of the scene.
const ZOOM: f32 = 2.0;

/// Levels of compression: for a file of its own, and for an image that swells an SVG file.
const QUICK_LEVEL: u8 = 1;
const THOROUGH_LEVEL: u8 = 6;

/// The whole scene, on white.
pub fn whole(scene: &Scene) -> Vec<u8> {
    let mut canvas = Canvas::new(scene.size);
    canvas.0.fill(Color::WHITE);
    scene.layers.iter().for_each(|layer| canvas.marks(layer));
    scene.texts.iter().for_each(|text| canvas.text(text));
    // Opaque pixels are the same whether premultiplied or not.
    encode(canvas.size(), canvas.0.data(), QUICK_LEVEL)
}

/// One layer of a scene of the given size, on a transparent ground.
pub fn layer(size: Point, marks: &Marks) -> Vec<u8> {
    let mut canvas = Canvas::new(size);
    canvas.marks(marks);
    encode(canvas.size(), &canvas.0.take_demultiplied(), THOROUGH_LEVEL)
}

fn encode([width, height]: [u32; 2], pixels: &[u8], level: u8) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, width, height);
    encoder.set_color(ColorType::Rgba);
    encoder.set_deflate_compression(DeflateCompression::Level(level));
    // Areas of one colour compress best unfiltered.
    encoder.set_filter(Filter::NoFilter);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(pixels));
    written.expect("encoding to memory cannot fail");
    bytes
}

struct Canvas(Pixmap);

impl Canvas {
    fn new(size: Point) -> Self {
        let [width, height] = zoomed(size).map(|length| length as u32);
        Self(Pixmap::new(width, height).expect("a scene is at least a pixel wide and high"))
    }

    fn size(&self) -> [u32; 2] {
        [self.0.width(), self.0.height()]
    }

    fn marks(&mut self, marks: &Marks) {
        for (kind, pen, points) in marks.iter() {
            let size = ZOOM * if marks.is_dense() { kind.dense_size(pen) } else { kind.size(pen) };
            match kind {
                Kind::Points => {
                    points.iter().for_each(|&at| self.dot(zoomed(at), size / 2.0, pen.colour))
                }
                Kind::Line => self.stroke(points, false, pen, size),
                Kind::Polygon => {
                    self.fill(points, pen.colour);
                    if let Some(colour) = pen.outline {
                        self.stroke(points, true, Pen { colour, ..pen }, size);
                    }
                }
            }
        }
    }

    /// Fills the pixels whose centres are inside, so that neighbours meet without a seam.
    fn fill(&mut self, corners: &[Point], colour: Colour) {
        if let Some(path) = path(corners, true) {
            let paint = Paint { anti_alias: false, ..paint(colour) };
            self.0.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
        }
    }

    fn stroke(&mut self, points: &[Point], closed: bool, pen: Pen, width: f32) {
        if let Some(path) = path(points, closed) {
            let dashes = pen.dashed.then(|| DASHES.map(|length| ZOOM * length).to_vec());
            let stroke = Stroke {
                dash: dashes.and_then(|dashes| StrokeDash::new(dashes, 0.0)),
                ..rounded(width)
            };
            self.0.stroke_path(&path, &paint(pen.colour), &stroke, Transform::identity(), None);
        }
    }

    /// Blends a disc straight into the pixels, which is far quicker than filling a path.
    fn dot(&mut self, [x, y]: [f32; 2], radius: f32, colour: Colour) {
        let (width, height) = (self.0.width() as usize, self.0.height() as usize);
        let near = |centre: f32, end: usize| {
            (centre - radius - 0.5) as usize..end.min((centre + radius + 1.5) as usize)
        };
        let [red, green, blue, opacity] = colour.0.map(f32::from);
        let pixels = self.0.data_mut();
        for row in near(y, height) {
            for column in near(x, width) {
                let (right, down) = (column as f32 + 0.5 - x, row as f32 + 0.5 - y);
                let inside = radius + 0.5 - (right * right + down * down).sqrt();
                let cover = inside.clamp(0.0, 1.0) * opacity / 255.0;
                let pixel = &mut pixels[4 * (row * width + column)..][..4];
                for (channel, ink) in pixel.iter_mut().zip([red, green, blue, 255.0]) {
                    *channel = (f32::from(*channel) * (1.0 - cover) + ink * cover + 0.5) as u8;
                }
            }
        }
    }

    fn text(&mut self, text: &Text) {
        let Some(path) = font::outline(&text.content, text.size) else { return };
        let length = font::width(&text.content, text.size) as f32;
        let before = match text.anchor {
            Anchor::Start => 0.0,
            Anchor::Middle => length / 2.0,
            Anchor::End => length,
        };
        let (cos, sin) = if text.upright { (0.0, -ZOOM) } else { (ZOOM, 0.0) };
        let [x, y] = zoomed(text.at);
        let place = Transform::from_row(cos, sin, -sin, cos, x, y).pre_translate(-before, 0.0);
        if text.halo {
            self.0.stroke_path(
                &path,
                &paint(Colour::WHITE),
                &rounded(Text::HALO_WIDTH),
                place,
                None,
            );
        }
        self.0.fill_path(&path, &paint(text.colour), FillRule::Winding, place, None);
    }
}

fn zoomed(point: Point) -> [f32; 2] {
    point.map(|x| ZOOM * x as f32)
}

fn paint(Colour([red, green, blue, opacity]): Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, opacity);
    paint
}

fn rounded(width: f32) -> Stroke {
    Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() }
}

fn path(points: &[Point], closed: bool) -> Option<Path> {
    let mut builder = PathBuilder::with_capacity(points.len() + 1, points.len());
    let mut points = points.iter().copied().map(zoomed);
    let [x, y] = points.next()?;
    builder.move_to(x, y);
    points.for_each(|[x, y]| builder.line_to(x, y));
    if closed {
        builder.close();
    }
    builder.finish()
}
