"""An authenticator app, written from RFC 6238 and not from the library under test."""

import base64
import hmac
import re
import time


def code_for(key, steps_ahead=0):
    counter = int(time.time() // 30) + steps_ahead
    digest = hmac.digest(base64.b32decode(key.replace(" ", "")), counter.to_bytes(8), "sha1")
    number = int.from_bytes(digest[digest[-1] % 16 :][:4]) % 2**31
    return f"{number % 10**6:06}"


def key_on(page):
    return re.search(r'id="key">([A-Z2-7 ]+)<', page.text)[1].replace(" ", "")


def recovery_codes_on(page):
    return re.findall(r"<li><code>(\d+)</code>", page.text)
