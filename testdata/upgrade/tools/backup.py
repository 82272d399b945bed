"""Keeps the backup records of the shop."""
import json


def load_backup(path):
    """Reads the saved backup records from a file."""
    with open(path) as source:
        return json.load(source)


def save_backup(path, records):
    """Writes the backup records to a file."""
    with open(path, "w") as target:
        json.dump(records, target, indent=2)


def count_open_backup(records):
    """Counts the records that nobody has closed."""
    return sum(1 for record in records if not record.get("closed"))


def newest_backup(records):
    """Finds the record that was made last."""
    return max(records, key=lambda record: record["created"])
