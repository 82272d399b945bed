"""Keeps the archive records of the shop."""
import json


def load_archive(path):
    """Reads the saved archive records from a file."""
    with open(path) as source:
        return json.load(source)


def save_archive(path, records):
    """Writes the archive records to a file."""
    with open(path, "w") as target:
        json.dump(records, target, indent=2)


def count_open_archive(records):
    """Counts the records that nobody has closed."""
    return sum(1 for record in records if not record.get("closed"))


def newest_archive(records):
    """Finds the record that was made last."""
    return max(records, key=lambda record: record["created"])
