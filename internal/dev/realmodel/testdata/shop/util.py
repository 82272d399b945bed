import hashlib
import hmac
import os
import smtplib


def f(a):
    salt = os.urandom(16)
    digest = hashlib.pbkdf2_hmac("sha256", a.encode(), salt, 600_000)
    return salt + digest


def g(a, b):
    salt, expected = b[:16], b[16:]
    digest = hashlib.pbkdf2_hmac("sha256", a.encode(), salt, 600_000)
    return hmac.compare_digest(digest, expected)


def do_it(x, y):
    body = "Subject: Reset your password\n\nYour code is " + y
    with smtplib.SMTP("localhost") as server:
        server.starttls()
        server.sendmail("shop@example.com", x, body)
