//! Drawing a figure as PNG or SVG, with an embedded font.

use std::error::Error;
use std::fmt::Write;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::register_font;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::figure::{AREA, Axis, Block, Figure, SHADES};

type Drawn<T> = Result<T, Box<dyn Error>>;

const FONT: &str = "sans-serif";
const SIZE: (u32, u32) = (1220, 680);
/// The plotting area's lower left corner.
const ORIGIN: (i32, i32) = (105, 610);
/// The space outside the axes' names.
const EDGE: i32 = 14;

const BLUES: [RGBColor; SHADES] =
    [RGBColor(133, 178, 219), RGBColor(78, 141, 197), RGBColor(36, 99, 165), RGBColor(10, 54, 112)];
const GRID: RGBColor = RGBColor(228, 228, 228);
const MARKER: RGBColor = RGBColor(200, 60, 30);

pub fn png(figure: &Figure) -> Drawn<Vec<u8>> {
    let mut pixels = vec![0; 3 * (SIZE.0 * SIZE.1) as usize];
    {
        let canvas = BitMapBackend::with_buffer(&mut pixels, SIZE).into_drawing_area();
        draw_frame(&canvas, figure)?;
        for block in &figure.blocks {
            let (left, top) = corner(block);
            let opposite = (left + block.columns.len() as i32, top + block.rows.len() as i32);
            canvas.draw(&Rectangle::new([(left, top), opposite], BLUES[block.shade].filled()))?;
        }
        canvas.present()?;
    }
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, SIZE.0, SIZE.1);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(bytes)
}

pub fn svg(figure: &Figure) -> Drawn<Vec<u8>> {
    let mut text = String::new();
    {
        let canvas = SVGBackend::with_string(&mut text, SIZE).into_drawing_area();
        draw_frame(&canvas, figure)?;
        canvas.present()?;
    }
    // One path for each shade is a tenth the size of an element for each block.
    text.truncate(text.rfind("</svg>").ok_or("the drawing is not closed")?);
    for (shade, RGBColor(red, green, blue)) in BLUES.into_iter().enumerate() {
        write!(
            text,
            r##"<path shape-rendering="crispEdges" fill="#{red:02x}{green:02x}{blue:02x}" d="M0 0"##
        )?;
        let mut pen = (0, 0);
        for block in figure.blocks.iter().filter(|block| block.shade == shade) {
            let (left, top) = corner(block);
            write!(
                text,
                "m{0} {1}h{2}v{3}h-{2}z",
                left - pen.0,
                top - pen.1,
                block.columns.len(),
                block.rows.len()
            )?;
            pen = (left, top);
        }
        text.push_str("\"/>\n");
    }
    Ok((text + "</svg>\n").into_bytes())
}

/// A block's upper left corner on the canvas.
fn corner(block: &Block) -> (i32, i32) {
    (ORIGIN.0 + block.columns.start as i32, ORIGIN.1 - block.rows.end as i32)
}

/// Everything but the blocks: the title, the axes and the marker.
fn draw_frame<B: DrawingBackend<ErrorType: 'static>>(
    canvas: &DrawingArea<B, Shift>,
    figure: &Figure,
) -> Drawn<()> {
    register_font(FONT, FontStyle::Normal, dejavu::sans::regular()).map_err(|_| "the font cannot be read")?;
    let style =
        |size: u32, horizontal: HPos| TextStyle::from((FONT, size)).pos(Pos::new(horizontal, VPos::Center));
    let (left, bottom) = ORIGIN;
    let (right, top) = (left + AREA.0 as i32, bottom - AREA.1 as i32);
    let Figure { horizontal, vertical, .. } = figure;

    canvas.fill(&WHITE)?;
    ChartBuilder::on(canvas)
        .margin_top(top)
        .margin_right(SIZE.0 as i32 - right)
        .margin_left(EDGE)
        .margin_bottom(EDGE)
        .y_label_area_size(left - EDGE)
        .x_label_area_size(SIZE.1 as i32 - bottom - EDGE)
        .build_cartesian_2d(horizontal.range.clone(), vertical.range.clone())?
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(GRID)
        .label_style((FONT, 16))
        .axis_desc_style((FONT, 18))
        .x_desc(&horizontal.label)
        .y_desc(&vertical.label)
        .x_labels(most_ticks(horizontal))
        .y_labels(most_ticks(vertical))
        .x_label_formatter(&|&place| tick_label(horizontal, place))
        .y_label_formatter(&|&place| tick_label(vertical, place))
        .draw()?;
    canvas.draw_text(&figure.title, &style(22, HPos::Center), ((left + right) / 2, 24))?;
    if let Some((heap, label)) = &figure.marker {
        let place = left + horizontal.pixel((heap - horizontal.origin) as f64, AREA.0) as i32;
        let (side, gap) = if place < (left + right) / 2 { (HPos::Left, 6) } else { (HPos::Right, -6) };
        canvas.draw(&PathElement::new([(place, top - 20), (place, bottom)], MARKER))?;
        canvas.draw_text(label, &style(16, side).color(&MARKER), (place + gap, top - 12))?;
    }
    Ok(())
}

/// No more than there are whole numbers on the axis, so that every tick is one.
fn most_ticks(axis: &Axis) -> usize {
    ((axis.range.end.floor() - axis.range.start.ceil()) as usize).min(11) + 1
}

fn tick_label(axis: &Axis, place: f64) -> String {
    let number = if axis.is_logarithmic { 10_f64.powf(place) } else { place };
    // Six digits tell any two ticks apart, and hide the rounding of larger ones.
    let rounded: f64 = format!("{number:.5e}").parse().unwrap_or(number);
    if number.abs() < 1e6 { format!("{}", number.round() as i64) } else { format!("{rounded:e}") }
}
