//! The vector instructions of this machine.

use pulp::Arch;

/// An instruction set that this machine is known to have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Isa(pub(crate) Arch);

impl Isa {
    /// What every machine has.
    pub const PORTABLE: Self = Self(Arch::Scalar);

    pub fn best() -> Self {
        Self(Arch::new())
    }

    #[cfg(test)]
    pub fn all() -> Vec<Self> {
        let mut all = vec![Self::PORTABLE, Self::best()];
        #[cfg(target_arch = "x86_64")]
        all.extend(pulp::x86::V3::try_new().map(|simd| Self(Arch::V3(simd))));
        all
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Arch::V4(_) => "AVX-512",
            #[cfg(target_arch = "x86_64")]
            Arch::V3(_) => "AVX2",
            _ => "portable",
        }
    }

    /// How many times longer vector loops take than with AVX-512, for estimates.
    pub fn slowdown(self) -> f64 {
        match self.name() {
            "AVX-512" => 1.0,
            "AVX2" => 1.5,
            _ => 3.0,
        }
    }

    /// Starts to bring memory into the cache. The address need not be valid.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    pub fn prefetch<T>(self, address: *const T) {
        #[cfg(target_arch = "x86_64")]
        if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
            sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
        }
    }

    /// Compiles `work` for this instruction set. Whatever it calls loses the target features
    /// unless it is inlined, so the closure and all below it carry `#[inline(always)]`.
    #[inline(always)]
    pub fn vectorize<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.dispatch(work)
    }
}
