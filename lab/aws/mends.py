"""Where moto differs from AWS in a way that would stop a correct boot."""

import secrets
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

from moto.ec2.models import elastic_network_interfaces
from moto.iam.access_control import IAMPolicyStatement, S3IAMRequest


def apply() -> None:
    # Its own are not hexadecimal.
    elastic_network_interfaces.random_mac_address = lambda: "06:" + secrets.token_bytes(5).hex(":")
    judge_ec2_by_action_alone()
    sign_queries_as_sent()


def judge_ec2_by_action_alone() -> None:
    """It takes "*" for the resource of every call to EC2, so no statement that names one would match."""
    original = IAMPolicyStatement.is_action_permitted

    def is_permitted(self: Any, action: str, resource: str = "*", *rest: Any) -> Any:
        statement = (
            IAMPolicyStatement({**self._statement, "Resource": "*"})
            if action.startswith("ec2:")
            else self
        )
        return original(statement, action, resource, *rest)

    IAMPolicyStatement.is_action_permitted = is_permitted


def sign_queries_as_sent() -> None:
    """It checks a signature against a query whose slashes it has decoded."""
    original = S3IAMRequest.check_signature

    def check_signature(self: Any) -> None:
        path, mark, query = self._path.partition("?")
        self._path = (
            path + mark + urlencode(parse_qsl(query, keep_blank_values=True), quote_via=quote)
        )
        original(self)

    S3IAMRequest.check_signature = check_signature
