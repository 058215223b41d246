//! The README's picture, drawn from the program's own output.

use crate::sandbox::{Sandbox, assert_current};

const COMMAND: &str = "doctor --from examples/broken";
/// Longer lines continue on the next row, as in a terminal.
const COLUMNS: usize = 100;
const CELL_WIDTH: f32 = 8.4;
const ROW_HEIGHT: usize = 19;
const MARGIN: usize = 18;

/// The classes are named after the SGR parameters of `Tone`.
const STYLE: &str = "text{font:14px ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace;\
    fill:#d1d7e0;white-space:pre}.s1{font-weight:bold}.s2{fill:#9198a1}.s31{fill:#ff7b72}\
    .s32{fill:#56d364}.s33{fill:#e3b341}.s34{fill:#79c0ff}.s36{fill:#56d4dd}";

#[test]
fn the_picture_is_current() {
    let report = Sandbox::new().olm(&format!("{COMMAND} --color always")).stdout;
    assert!(report.contains("\x1b[31"), "{report}");
    assert_current("docs/doctor.svg", &svg(&format!("$ kubectl olm {COMMAND}\n{report}")));
}

fn svg(screen: &str) -> String {
    let lines: Vec<_> = screen.lines().map(cells).collect();
    let rows = lines
        .iter()
        .flat_map(|line| line.chunks(COLUMNS).chain(line.is_empty().then_some(&[][..])));
    let rows: Vec<_> = rows.enumerate().map(|(index, row)| text_element(index, row)).collect();
    let width = (COLUMNS as f32 * CELL_WIDTH) as usize + 2 * MARGIN;
    let height = rows.len() * ROW_HEIGHT + 2 * MARGIN;
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
         viewBox='0 0 {width} {height}' xml:space='preserve'>\n<style>{STYLE}</style>\n\
         <rect width='100%' height='100%' rx='8' fill='#151b23'/>\n{}</svg>\n",
        rows.concat()
    )
}

/// Each character of a line, with the SGR parameters in force.
fn cells(line: &str) -> Vec<(&str, char)> {
    let mut pieces = line.split("\x1b[");
    let first = pieces.next().map(|text| ("0", text));
    let pieces = first.into_iter().chain(pieces.map(|piece| piece.split_once('m').unwrap()));
    pieces.flat_map(|(style, text)| text.chars().map(move |c| (style, c))).collect()
}

fn text_element(index: usize, row: &[(&str, char)]) -> String {
    let spans = row.chunk_by(|a, b| a.0 == b.0).map(|run| {
        let text = String::from_iter(run.iter().map(|cell| cell.1));
        let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        match run[0].0 {
            "0" => text,
            style => format!("<tspan class='s{}'>{text}</tspan>", style.replace(';', " s")),
        }
    });
    let baseline = MARGIN + index * ROW_HEIGHT + 14;
    format!("<text x='{MARGIN}' y='{baseline}'>{}</text>\n", String::from_iter(spans))
}
