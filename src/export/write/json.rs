//! Builds a JSON document as a [`Script`], compact or indented.

use std::ops::Range;

use serde::{Serialize, Serializer};

pub use super::layout::Layout;

use super::buffer::Buffer;
use super::script::{Script, WriteItems};
use crate::bake::FrameSampler;

/// The object that is being written. Every member is followed by a comma, which the object's end takes back.
///
/// Where a method takes a number of bytes, that is an estimate, by which the file is sized and cut into batches.
pub struct Object<'a> {
    script: Script<'a>,
    pub layout: Layout,
}

/// A document: one object, and a line end.
pub fn document<'a>(pretty: bool, members: impl FnOnce(&mut Object<'a>)) -> Script<'a> {
    let mut object = Object { script: Script::default(), layout: Layout::top(pretty) };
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

    /// A small value, which is written into the script now.
    pub fn value(&mut self, name: &str, value: &impl Serialize) {
        self.member(name, |object| object.layout.value(&mut object.script.tail, value));
    }

    /// A value that is made when the script runs.
    pub fn deferred(&mut self, name: &str, bytes: f64, write: impl Fn(&mut FrameSampler, &mut Buffer) + Sync + 'a) {
        self.member(name, |object| object.script.items(1, bytes, move |sampler, out, _| write(sampler, out)));
    }

    /// A list on one line. `write` puts a comma after each item.
    pub fn list(&mut self, name: &str, count: usize, item_bytes: f64, write: impl WriteItems + 'a) {
        self.brackets(name, count, item_bytes, b"", write);
    }

    /// A list on one line, with an integer for each of `items`.
    pub fn integers<T: Sync>(
        &mut self,
        name: &str,
        items: &'a [T],
        item_bytes: f64,
        integer: impl Fn(&T) -> i32 + Sync + 'a,
    ) {
        self.list(name, items.len(), item_bytes, move |_, out, range| out.integers(&items[range], &integer));
    }

    /// A list with a line for each of `items`. `write` gets the item, and the layout of its line.
    pub fn lines(
        &mut self,
        name: &str,
        items: Range<usize>,
        item_bytes: f64,
        write: impl Fn(&mut FrameSampler, &mut Buffer, usize, Layout) + Sync + 'a,
    ) {
        let inner = self.layout.inner();
        let line_bytes = item_bytes + inner.break_bytes() + 1.0;
        self.brackets(name, items.len(), line_bytes, self.layout.line_break(), move |sampler, out, range| {
            for item in range {
                inner.new_line(out);
                write(sampler, out, items.start + item, inner);
                out.push(",");
            }
        });
    }

    /// `after_last` takes the place of the last item's comma.
    fn brackets(
        &mut self,
        name: &str,
        count: usize,
        item_bytes: f64,
        after_last: &'static [u8],
        write: impl WriteItems + 'a,
    ) {
        self.member(name, |object| {
            object.script.tail.push("[");
            object.script.items(count, item_bytes, move |sampler, out, range| {
                let is_last = range.end == count;
                write(sampler, out, range);
                if is_last {
                    out.close(after_last);
                }
            });
            object.script.tail.push("]");
        });
    }
}

/// A number that is written without a decimal point if it is whole, as `fps` is.
#[derive(Serialize)]
pub struct PlainNumber(#[serde(serialize_with = "plain_number")] pub f64);

pub fn plain_number<S: Serializer>(&value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if value.fract() == 0.0 { serializer.serialize_u64(value as u64) } else { serializer.serialize_f64(value) }
}
