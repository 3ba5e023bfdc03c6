//! Zeroed memory, aligned to a cache line.

use std::ops::{DerefMut, Range};

use bytemuck::Pod;
use memmap2::MmapOptions;

use super::LINE_BYTES;
use crate::context::Context;
use crate::error::{Error, Result};

pub(crate) struct Buffer {
    memory: Box<dyn DerefMut<Target = [u8]> + Send + Sync>,
    /// The part of the memory that is in use. It starts at a cache line.
    used: Range<usize>,
}

impl Buffer {
    const HUGE_PAGE: usize = 2 << 20;
    /// Below this, the allocator has the memory at hand.
    const SMALL: usize = 1 << 17;
    /// What one thread copies at a time.
    const PIECE: usize = 1 << 18;

    /// The memory that a buffer of `lines` may come to occupy.
    pub fn footprint(lines: f64) -> f64 {
        let (bytes, page) = (lines * LINE_BYTES as f64, Self::HUGE_PAGE as f64);
        if bytes < page / 2.0 { bytes } else { (bytes / page).ceil() * page }
    }

    pub fn zeroed(lines: usize) -> Result<Self> {
        let bytes = lines * LINE_BYTES;
        if bytes < Self::SMALL {
            let memory = vec![0; bytes + LINE_BYTES];
            let start = memory.as_ptr().addr().wrapping_neg() % LINE_BYTES;
            return Ok(Self { memory: Box::new(memory), used: start..start + bytes });
        }
        let (mut options, is_huge) = (MmapOptions::new(), bytes >= Self::HUGE_PAGE / 2);
        // Small pages come all at once: one that is first read and then written stops every thread.
        let map =
            if is_huge { options.len(bytes.next_multiple_of(Self::HUGE_PAGE)) } else { options.len(bytes).populate() };
        let map = map.map_anon().map_err(|cause| Error::Limit(format!("the system refused {bytes} bytes: {cause}")))?;
        // Without huge pages, strided passes miss the TLB on every row: slower, and still right.
        #[cfg(target_os = "linux")]
        let _ = is_huge.then(|| map.advise(memmap2::Advice::HugePage));
        Ok(Self { memory: Box::new(map), used: 0..bytes })
    }

    /// Copies the first lines of another buffer.
    pub fn copy_from(&mut self, source: &Self, lines: usize, context: Context) {
        let pieces = self.pieces(lines).zip(source.view::<u8>()[..lines * LINE_BYTES].chunks(Self::PIECE));
        context.for_each(pieces, |(to, from)| to.copy_from_slice(from));
    }

    /// Clears the first lines.
    pub fn clear(&mut self, lines: usize, context: Context) {
        context.for_each(self.pieces(lines), |piece| piece.fill(0));
    }

    fn pieces(&mut self, lines: usize) -> std::slice::ChunksMut<'_, u8> {
        self.view_mut()[..lines * LINE_BYTES].chunks_mut(Self::PIECE)
    }

    pub fn view<T: Pod>(&self) -> &[T] {
        bytemuck::cast_slice(&self.memory[self.used.clone()])
    }

    pub fn view_mut<T: Pod>(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.memory[self.used.clone()])
    }
}
