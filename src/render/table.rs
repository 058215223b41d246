//! Tables in kubectl's style.

use comfy_table::presets::NOTHING;

use super::{Page, Tone};
use crate::model::text::printable;

/// Plain columns, one line for each row, so that `awk` and `grep` work on them.
#[derive(Debug, Default)]
pub struct Table {
    headers: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(headers: &[&str]) -> Self {
        Self {
            headers: headers.iter().map(|header| header.to_string()).collect(),
            rows: Vec::new(),
        }
    }

    /// An empty cell is shown as `-`, which keeps the columns countable.
    pub fn row<T: AsRef<str>>(&mut self, cells: impl IntoIterator<Item = T>) {
        let shown = |cell: T| match cell.as_ref() {
            "" => "-".to_owned(),
            text => printable(text).into_owned(),
        };
        self.rows.push(cells.into_iter().map(shown).collect());
    }

    pub fn write(self, page: &mut Page, with_headers: bool) {
        let mut table = comfy_table::Table::new();
        table.load_style(NOTHING);
        table.add_rows(with_headers.then_some(self.headers).into_iter().chain(self.rows));
        table.column_iter_mut().for_each(|column| {
            column.set_padding((0, 2));
        });
        for (index, line) in table.lines().enumerate() {
            let tone = if with_headers && index == 0 { Tone::Strong } else { Tone::Plain };
            page.raw(&tone.paint(line.trim_end()));
        }
    }
}
