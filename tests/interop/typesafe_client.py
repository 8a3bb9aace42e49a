"""Checks the loopback server and jg's requests against the official SDK. Arguments: the server's origin, a trace."""

import json
import sys

from typesafe_sdk import Noul, TypeSafeClient
from typesafe_sdk._schemas.models import SystemOneRequest

origin, trace = sys.argv[1:]
with TypeSafeClient(api_key="key", base_url=origin) as client:
    state = {"query": "q", "items": {"k01": {"kind": "file", "path": "a.py", "source": "NEEDLE"}}}
    response = client.system_one(state=state, questions={"relevant_k01": Noul(instructions="Is `items.k01` it?")})
    assert response.nouls["relevant_k01"].noul == 0.9, response

bodies = [event["body"] for event in map(json.loads, open(trace)) if event["event"] == "request"]
assert len(bodies) > 3
for body in bodies:
    assert SystemOneRequest.model_validate(body).model_dump(exclude_unset=True) == body
