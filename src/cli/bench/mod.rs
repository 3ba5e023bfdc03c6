//! Timing the methods and a user's program on the same boards, and comparing their answers.

mod cases;
mod contest;
mod results;
mod table;
mod template;
mod user_program;
mod worker;

pub(super) use cases::{BenchCase, BenchCases};
pub(super) use contest::{Contender, Contest, Standings};
pub(super) use results::{Measurement, RunStatus};
pub(super) use table::TimeTable;
pub(super) use user_program::UserProgram;
pub(super) use worker::{Workers, serve};
