//! Builds a JSON document as a [`Script`], compact or indented.

use std::io::{self, Write};
use std::ops::Range;

use serde::Serialize;
use serde_json::ser::Formatter;

use super::buffer::Buffer;
use super::script::Script;
use crate::bake::Oven;

/// Where lines break. Under `pretty`, objects and lists of lists are indented, and a list of numbers is one line.
#[derive(Clone, Copy)]
pub struct Layout {
    pretty: bool,
    depth: usize,
}

impl Layout {
    pub fn inner(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }

    fn line_break(self) -> &'static [u8] {
        const DEEPEST: &[u8] = b"\n                ";
        if self.pretty { &DEEPEST[..DEEPEST.len().min(1 + 2 * self.depth)] } else { b"" }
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
        [self.line_break(), b"\"", name.as_bytes(), b"\"", self.colon()].into_iter().for_each(|piece| out.push(piece));
    }

    /// Ends an object, or a list of lines, whose members lie one level deeper.
    pub fn close(self, out: &mut Buffer, bracket: &str) {
        out.close(self.line_break());
        out.push(bracket);
    }

    pub fn value(self, out: &mut Buffer, value: &impl Serialize) {
        let formatter = LayoutFormatter { layout: self, starts_item: false, after_block: false };
        // A buffer takes every byte, and these types have only text for keys.
        let _ = value.serialize(&mut serde_json::Serializer::with_formatter(out, formatter));
    }
}

struct LayoutFormatter {
    layout: Layout,
    /// The next value is an item of a list.
    starts_item: bool,
    /// The last value was a list or an object.
    after_block: bool,
}

impl LayoutFormatter {
    fn open<W: ?Sized + Write>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        if std::mem::take(&mut self.starts_item) {
            out.write_all(self.layout.line_break())?;
        }
        (self.layout, self.after_block) = (self.layout.inner(), false);
        out.write_all(bracket)
    }

    fn close<W: ?Sized + Write>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        self.layout.depth -= 1;
        if self.after_block {
            out.write_all(self.layout.line_break())?;
        }
        (self.starts_item, self.after_block) = (false, true);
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
        self.after_block = true;
        Ok(())
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"}")
    }
}

/// The object that is being written. Every member is followed by a comma, which the object's end takes back.
pub struct Object<'a> {
    script: Script<'a>,
    pub layout: Layout,
}

/// A document: one object, and a line end.
pub fn document<'a>(pretty: bool, members: impl FnOnce(&mut Object<'a>)) -> Script<'a> {
    let mut object = Object { script: Script::default(), layout: Layout { pretty, depth: 0 } };
    object.braces(members);
    object.script.tail.push("\n");
    object.script
}

impl<'a> Object<'a> {
    fn braces(&mut self, members: impl FnOnce(&mut Self)) {
        let outer = self.layout;
        self.script.tail.push("{");
        self.layout = outer.inner();
        members(self);
        self.layout = outer;
        outer.close(&mut self.script.tail, "}");
    }

    fn member(&mut self, name: &str, value: impl FnOnce(&mut Self)) {
        self.layout.key(&mut self.script.tail, name);
        value(self);
        self.script.tail.push(",");
    }

    pub fn object(&mut self, name: &str, members: impl FnOnce(&mut Self)) {
        self.member(name, |object| object.braces(members));
    }

    pub fn value(&mut self, name: &str, value: &impl Serialize) {
        self.member(name, |object| object.layout.value(&mut object.script.tail, value));
    }

    /// A value that is known only when the script runs.
    pub fn later(&mut self, name: &str, bytes: f64, write: impl Fn(&mut Oven<'a>, &mut Buffer, Layout) + Sync + 'a) {
        let layout = self.layout;
        self.member(name, |object| object.script.items(1, bytes, move |oven, out, _| write(oven, out, layout)));
    }

    /// A list on one line. `write` puts a comma after each item.
    pub fn line(
        &mut self,
        name: &str,
        count: usize,
        item_bytes: f64,
        write: impl Fn(&mut Oven<'a>, &mut Buffer, Range<usize>) + Sync + 'a,
    ) {
        self.list(name, count, item_bytes, b"", write);
    }

    pub fn integers<T: Sync>(
        &mut self,
        name: &str,
        items: &'a [T],
        item_bytes: f64,
        integer: impl Fn(&T) -> i32 + Sync + 'a,
    ) {
        self.line(name, items.len(), item_bytes, move |_, out, range| out.integers(&items[range], &integer));
    }

    /// A list with a line for each of `items`.
    pub fn lines(
        &mut self,
        name: &str,
        items: Range<usize>,
        item_bytes: f64,
        write: impl Fn(&mut Oven<'a>, &mut Buffer, usize, Layout) + Sync + 'a,
    ) {
        let inner = self.layout.inner();
        self.list(
            name,
            items.len(),
            item_bytes + inner.break_bytes() + 1.0,
            self.layout.line_break(),
            move |oven, out, range| {
                for item in range {
                    inner.new_line(out);
                    write(oven, out, items.start + item, inner);
                    out.push(",");
                }
            },
        );
    }

    fn list(
        &mut self,
        name: &str,
        count: usize,
        item_bytes: f64,
        end: &'static [u8],
        write: impl Fn(&mut Oven<'a>, &mut Buffer, Range<usize>) + Sync + 'a,
    ) {
        self.member(name, |object| {
            object.script.tail.push("[");
            object.script.items(count, item_bytes, move |oven, out, range| {
                let is_last = range.end == count;
                write(oven, out, range);
                if is_last {
                    out.close(end);
                }
            });
            object.script.tail.push("]");
        });
    }
}

/// A whole number without a decimal point, as `fps` is written.
pub fn plain_number(value: f64) -> serde_json::Value {
    if value.fract() == 0.0 { (value as u64).into() } else { value.into() }
}
