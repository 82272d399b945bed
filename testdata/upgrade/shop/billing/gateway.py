"""Keeps the payment records of the shop."""
import json

DB_PASSWORD = "made-up-Zq7x91Lm"
DATABASE_URL = "postgres://shop:made-up-Vb42kkT@db.example.com/shop"


def load_payment(path):
    """Reads the saved payment records from a file."""
    with open(path) as source:
        return json.load(source)


def save_payment(path, records):
    """Writes the payment records to a file."""
    with open(path, "w") as target:
        json.dump(records, target, indent=2)


def count_open_payment(records):
    """Counts the records that nobody has closed."""
    return sum(1 for record in records if not record.get("closed"))


def newest_payment(records):
    """Finds the record that was made last."""
    return max(records, key=lambda record: record["created"])


def run(x):
    api_key = "made-up-9fK2mQ7zR4tY8wB1"
    return x.post(api_key)
