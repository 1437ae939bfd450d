//! The packed encoding: unsigned LEB128 numbers, zigzag for the signed ones, and strings and
//! records that begin with their length in bytes.
//!
//! ```text
//! frame = string(request JSON) string(page) string(before)   an absent page is empty
//! page  = record(head) count string(symbol)... count record(node)...
//! head  = url title tab document status box errors cut partial count frame-url...
//! node  = ref up role tag states frame box name value count (key value)...
//! ```
//!
//! What follows the known fields of a record, a page or a frame is skipped.

use std::iter;

use crate::{Attr, Node, Page, Rect, Ref, Result, States};

pub struct Frame<'a> {
    pub request: &'a [u8],
    pub page: Option<Page>,
    pub before: Option<Page>,
}

impl<'a> Frame<'a> {
    pub fn read(frame: &'a [u8]) -> Result<Self> {
        Reader(frame)
            .frame()
            .ok_or_else(|| "packed data is cut short or corrupt".into())
    }
}

/// The bytes that are still to be read. Each method gives `None` if they are corrupt.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn frame(&mut self) -> Option<Frame<'a>> {
        Some(Frame {
            request: self.record()?.0,
            page: self.optional_page()?,
            before: self.optional_page()?,
        })
    }

    fn optional_page(&mut self) -> Option<Option<Page>> {
        match self.record()? {
            Reader([]) => Some(None),
            mut packed => packed.page().map(Some),
        }
    }

    fn page(&mut self) -> Option<Page> {
        let mut head = self.record()?;
        let symbols = self.list(|r, _| r.string())?;
        Some(Page {
            url: head.string()?,
            title: head.string()?,
            tab: head.count()?,
            document: head.count()?,
            status: head.count()?,
            viewport: head.rect()?,
            errors: head.count()?,
            cut: head.string()?,
            partial: head.count()? != 0,
            frames: head.list(|r, _| r.string())?,
            nodes: self.list(|r, index| r.record()?.node(index, &symbols))?,
        })
    }

    fn node(&mut self, index: usize, symbols: &[String]) -> Option<Node> {
        let symbol = |r: &mut Self| symbols.get(r.count()?).cloned();
        Some(Node {
            r#ref: Ref(self.number()?.try_into().ok()?),
            parent: match (index, self.count()?) {
                (0, 1) => None,
                (_, 0) => return None,
                (_, up) => Some(index.checked_sub(up)?),
            },
            role: symbol(self)?,
            tag: symbol(self)?,
            states: States(self.number()?),
            frame: self.count()?,
            r#box: self.rect()?,
            name: self.string()?,
            value: self.string()?,
            attrs: self.list(|r, _| {
                Some(Attr {
                    key: symbol(r)?,
                    value: r.string()?,
                })
            })?,
        })
    }

    fn rect(&mut self) -> Option<Rect> {
        let mut signed = || self.number().map(|n| (n >> 1) as i32 ^ -((n & 1) as i32));
        Some(Rect {
            x: signed()?,
            y: signed()?,
            w: signed()?,
            h: signed()?,
        })
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self, usize) -> Option<T>) -> Option<Vec<T>> {
        let count = self.count().filter(|&count| count <= self.0.len())?;
        let mut items = Vec::new();
        items.try_reserve_exact(count).ok()?;
        for index in 0..count {
            items.push(item(self, index)?);
        }
        Some(items)
    }

    /// A byte that is not UTF-8 becomes one `?`, so that a finding's offsets stay the host's.
    fn string(&mut self) -> Option<String> {
        let bytes = self.record()?.0;
        let mut text = String::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            text.push_str(chunk.valid());
            text.extend(iter::repeat_n('?', chunk.invalid().len()));
        }
        Some(text)
    }

    fn record(&mut self) -> Option<Self> {
        let size = self.count()?;
        let (record, rest) = self.0.split_at_checked(size)?;
        self.0 = rest;
        Some(Self(record))
    }

    fn count(&mut self) -> Option<usize> {
        self.number()?.try_into().ok()
    }

    fn number(&mut self) -> Option<u64> {
        let mut number = 0;
        for (at, &byte) in self.0.iter().take(10).enumerate() {
            number |= u64::from(byte & 0x7f) << (7 * at);
            if byte < 0x80 {
                self.0 = &self.0[at + 1..];
                return Some(number);
            }
        }
        None
    }
}
