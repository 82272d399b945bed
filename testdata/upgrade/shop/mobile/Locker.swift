import Foundation

/// The stock in one locker.
struct Locker {
    var level: Int

    /// Sets some units aside for a buyer.
    func reserveUnits(_ units: Int) -> Int {
        return level - units
    }

    /// Gives back the units that were set aside.
    func releaseUnits(_ units: Int) -> Int {
        return level + units
    }

    /// Adds the units of a new delivery.
    func restockUnits(_ units: Int) -> Int {
        return level + units
    }

    /// Writes off the units that were damaged.
    func discardUnits(_ units: Int) -> Int {
        return level - units
    }

    func process(_ x: Int) -> Int {
        let y = max(x, level)
        return y * 2
    }
}
