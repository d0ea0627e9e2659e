//! Where the lines of a JSON document break.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::Formatter;

use super::buffer::Buffer;

/// A line end, and the indentation of the deepest level.
const DEEPEST_BREAK: &[u8] = b"\n                ";
const INDENT: usize = 2;

/// Under `pretty`, objects and lists of lists are indented, and a list of numbers is one line.
#[derive(Clone, Copy)]
pub struct Layout {
    pretty: bool,
    depth: usize,
}

impl Layout {
    pub fn top(pretty: bool) -> Self {
        Self { pretty, depth: 0 }
    }

    /// The layout of what is nested one level deeper.
    pub fn inner(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }

    pub(super) fn line_break(self) -> &'static [u8] {
        if self.pretty { &DEEPEST_BREAK[..DEEPEST_BREAK.len().min(1 + INDENT * self.depth)] } else { b"" }
    }

    fn colon(self) -> &'static [u8] {
        if self.pretty { b": " } else { b":" }
    }

    /// The bytes that a line break costs at this depth.
    pub fn break_bytes(self) -> f64 {
        self.line_break().len() as f64
    }

    #[inline]
    pub fn new_line(self, out: &mut Buffer) {
        if self.pretty {
            out.push(self.line_break());
        }
    }

    /// Starts a member of an object. `name` needs no escaping.
    pub fn key(self, out: &mut Buffer, name: &str) {
        for piece in [self.line_break(), b"\"", name.as_bytes(), b"\"", self.colon()] {
            out.push(piece);
        }
    }

    /// Ends an object, or a list of lines, whose members lie one level deeper.
    pub fn close(self, out: &mut Buffer, bracket: &str) {
        out.close(self.line_break());
        out.push(bracket);
    }

    pub fn value(self, out: &mut Buffer, value: &impl Serialize) {
        let formatter = LayoutFormatter { layout: self, starts_item: false, breaks_before_closing: false };
        // A buffer takes every byte, and our types have only text for keys.
        value.serialize(&mut serde_json::Serializer::with_formatter(out, formatter)).unwrap_or(());
    }
}

/// Makes serde_json follow a [`Layout`].
struct LayoutFormatter {
    layout: Layout,
    /// The next value is an item of a list. If it is a list or an object, it starts a line.
    starts_item: bool,
    /// Whether the list or the object that is open has lines of its own.
    breaks_before_closing: bool,
}

impl LayoutFormatter {
    fn open<W: ?Sized + Write>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        if self.starts_item {
            out.write_all(self.layout.line_break())?;
        }
        *self = Self { layout: self.layout.inner(), starts_item: false, breaks_before_closing: false };
        out.write_all(bracket)
    }

    fn close<W: ?Sized + Write>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        self.layout.depth -= 1;
        if self.breaks_before_closing {
            out.write_all(self.layout.line_break())?;
        }
        self.starts_item = false;
        self.breaks_before_closing = true;
        out.write_all(bracket)
    }
}

impl Formatter for LayoutFormatter {
    fn begin_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"[")
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.starts_item = true;
        out.write_all(if first { b"" } else { b"," })
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"]")
    }

    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"{")
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        out.write_all(if first { b"" } else { b"," })?;
        out.write_all(self.layout.line_break())
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(self.layout.colon())
    }

    fn end_object_value<W: ?Sized + Write>(&mut self, _: &mut W) -> io::Result<()> {
        self.breaks_before_closing = true;
        Ok(())
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"}")
    }
}
