//! The letters that a word may have.

/// A set that is quick to test and to draw from, as a word may have a hundred million letters.
#[derive(Debug, Clone, Default)]
pub struct Letters {
    /// In increasing order.
    codes: Vec<u8>,
    /// By code.
    is_member: Vec<bool>,
}

impl Letters {
    pub fn new(letters: &[u8]) -> Self {
        Self {
            codes: (0..=u8::MAX).filter(|code| letters.contains(code)).collect(),
            is_member: (0..=u8::MAX).map(|code| letters.contains(&code)).collect(),
        }
    }

    pub fn codes(&self) -> &[u8] {
        &self.codes
    }

    pub fn contains(&self, code: u8) -> bool {
        self.is_member.get(usize::from(code)) == Some(&true)
    }
}
