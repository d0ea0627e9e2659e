//! Plain tables of users' text.

use comfy_table::{CellAlignment, Table, presets};

use crate::text::Printable;
use Column::{Number, Text};

/// A column with its heading. Text is aligned left, and numbers right.
#[derive(Clone, Copy)]
pub enum Column {
    Text(&'static str),
    Number(&'static str),
}

/// Formats the rows under their headings. The text is empty if there are no rows.
pub fn table<const N: usize>(columns: [Column; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING);
    table.set_header(columns.map(|(Text(heading) | Number(heading))| heading));
    for row in rows {
        table.add_row(row.map(|cell| Printable(&cell).to_string()));
    }
    for (cells, column) in table.column_iter_mut().zip(columns) {
        if matches!(column, Number(_)) {
            cells.set_cell_alignment(CellAlignment::Right);
        }
    }
    if table.is_empty() { String::new() } else { table.trim_fmt() + "\n" }
}

pub fn yes_or_blank(is_yes: bool) -> String {
    if is_yes { "yes".into() } else { String::new() }
}
