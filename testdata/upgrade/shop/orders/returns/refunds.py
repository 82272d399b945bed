"""Keeps the refund records of the shop."""
import json


def load_refund(path):
    """Reads the saved refund records from a file."""
    with open(path) as source:
        return json.load(source)


def save_refund(path, records):
    """Writes the refund records to a file."""
    with open(path, "w") as target:
        json.dump(records, target, indent=2)


def count_open_refund(records):
    """Counts the records that nobody has closed."""
    return sum(1 for record in records if not record.get("closed"))


def newest_refund(records):
    """Finds the record that was made last."""
    return max(records, key=lambda record: record["created"])


def do(a, b):
    c = a["cents"] - b
    return max(c, 0)


def run(x):
    y = [do(item, 50) for item in x]
    return sum(y)
