//! What running work has and may use: threads, memory, the instruction set, budgets, prices and caches.

pub(crate) mod address_space;
pub(crate) mod budget;
pub(crate) mod cache;
mod context;
mod control_group;
mod cost;
#[cfg(test)]
pub(crate) mod fault;
mod isa;
pub(crate) mod memo;
pub(crate) mod memory;
mod monitor;
mod parallel;
pub(crate) mod speed;
pub(crate) mod threads;
mod watchdog;
pub(crate) mod work;

pub(crate) use budget::{Budget, Meter, MeterTotal, TooLarge};
pub(crate) use cache::{Cache, CacheKey};
pub(crate) use context::Context;
pub(crate) use cost::{Cost, Resources};
pub(crate) use isa::Isa;
pub(crate) use monitor::Monitor;
pub use monitor::Progress;
pub(crate) use watchdog::Watchdog;
pub(crate) use work::Work;
