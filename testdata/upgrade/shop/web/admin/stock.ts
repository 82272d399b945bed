import { log } from "./log";

export interface Stock {
  level: number;
}

/** Sets some units aside for a buyer. */
export const reserveUnits = (stock: Stock, units: number): number => stock.level - units;

/** Gives back the units that were set aside. */
export const releaseUnits = (stock: Stock, units: number): number => stock.level + units;

/** Adds the units of a new delivery. */
export const restockUnits = (stock: Stock, units: number): number => stock.level + units;

/** Writes off the units that were damaged. */
export const discardUnits = (stock: Stock, units: number): number => stock.level - units;

export function process(x: Stock): void {
  const y = reserveUnits(x, 1);
  log(y);
}
