// The ChaCha block function, with the interface that rand_chacha 0.2 to 0.9 expects of its module `guts`.

/// Four constants, the key, a 64-bit block counter and a 64-bit nonce.
#[derive(Clone, PartialEq, Eq)]
pub struct ChaCha([u32; 16]);

/// rand_chacha 0.9 takes its output in words, and earlier versions in bytes.
pub trait Output {
    fn put_word(&mut self, index: usize, word: u32);
}

impl Output for [u32; 64] {
    fn put_word(&mut self, index: usize, word: u32) {
        self[index] = word;
    }
}

impl Output for [u8; 256] {
    fn put_word(&mut self, index: usize, word: u32) {
        self[4 * index..][..4].copy_from_slice(&word.to_le_bytes());
    }
}

#[inline(always)]
fn quarter_round(x: &mut [u32; 16], a: usize, b: usize, c: usize, d: usize) {
    for (first, second) in [(16, 12), (8, 7)] {
        x[a] = x[a].wrapping_add(x[b]);
        x[d] = (x[d] ^ x[a]).rotate_left(first);
        x[c] = x[c].wrapping_add(x[d]);
        x[b] = (x[b] ^ x[c]).rotate_left(second);
    }
}

impl ChaCha {
    pub fn new(key: &[u8; 32], nonce: &[u8; 8]) -> Self {
        let bytes = [&b"expand 32-byte k"[..], key, &[0; 8], nonce].concat();
        ChaCha(std::array::from_fn(|i| u32::from_le_bytes(std::array::from_fn(|j| bytes[4 * i + j]))))
    }

    /// Writes the next four blocks.
    pub fn refill4(&mut self, double_rounds: u32, out: &mut impl Output) {
        for block in 0..4 {
            let mut x = self.0;
            for _ in 0..double_rounds {
                for i in 0..4 {
                    quarter_round(&mut x, i, 4 + i, 8 + i, 12 + i);
                }
                for i in 0..4 {
                    quarter_round(&mut x, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
                }
            }
            for i in 0..16 {
                out.put_word(16 * block + i, x[i].wrapping_add(self.0[i]));
            }
            self.set_stream_param(0, self.get_stream_param(0).wrapping_add(1));
        }
    }

    /// Parameter 0 is the block counter, and 1 the nonce.
    pub fn get_stream_param(&self, param: u32) -> u64 {
        let low = 12 + 2 * param as usize;
        (self.0[low + 1] as u64) << 32 | self.0[low] as u64
    }

    pub fn set_stream_param(&mut self, param: u32, value: u64) {
        let low = 12 + 2 * param as usize;
        self.0[low] = value as u32;
        self.0[low + 1] = (value >> 32) as u32;
    }

    pub fn get_block_pos(&self) -> u64 {
        self.get_stream_param(0)
    }

    pub fn set_block_pos(&mut self, value: u64) {
        self.set_stream_param(0, value)
    }

    pub fn get_nonce(&self) -> u64 {
        self.get_stream_param(1)
    }

    pub fn set_nonce(&mut self, value: u64) {
        self.set_stream_param(1, value)
    }

    pub fn get_seed(&self) -> [u8; 32] {
        std::array::from_fn(|i| self.0[4 + i / 4].to_le_bytes()[i % 4])
    }
}
