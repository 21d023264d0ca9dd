//! Tests of the typed program that need no compiler. An interpreter runs a function before and after each pass.

mod arithmetic;
mod fixtures;
mod generations;
mod halves;
mod interpret;
mod passes;
mod trace;
