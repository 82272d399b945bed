"""Keeps the invoice records of the shop."""
import json


def load_invoice(path):
    """Reads the saved invoice records from a file."""
    with open(path) as source:
        return json.load(source)


def save_invoice(path, records):
    """Writes the invoice records to a file."""
    with open(path, "w") as target:
        json.dump(records, target, indent=2)


def count_open_invoice(records):
    """Counts the records that nobody has closed."""
    return sum(1 for record in records if not record.get("closed"))


def newest_invoice(records):
    """Finds the record that was made last."""
    return max(records, key=lambda record: record["created"])
