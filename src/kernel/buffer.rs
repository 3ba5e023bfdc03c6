//! Zeroed memory, aligned to a cache line.

use bytemuck::{Pod, Zeroable};
use memmap2::MmapMut;

use super::LINE_BYTES;
use crate::context::Context;
use crate::error::{Error, Result};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Aligned([u8; LINE_BYTES]);

pub(crate) enum Buffer {
    Heap(Vec<Aligned>),
    /// Large buffers ask for huge pages: strided passes would otherwise miss the TLB on every row.
    Mapped {
        map: MmapMut,
        bytes: usize,
    },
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
            return Ok(Self::Heap(vec![Aligned::zeroed(); lines]));
        }
        let map = MmapMut::map_anon(bytes.next_multiple_of(Self::HUGE_PAGE))
            .map_err(|cause| Error::Limit(format!("the system refused {bytes} bytes: {cause}")))?;
        // Only advice: without huge pages the sweep is slower and still right.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self::Mapped { map, bytes })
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
        match self {
            Self::Heap(lines) => bytemuck::cast_slice(lines),
            Self::Mapped { map, bytes } => bytemuck::cast_slice(&map[..*bytes]),
        }
    }

    pub fn view_mut<T: Pod>(&mut self) -> &mut [T] {
        match self {
            Self::Heap(lines) => bytemuck::cast_slice_mut(lines),
            Self::Mapped { map, bytes } => bytemuck::cast_slice_mut(&mut map[..*bytes]),
        }
    }
}
