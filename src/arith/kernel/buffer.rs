//! Zeroed memory, aligned to a cache line.

use std::ops::{DerefMut, Range};

use bytemuck::Pod;
use memmap2::MmapOptions;

use super::LINE_BYTES;
use crate::problem::{Error, Result};
use crate::runtime::Context;

pub(crate) struct Buffer {
    memory: Box<dyn DerefMut<Target = [u8]> + Send + Sync>,
    /// The part of the memory that is in use. It starts at a cache line.
    used: Range<usize>,
}

impl Buffer {
    const HUGE_PAGE: usize = 2 << 20;
    /// A buffer of fewer bytes comes from the allocator, which has that much at hand.
    const SMALL: usize = 1 << 17;
    /// Scratch memory up to this size comes from the allocator, which keeps it for reuse. More is mapped afresh.
    pub const MOST_KEPT_BYTES: usize = 4 << 20;
    /// The bytes that one thread copies at a time.
    const CHUNK: usize = 1 << 18;

    /// The memory that a buffer of `lines` may come to occupy.
    pub fn footprint(lines: f64) -> f64 {
        let bytes = lines * LINE_BYTES as f64;
        bytes.max(Self::in_huge_pages(bytes))
    }

    /// The size, rounded to the nearest number of huge pages. Clearing a huge page takes as long as mapping half of it
    /// in small pages.
    fn in_huge_pages(bytes: f64) -> f64 {
        (bytes / Self::HUGE_PAGE as f64).round() * Self::HUGE_PAGE as f64
    }

    /// Zeroed memory that is soon given back. The allocator keeps that for the next time, which spares its page faults.
    pub fn scratch(lines: usize) -> Self {
        let bytes = lines * LINE_BYTES;
        let mapped = (bytes > Self::MOST_KEPT_BYTES).then(|| Self::zeroed(lines).ok()).flatten();
        mapped.unwrap_or_else(|| Self::allocated(bytes))
    }

    fn allocated(bytes: usize) -> Self {
        let memory = vec![0; bytes + LINE_BYTES];
        let start = memory.as_ptr().addr().wrapping_neg() % LINE_BYTES;
        Self { memory: Box::new(memory), used: start..start + bytes }
    }

    pub fn zeroed(lines: usize) -> Result<Self> {
        let bytes = lines * LINE_BYTES;
        if bytes < Self::SMALL {
            return Ok(Self::allocated(bytes));
        }
        let huge = Self::in_huge_pages(bytes as f64) as usize;
        // Only a whole number of huge pages is aligned to one.
        let mapped = if huge > 0 { bytes.next_multiple_of(Self::HUGE_PAGE) } else { bytes };
        let map = MmapOptions::new().len(mapped).map_anon();
        let map = map.map_err(|cause| Error::refused("the system", format!("refused {bytes} bytes: {cause}"), &[]))?;
        // Advice that is not taken only costs time. Without huge pages, strided passes miss the TLB on every
        // row. Small pages come all at once, since one that is first read and then written stops every thread.
        #[cfg(target_os = "linux")]
        {
            let _ = map.advise_range(memmap2::Advice::HugePage, 0, huge);
            let _ = (huge < bytes).then(|| map.advise_range(memmap2::Advice::PopulateWrite, huge, bytes - huge));
        }
        Ok(Self { memory: Box::new(map), used: 0..bytes })
    }

    /// Copies the first lines of another buffer.
    pub fn copy_from(&mut self, source: &Self, lines: usize, context: Context) {
        let chunks = self.chunks(lines).zip(source.view::<u8>()[..lines * LINE_BYTES].chunks(Self::CHUNK));
        context.for_each(chunks, |(to, from)| to.copy_from_slice(from));
    }

    /// Clears the first lines.
    pub fn clear(&mut self, lines: usize, context: Context) {
        context.for_each(self.chunks(lines), |chunk| chunk.fill(0));
    }

    fn chunks(&mut self, lines: usize) -> std::slice::ChunksMut<'_, u8> {
        self.view_mut()[..lines * LINE_BYTES].chunks_mut(Self::CHUNK)
    }

    pub fn view<T: Pod>(&self) -> &[T] {
        bytemuck::cast_slice(&self.memory[self.used.clone()])
    }

    pub fn view_mut<T: Pod>(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.memory[self.used.clone()])
    }
}
