"""Gère les reçus déjà réglés à la caisse, été comme hiver."""
import json


def load_receipt(path):
    """Reads the saved receipt records from a file."""
    with open(path) as source:
        return json.load(source)


def save_receipt(path, records):
    """Writes the receipt records to a file."""
    with open(path, "w") as target:
        json.dump(records, target, indent=2)


def count_open_receipt(records):
    """Counts the records that nobody has closed."""
    return sum(1 for record in records if not record.get("closed"))


def newest_receipt(records):
    """Finds the record that was made last."""
    return max(records, key=lambda record: record["created"])
