// Shows the stock beside each line of the basket.

// Sets some units aside for a buyer.
export function reserveUnits(stock, units) {
  return stock.level - units;
}

// Gives back the units that were set aside.
export function releaseUnits(stock, units) {
  return stock.level + units;
}

// Adds the units of a new delivery.
export function restockUnits(stock, units) {
  return stock.level + units;
}

// Writes off the units that were damaged.
export function discardUnits(stock, units) {
  return stock.level - units;
}

export function run(x) {
  const y = reserveUnits(x, 1);
  return y * 2;
}
