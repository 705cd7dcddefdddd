"""Prints the API's OpenAPI document, from which the web page's types are generated."""

import json

from wuphf_broker.api.app import create_app

if __name__ == "__main__":
    print(json.dumps(create_app().openapi(), indent=2))
