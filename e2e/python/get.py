"""Prints the code and the body that a port on loopback answers with.

A second argument is a bearer token, and a third is a body to post.
"""

import sys
import warnings

import requests


def main() -> None:
    url, token, body = [*sys.argv[1:], None, None][:3]
    warnings.simplefilter("ignore")
    with requests.Session() as session:
        session.trust_env = False
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        answer = session.request("POST" if body else "GET", url, data=body, headers=headers, verify=False)
    print(answer.status_code, answer.text)


if __name__ == "__main__":
    main()
