//! Parsing HTML within limits, and finding elements in it.

use html5ever::tendril::TendrilSink;
use scraper::{CaseSensitivity, ElementRef, Html, HtmlTreeSink};

use super::PageError;

/// No larger page is read. A copied problem has about 120 KB.
pub const MAX_PAGE_BYTES: usize = 16 << 20;
pub const MAX_DEPTH: usize = 200;
pub const MAX_NODES: usize = 1_000_000;
/// The parser's time grows with the square of the depth, so the limits are checked after each piece of this size.
const PIECE_BYTES: usize = 4096;

pub fn parse(text: &str) -> Result<Html, PageError> {
    if text.len() > MAX_PAGE_BYTES {
        return Err(PageError::TooLarge);
    }
    let mut parser = html5ever::parse_document(HtmlTreeSink::new(Html::new_document()), Default::default()).from_utf8();
    let mut checked = 0;
    for piece in text.as_bytes().chunks(PIECE_BYTES) {
        parser.process(piece.into());
        let tree = &parser.inner_sink.tokenizer.sink.sink.0.borrow().tree;
        let count = tree.nodes().len();
        if count > MAX_NODES {
            return Err(PageError::TooManyElements);
        }
        if tree.nodes().rev().take(count - checked).any(|node| node.ancestors().nth(MAX_DEPTH).is_some()) {
            return Err(PageError::TooDeep);
        }
        checked = count;
    }
    Ok(parser.finish())
}

pub fn has_class(element: ElementRef, class: &str) -> bool {
    element.value().has_class(class, CaseSensitivity::CaseSensitive)
}

/// The elements of a class, at any depth.
pub fn find_all<'a>(within: ElementRef<'a>, class: &str) -> impl Iterator<Item = ElementRef<'a>> {
    within.descendent_elements().filter(move |element| has_class(*element, class))
}

pub fn find<'a>(within: ElementRef<'a>, class: &str) -> Option<ElementRef<'a>> {
    find_all(within, class).next()
}
