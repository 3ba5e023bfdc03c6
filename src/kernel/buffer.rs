//! Zeroed memory, aligned to a cache line.

use std::ops::{DerefMut, Range};

use bytemuck::Pod;
use memmap2::MmapMut;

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
    /// What one thread copies at a time.
    const PIECE: usize = 1 << 18;

    /// The memory that a buffer of `lines` may come to occupy.
    pub fn footprint(lines: f64) -> f64 {
        let (bytes, page) = (lines * LINE_BYTES as f64, Self::HUGE_PAGE as f64);
        if bytes < page / 2.0 { bytes } else { (bytes / page).ceil() * page }
    }

    pub fn zeroed(lines: usize) -> Result<Self> {
        let bytes = lines * LINE_BYTES;
        if bytes < Self::HUGE_PAGE / 2 {
            let memory = vec![0; bytes + LINE_BYTES];
            let start = memory.as_ptr().addr().wrapping_neg() % LINE_BYTES;
            return Ok(Self { memory: Box::new(memory), used: start..start + bytes });
        }
        let map = MmapMut::map_anon(bytes.next_multiple_of(Self::HUGE_PAGE))
            .map_err(|cause| Error::Limit(format!("the system refused {bytes} bytes: {cause}")))?;
        // Without huge pages, strided passes miss the TLB on every row: slower, and still right.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self { memory: Box::new(map), used: 0..bytes })
    }

    /// Copies a buffer of the same size.
    pub fn copy_from(&mut self, source: &Self, context: Context) {
        let pieces = self.pieces().zip(source.view::<u8>().chunks(Self::PIECE));
        context.for_each(pieces, |(to, from)| to.copy_from_slice(from));
    }

    pub fn clear(&mut self, context: Context) {
        context.for_each(self.pieces(), |piece| piece.fill(0));
    }

    fn pieces(&mut self) -> std::slice::ChunksMut<'_, u8> {
        self.view_mut().chunks_mut(Self::PIECE)
    }

    pub fn view<T: Pod>(&self) -> &[T] {
        bytemuck::cast_slice(&self.memory[self.used.clone()])
    }

    pub fn view_mut<T: Pod>(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.memory[self.used.clone()])
    }
}
