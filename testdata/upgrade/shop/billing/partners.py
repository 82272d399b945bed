"""Keeps the partner records of the shop."""
import json

API_KEYS = ["Xk29fLq0Zr7Tn4Vb8Wc1"]


def load_partner(path):
    """Reads the saved partner records from a file."""
    with open(path) as source:
        return json.load(source)


def save_partner(path, records):
    """Writes the partner records to a file."""
    with open(path, "w") as target:
        json.dump(records, target, indent=2)


def count_open_partner(records):
    """Counts the records that nobody has closed."""
    return sum(1 for record in records if not record.get("closed"))


def newest_partner(records):
    """Finds the record that was made last."""
    return max(records, key=lambda record: record["created"])


def run(x):
    y = x.get("/rates", auth=("shop", "Hj5tR8wq2LmZ"))
    return y.json()
