//! The stock in one bin.
use std::cmp;

pub struct Bin {
    level: i32,
}

impl Bin {
    /// Sets some units aside for a buyer.
    pub fn reserve_units(&self, units: i32) -> i32 {
        self.level - units
    }

    /// Gives back the units that were set aside.
    pub fn release_units(&self, units: i32) -> i32 {
        self.level + units
    }

    /// Adds the units of a new delivery.
    pub fn restock_units(&self, units: i32) -> i32 {
        self.level + units
    }

    /// Writes off the units that were damaged.
    pub fn discard_units(&self, units: i32) -> i32 {
        self.level - units
    }

    fn process(&self, x: i32) -> i32 {
        let y = cmp::max(x, self.level);
        y * 2
    }
}
