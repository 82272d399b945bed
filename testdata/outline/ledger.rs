// SPDX-License-Identifier: MIT

//! Keeps the balance of each account.
#![deny(missing_docs)]

use std::collections::{hash_map::Entry, HashMap as Map};
use std::fmt::{self, Display};
extern crate serde as wire;
mod audit;

/// The most that one entry may move.
pub const LIMIT: i64 = 1_000;
static mut OPENED: u32 = 0;
const BANNER: &str = r#"a "raw" { // string"#;

/// Holds accounts by name.
#[derive(Debug, wire::Serialize)]
pub struct Ledger<'a> {
    accounts: Map<&'a str, Cents>,
    closed: bool,
}

pub struct Cents(pub i64);

#[derive(Debug)]
/// Says why an entry was refused.
pub enum Refusal {
    Unknown(String),
    TooLarge { by: i64 },
}

pub type Outcome<T> = Result<T, Refusal>;

pub trait Sink {
    type Receipt;
    const RETRIES: u8;
    fn accept(&mut self, amount: Cents) -> Self::Receipt;

    fn is_open(&self) -> bool {
        true
    }
}

impl<'a> Ledger<'a> {
    /// Adds to an account.
    #[inline]
    pub fn post(&mut self, name: &'a str, amount: i64) -> Outcome<()> {
        fn local() {}
        let _ = ('{', '\'', 'é', b'"', LIMIT);
        if let Entry::Vacant(_) = self.accounts.entry(name) {
            audit::note(self.names().count());
        }
        Ok(())
    }

    fn names(&self) -> impl Iterator<Item = &str> + use<'_, 'a> {
        self.accounts.keys().copied()
    }
}

impl Display for &Cents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0) /* in /* nested */ cents */
    }
}

macro_rules! cents {
    ($n:expr) => {
        fn not_an_item() {}
    };
}

cfg_if::cfg_if! {
    if #[cfg(unix)] {
        use std::{env, fs};

        /// Names the folder of the books.
        fn home() -> &'static str { "/var" }
    } else {
        fn home() -> &'static str { "C:" }
    }
}

lazy_static! {
    static ref ZERO: Cents = cents!(0);
}

bitflags! {
    pub struct Rights: u8 {
        const READ = 1;
        const WRITE = 1 << 1;
    }
}

assert_size!(Cents, 8);

unsafe extern "C" {
    pub safe fn abs(n: i32) -> i32;
}

#[unsafe(no_mangle)]
pub extern "C" fn opened() -> *const u32 {
    &raw const OPENED
}

#[cfg(test)]
mod tests {
    //! Checks the arithmetic.
    use super::*;

    #[test]
    fn starts_at_zero() {
        assert_eq!(ZERO.0, 0);
    }
}

with_io! {
    use std::{io, path};

    /// Reads lines as in `a => { b }`.
    pub fn load(from: &path::Path) -> io::Result<()> { Ok(()) }
}
