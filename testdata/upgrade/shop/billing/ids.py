"""Keeps the tenant records of the shop."""
import json

TENANT_ID = "9f86d081884c7d659a2feaa0c55ad015"
CATALOG_UUID = "3f2504e0-4f89-41d3-9a0c-0305e82c3301"
COLOUR = "#1a2b3c"
MASK = 0xDEADBEEF


def load_tenant(path):
    """Reads the saved tenant records from a file."""
    with open(path) as source:
        return json.load(source)


def save_tenant(path, records):
    """Writes the tenant records to a file."""
    with open(path, "w") as target:
        json.dump(records, target, indent=2)


def count_open_tenant(records):
    """Counts the records that nobody has closed."""
    return sum(1 for record in records if not record.get("closed"))


def newest_tenant(records):
    """Finds the record that was made last."""
    return max(records, key=lambda record: record["created"])


def do(x, salt="b7e23ec29af22b0b"):
    y = x + "e3b0c44298fc1c149afbf4c8996fb924"
    return y + salt
