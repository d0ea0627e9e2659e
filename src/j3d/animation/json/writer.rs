//! Writes JSON in btk-conv's layout: one member a line, and one key of a track a line.

use std::io::{self, Write};

const INDENT: &str = "    ";
/// More decimals than this many change no double that a file can give.
const MAX_DECIMALS: usize = 200;
/// The one f32 whose shortest text gives its neighbour in Python and JavaScript, which read a double and narrow it.
const DOUBLE_ROUNDED_F32: f32 = 7.038531e-26;

/// Text goes to a sink once there are this many bytes of it.
const CHUNK_BYTES: usize = 256 << 10;

/// Builds JSON text. A value follows [`key`](Self::key) in an object, and [`item`](Self::item) in a list.
pub struct JsonWriter {
    text: String,
    /// The decimals that floats are rounded to, if any.
    ndigits: Option<usize>,
    /// How many objects and lists are open.
    depth: usize,
    /// Whether the innermost open object or list has an entry yet.
    needs_comma: bool,
}

impl JsonWriter {
    pub fn new(ndigits: Option<usize>) -> Self {
        Self { text: String::new(), ndigits, depth: 0, needs_comma: false }
    }

    pub fn begin_object(&mut self) {
        self.open('{');
    }

    pub fn end_object(&mut self) {
        self.close('}');
    }

    pub fn begin_list(&mut self) {
        self.open('[');
    }

    pub fn end_list(&mut self) {
        self.close(']');
    }

    /// Starts a line of a list.
    pub fn item(&mut self) -> &mut Self {
        self.separate_entries();
        self.new_line();
        self
    }

    /// Starts a member of an object. `name` must need no escapes.
    pub fn key(&mut self, name: &str) -> &mut Self {
        self.item();
        self.text.push('"');
        self.text.push_str(name);
        self.text.push_str("\": ");
        self
    }

    /// Leaves a line empty before the next entry.
    pub fn blank_line(&mut self) {
        self.separate_entries();
        self.text.push('\n');
        self.needs_comma = false;
    }

    pub fn integer(&mut self, number: impl itoa::Integer) {
        self.text.push_str(itoa::Buffer::new().format(number));
    }

    pub fn string(&mut self, text: &str) {
        self.compact(&text.into());
    }

    /// Writes any value on one line.
    pub fn compact(&mut self, value: &serde_json::Value) {
        self.text.push_str(&value.to_string());
    }

    /// Writes a number with all the digits of a double.
    pub fn double(&mut self, number: f64) {
        let rounded = self.rounded(number);
        self.text.push_str(zmij::Buffer::new().format(rounded));
    }

    /// Writes a number as the shortest text that reads back as the same f32.
    pub fn float(&mut self, number: f64) {
        let narrowed = self.rounded(number) as f32;
        if narrowed.is_infinite() || narrowed.abs() == DOUBLE_ROUNDED_F32 {
            self.double(number);
        } else {
            self.text.push_str(zmij::Buffer::new().format(narrowed));
        }
    }

    /// Writes a list on one line, each item by `write`.
    pub fn row<T>(&mut self, items: impl IntoIterator<Item = T>, write: impl Fn(&mut Self, T)) {
        self.text.push('[');
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.text.push_str(", ");
            }
            write(self, item);
        }
        self.text.push(']');
    }

    /// Moves the text so far to `sink`, if there is enough of it.
    pub fn drain_to(&mut self, sink: &mut dyn Write) -> io::Result<()> {
        if self.text.len() >= CHUNK_BYTES {
            sink.write_all(self.text.as_bytes())?;
            self.text.clear();
        }
        Ok(())
    }

    /// The text that has not been drained, with a last line break.
    pub fn finish(self) -> String {
        self.text + "\n"
    }

    fn open(&mut self, bracket: char) {
        self.text.push(bracket);
        self.depth += 1;
        self.needs_comma = false;
    }

    fn close(&mut self, bracket: char) {
        self.depth -= 1;
        self.new_line();
        self.text.push(bracket);
        self.needs_comma = true;
    }

    fn separate_entries(&mut self) {
        if self.needs_comma {
            self.text.push(',');
        }
        self.needs_comma = true;
    }

    fn new_line(&mut self) {
        self.text.push('\n');
        for _ in 0..self.depth {
            self.text.push_str(INDENT);
        }
    }

    /// Rounds through decimal text, which is exact where multiplying by a power of ten is not.
    fn rounded(&self, number: f64) -> f64 {
        let Some(ndigits) = self.ndigits else { return number };
        let decimals = ndigits.min(MAX_DECIMALS);
        format!("{number:.decimals$}").parse().unwrap_or(number)
    }
}
