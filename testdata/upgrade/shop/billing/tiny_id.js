export const BUILD = "c0ffee42d15ea5e5b01dface";
