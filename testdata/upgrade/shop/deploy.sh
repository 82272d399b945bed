#!/bin/bash
# Changes the stock from the command line.

LEVEL=10
RELEASE=4b825dc642cb6eb9a060e54bf8d69288fbee4904

# Sets some units aside for a buyer.
reserve_units() {
  echo $((LEVEL - $1))
}

# Gives back the units that were set aside.
release_units() {
  echo $((LEVEL + $1))
}

# Adds the units of a new delivery.
restock_units() {
  echo $((LEVEL + $1))
}

# Writes off the units that were damaged.
discard_units() {
  echo $((LEVEL - $1))
}

f() {
  git checkout 1a410efbd13591db07496601ebc7a059dd55cfe9
  reserve_units "$1"
}
