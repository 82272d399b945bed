"""Gère les bons de réduction, même en 円."""
import json


def load_voucher(path):
    """Reads the saved voucher records from a file."""
    with open(path) as source:
        return json.load(source)


def save_voucher(path, records):
    """Writes the voucher records to a file."""
    with open(path, "w") as target:
        json.dump(records, target, indent=2)


def count_open_voucher(records):
    """Counts the records that nobody has closed."""
    return sum(1 for record in records if not record.get("closed"))


def newest_voucher(records):
    """Finds the record that was made last."""
    return max(records, key=lambda record: record["created"])
